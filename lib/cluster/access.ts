import { DataAwsCallerIdentity } from '@cdktf/provider-aws/lib/data-aws-caller-identity';
import { DataAwsIamSessionContext } from '@cdktf/provider-aws/lib/data-aws-iam-session-context';
import { EksAccessEntry } from '@cdktf/provider-aws/lib/eks-access-entry';
import { EksAccessPolicyAssociation } from '@cdktf/provider-aws/lib/eks-access-policy-association';
import { Construct } from 'constructs';
import { CLUSTER_ADMIN, type AccessEntry } from '../model/access';
import type { ClusterModel } from '../model/cluster';
import { addressOf, declare, nameIn } from '../terraform/addresses';
import { forEach, local, remember } from '../terraform/blocks';
import { expression, text, textMap } from '../terraform/text';

/**
 * Access entries and their policies, each one resource with a `for_each` by principal. The first deployer is known
 * only at plan; this way its entry keeps its address when the same principal is declared later.
 */
export class Access extends Construct {
  readonly entries: EksAccessEntry;
  readonly policies: EksAccessPolicyAssociation;

  constructor(scope: Construct, cluster: ClusterModel, clusterName: string) {
    super(scope, 'Access');
    const { entries, deployerAdmin } = cluster.access;
    let principals = local(this, nameIn(this, 'access_entries'), Object.fromEntries(entries.map(principalOf)));
    let grants = local(this, nameIn(this, 'access_policies'), Object.fromEntries(entries.flatMap(grantsOf)));
    if (deployerAdmin) {
      const arn = this.firstDeployer();
      principals = `merge({(${arn}) = {arn = ${arn}, type = "STANDARD", groups = [], username = null}}, ${principals})`;
      grants = `merge(${grants}, {"\${${arn}} ${CLUSTER_ADMIN}" = {entry = ${arn}, policy = "${CLUSTER_ADMIN}", namespaces = []}})`;
    }

    this.entries = declare(this, EksAccessEntry, nameIn(this), {
      clusterName,
      principalArn: expression('each.value.arn'),
      type: expression('each.value.type'),
      userName: expression('each.value.username'),
      tags: textMap(cluster.tags),
    });
    // EKS sets the groups of node entries itself. For others an empty list is sent, so that removing one works.
    this.entries.addOverride(
      'kubernetes_groups',
      expression('each.value.type == "STANDARD" ? each.value.groups : null'),
    );
    forEach(this.entries, principals);

    this.policies = declare(this, EksAccessPolicyAssociation, nameIn(this), {
      clusterName,
      principalArn: expression(`${addressOf(this.entries)}[each.value.entry].principal_arn`),
      policyArn: `arn:${cluster.partition}:eks::aws:cluster-access-policy/\${each.value.policy}`,
      accessScope: { type: expression('length(each.value.namespaces) > 0 ? "namespace" : "cluster"') },
    });
    this.policies.addOverride('access_scope.namespaces', expression('each.value.namespaces'));
    forEach(this.policies, grants);
  }

  /** The session context gives the role behind a session with its path, which EKS needs for SSO roles. */
  private firstDeployer(): string {
    const id = nameIn(this, 'deployer');
    const caller = declare(this, DataAwsCallerIdentity, id, {});
    const session = declare(this, DataAwsIamSessionContext, id, { arn: caller.arn });
    return `${addressOf(remember(this, id, { input: session.issuerArn }))}.input`;
  }
}

function principalOf({ key, principalArn, type, groups, username }: AccessEntry): [string, object] {
  return [
    key,
    { arn: principalArn, type, groups: groups.map(text), username: username ? text(username) : expression('null') },
  ];
}

function grantsOf({ key, policies }: AccessEntry): [string, object][] {
  return [...policies].map(([policy, namespaces]) => [`${key} ${policy}`, { entry: key, policy, namespaces }]);
}
