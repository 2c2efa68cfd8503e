import { EksAddon } from '@cdktf/provider-aws/lib/eks-addon';
import type { ITerraformDependable } from 'cdktf';
import type { Construct } from 'constructs';
import type { AddonModel } from '../model/addons';
import type { ClusterModel } from '../model/cluster';
import { declare, nameIn } from '../terraform/addresses';
import { RawBlock } from '../terraform/blocks';
import { encode } from '../terraform/encode';
import { textMap } from '../terraform/text';

/** Left out, these are sent as empty, which would take an adopted add-on's role away. */
const ROLES = ['service_account_role_arn', 'pod_identity_association'];

interface Placement {
  readonly clusterName: string;
  readonly dependsOn: ITerraformDependable[];
}

export function addAddon(
  scope: Construct,
  cluster: ClusterModel,
  addon: AddonModel,
  { clusterName, dependsOn }: Placement,
): EksAddon {
  const name = nameIn(scope, addon.name);
  if (addon.adopt === 'managed') {
    new RawBlock(scope, `import.${name}`, {
      import: [{ to: `aws_eks_addon.${name}`, id: `${cluster.name}:${addon.name}` }],
    });
  }
  // The kit's own cluster starts without core components, so any copy is ours. Elsewhere it may be someone else's.
  const mayOverwrite = cluster.existing ? addon.adopt === 'self-managed' : addon.core;
  return declare(scope, EksAddon, name, {
    clusterName,
    addonName: addon.name,
    addonVersion: addon.version,
    // Always sent, even as {}: the provider would keep values that were merely removed.
    configurationValues: encode(addon.configuration),
    resolveConflictsOnCreate: mayOverwrite ? 'OVERWRITE' : 'NONE',
    resolveConflictsOnUpdate: 'OVERWRITE',
    preserve: addon.core || addon.adopt !== undefined,
    serviceAccountRoleArn: addon.roleArn,
    tags: textMap(cluster.tags),
    dependsOn,
    lifecycle: cluster.existing && !addon.roleArn ? { ignoreChanges: ROLES } : undefined,
  });
}
