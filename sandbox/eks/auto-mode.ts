import { isDeepStrictEqual } from 'node:util';
import type * as sdk from '@aws-sdk/client-eks';
import { minorOf } from '../../lib/versions/kubernetes';
import { check } from './errors';
import { checkServiceRole, missingActions } from './roles';
import type { Eks, Place } from './state';

type Request = Pick<sdk.UpdateClusterConfigRequest, 'computeConfig' | 'storageConfig' | 'kubernetesNetworkConfig'>;
type Subject = Pick<sdk.Cluster, 'version' | 'roleArn' | 'accessConfig'>;

const NODE_POOLS = ['general-purpose', 'system'];

/** One action from each of the policies for compute, block storage, load balancing and networking. */
const CLUSTER_ACTIONS = [
  'ec2:CreateFleet',
  'ec2:CreateSnapshot',
  'elasticloadbalancing:CreateRule',
  'ec2:AttachNetworkInterface',
];

/** The rules that need nothing but the request. They are known from the API's errors. */
export function checkAutoModeRequest({ computeConfig, storageConfig, kubernetesNetworkConfig }: Request): void {
  const { enabled = false, nodePools = [], nodeRoleArn } = computeConfig ?? {};
  check(
    [storageConfig?.blockStorage, kubernetesNetworkConfig?.elasticLoadBalancing].every(
      (part) => (part?.enabled ?? false) === enabled,
    ),
    'For EKS Auto Mode, compute, block storage and load balancing must be all enabled or all disabled.',
  );
  const unknown = nodePools.find((pool) => !NODE_POOLS.includes(pool));
  check(unknown === undefined, `"${unknown}" is not a built-in node pool: ${NODE_POOLS.join(', ')}.`);
  check(enabled || nodePools.length === 0, 'Node pools need Auto Mode to be enabled.');
  check(!enabled || nodePools.length > 0 === Boolean(nodeRoleArn), 'Node pools and a node role go only together.');
}

/** User Guide, "Create a cluster with Amazon EKS Auto Mode" and "Amazon EKS Auto Mode cluster IAM role". */
export async function checkAutoMode(eks: Eks, place: Place, cluster: Subject, request: Request): Promise<void> {
  checkAutoModeRequest(request);
  const { enabled, nodeRoleArn } = request.computeConfig ?? {};
  if (!enabled) return;
  const { version = '', roleArn = '', accessConfig } = cluster;
  check(minorOf(version) >= 29, `Auto Mode needs Kubernetes 1.29 or later, not ${version}.`);
  check(accessConfig?.authenticationMode?.startsWith('API'), 'Auto Mode needs an authentication mode with the API.');
  await checkServiceRole(eks, place, roleArn, 'eks.amazonaws.com', ['sts:AssumeRole', 'sts:TagSession']);
  const missing = await missingActions(eks, place, roleArn, CLUSTER_ACTIONS);
  check(missing.length === 0, `${roleArn} lacks policies of Auto Mode: it does not allow ${missing.join(', ')}.`);
  if (nodeRoleArn) await checkServiceRole(eks, place, nodeRoleArn, 'ec2.amazonaws.com');
}

/** EKS API reference, ComputeConfigRequest: the node role cannot change while compute is enabled. */
export function checkAutoModeChange(from: sdk.ComputeConfigResponse = {}, to: sdk.ComputeConfigRequest = {}): void {
  check(
    !from.nodeRoleArn || !to.enabled || !to.nodeRoleArn || from.nodeRoleArn === to.nodeRoleArn,
    'The node role cannot be changed while Auto Mode is enabled.',
  );
  check(
    !isDeepStrictEqual(computeConfigOf(from), computeConfigOf(to)),
    'No changes needed for the Auto Mode configuration provided.',
    'InvalidRequestException',
  );
}

/** As EKS reports it. */
export function computeConfigOf(request: sdk.ComputeConfigRequest): sdk.ComputeConfigResponse {
  const { enabled = false, nodePools = [], nodeRoleArn } = request;
  return { enabled, nodePools: [...nodePools].sort(), nodeRoleArn: enabled ? nodeRoleArn : undefined };
}
