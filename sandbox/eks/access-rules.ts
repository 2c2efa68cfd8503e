import type { AccessScope, CreateAccessEntryRequest } from '@aws-sdk/client-eks';
import { parsePrincipal, type Principal } from '../aws/arns';
import { check } from './errors';

const ENTRY_TYPES = ['STANDARD', 'EC2', 'EC2_LINUX', 'EC2_WINDOWS', 'FARGATE_LINUX', 'HYBRID_LINUX'];

/** User Guide, "Create access entries", for this and the next. */
export function checkPrincipal(arn: string, type: string, accountId: string): Principal {
  const principal = parsePrincipal(arn);
  check(principal, `The principalArn "${arn}" must name an IAM role or user, and not a session.`);
  check(!principal.path.startsWith('/aws-service-role/'), 'A service-linked role cannot have an access entry.');
  check(ENTRY_TYPES.includes(type), `"${type}" is not a type of access entry.`);
  check(
    type === 'STANDARD' || (principal.type === 'role' && principal.accountId === accountId),
    `An entry of type ${type} needs a role in the cluster's account.`,
  );
  return principal;
}

export function checkKubernetesIdentity(
  type: string,
  { username, kubernetesGroups = [] }: Pick<CreateAccessEntryRequest, 'username' | 'kubernetesGroups'>,
): void {
  const reserved = kubernetesGroups.find((group) => group.startsWith('system:'));
  check(!reserved, `The Kubernetes group ${reserved} is invalid: it cannot start with system:`);
  check(!/^(system|eks|aws|amazon|iam):/.test(username ?? ''), `The user name ${username} has a reserved prefix.`);
  check(!/^[^:]*\{\{SessionName(Raw)?\}\}/.test(username ?? ''), 'A user name needs a colon before {{SessionName}}.');
  check(
    type === 'STANDARD' || (!username && kubernetesGroups.length === 0),
    `An entry of type ${type} cannot have a user name or groups.`,
  );
}

export function accessPolicyArn(partition: string, name: string): string {
  return `arn:${partition}:eks::aws:cluster-access-policy/${name}`;
}

/** EKS API reference, AssociateAccessPolicy. */
export function checkAssociation(partition: string, policyArn: string, { type, namespaces = [] }: AccessScope): void {
  const prefix = accessPolicyArn(partition, '');
  check(
    policyArn.startsWith(prefix) && /^A\w+Policy$/.test(policyArn.slice(prefix.length)),
    `The policyArn "${policyArn}" is not an access policy of the form ${prefix}<Name>.`,
  );
  check(type === 'cluster' || type === 'namespace', 'The type of an access scope is cluster or namespace.');
  check(
    namespaces.length > 0 === (type === 'namespace'),
    'Namespaces go with the scope type namespace, and only that.',
  );
}
