import type { RoleUse } from '../types';

interface Equipment {
  readonly trust?: { readonly Principal: object; readonly Action: readonly string[] };
  /** Names of AWS's managed policies. */
  readonly policies?: readonly string[];
  /** For an inline policy. */
  readonly actions?: readonly string[];
}

const TAGGED = ['sts:AssumeRole', 'sts:TagSession'];
const service = (name: string, Action = ['sts:AssumeRole']): Equipment['trust'] => ({
  Principal: { Service: `${name}.amazonaws.com` },
  Action,
});

/** What the User Guide gives a role for each use. */
export const ROLE_USES: Readonly<Record<RoleUse, Equipment>> = {
  cluster: { trust: service('eks'), policies: ['AmazonEKSClusterPolicy'] },
  'auto-cluster': {
    trust: service('eks', TAGGED),
    policies: ['Cluster', 'Compute', 'BlockStorage', 'LoadBalancing', 'Networking'].map((s) => `AmazonEKS${s}Policy`),
  },
  node: { trust: service('ec2'), policies: ['AmazonEKSWorkerNodePolicy', 'AmazonEC2ContainerRegistryPullOnly'] },
  'auto-node': {
    trust: service('ec2'),
    policies: ['AmazonEKSWorkerNodeMinimalPolicy', 'AmazonEC2ContainerRegistryPullOnly'],
  },
  fargate: { trust: service('eks-fargate-pods'), policies: ['AmazonEKSFargatePodExecutionRolePolicy'] },
  'pod-identity': { trust: service('pods.eks', TAGGED) },
  // The role is made before the cluster, whose issuer it therefore cannot name.
  irsa: { trust: { Principal: { Federated: '*' }, Action: ['sts:AssumeRoleWithWebIdentity'] } },
  // No managed policy lets the CNI assign IPv6 addresses.
  cni: { policies: ['AmazonEKS_CNI_Policy'], actions: ['ec2:AssignIpv6Addresses'] },
};
