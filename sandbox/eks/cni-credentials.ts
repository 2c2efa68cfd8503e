import { unlessRefused } from '../aws/account';
import { partitionOf } from '../aws/arns';
import { findAssociation } from './pod-identity';
import { canAssume, missingActions } from './roles';
import type { Cluster, Eks } from './state';

const AGENT = 'eks-pod-identity-agent';
const SERVICE_ACCOUNT = '/api/v1/namespaces/kube-system/serviceaccounts/aws-node';

export interface CniCredentials {
  /** The AWS service that hands them out, if that is not the instance itself. */
  readonly service?: 'eks-auth' | 'sts';
  /** Why the CNI can give pods no addresses with them. */
  readonly problem?: string;
}

/**
 * Where the VPC CNI on a node with this role gets its rights. User Guide, "IAM roles for Amazon EKS add-ons":
 * by Pod Identity if the agent is installed, or else by IRSA, or else from the node.
 */
export async function cniCredentials(eks: Eks, cluster: Cluster, nodeRole: string): Promise<CniCredentials> {
  const isIpv6 = cluster.description.kubernetesNetworkConfig?.ipFamily === 'ipv6';
  const assign = isIpv6 ? 'ec2:AssignIpv6Addresses' : 'ec2:AssignPrivateIpAddresses';
  const lack = async (arn: string, action: string): Promise<string | undefined> =>
    (await missingActions(eks, cluster, arn, [action])).length > 0 ? `${arn} does not allow ${action}` : undefined;

  const association = findAssociation(cluster, 'kube-system', 'aws-node');
  if (association && ['ACTIVE', 'UPDATING'].includes(cluster.addons.get(AGENT)?.description.status ?? '')) {
    const role = association.targetRoleArn ?? association.roleArn;
    const problem = (await lack(nodeRole, 'eks-auth:AssumeRoleForPodIdentity')) ?? (await lack(role, assign));
    return { service: 'eks-auth', problem };
  }
  const role = await webIdentityRole(cluster);
  if (role)
    return { service: 'sts', problem: (await webIdentityProblem(eks, cluster, role)) ?? (await lack(role, assign)) };
  const problem = await lack(nodeRole, assign);
  const reason = association ? `its Pod Identity association needs the add-on ${AGENT}` : 'it has no role of its own';
  return { problem: problem && `${reason}, and ${problem}` };
}

async function webIdentityRole(cluster: Cluster): Promise<string | undefined> {
  const { body } = await cluster.controlPlane.client.request('GET', SERVICE_ACCOUNT);
  const annotated: string | undefined = body.metadata?.annotations?.['eks.amazonaws.com/role-arn'];
  return cluster.addons.get('vpc-cni')?.description.serviceAccountRoleArn ?? annotated;
}

/** User Guide, "Configure Amazon VPC CNI plugin to use IRSA". */
async function webIdentityProblem(eks: Eks, cluster: Cluster, role: string): Promise<string | undefined> {
  const issuer = cluster.description.identity?.oidc?.issuer?.replace('https://', '');
  const id = `arn:${partitionOf(cluster.region)}:iam::${cluster.accountId}:oidc-provider/${issuer}`;
  const { iam } = eks.accountOf(cluster);
  const provider = await unlessRefused(iam.getOpenIDConnectProvider({ OpenIDConnectProviderArn: id }));
  const audience = 'sts.amazonaws.com';
  if (!provider?.ClientIDList?.includes(audience)) return `IAM has no OIDC provider of ${issuer} for ${audience}`;
  const keys = { [`${issuer}:sub`]: 'system:serviceaccount:kube-system:aws-node', [`${issuer}:aud`]: audience };
  const trusted = await canAssume(eks, cluster, role, { type: 'Federated', id, keys }, [
    'sts:AssumeRoleWithWebIdentity',
  ]);
  return trusted ? undefined : `${role} does not trust the service account kube-system/aws-node`;
}
