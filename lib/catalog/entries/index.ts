import type { CatalogEntry } from '../entry';
import { amazonCloudwatchObservability } from './amazon-cloudwatch-observability';
import { argoCd } from './argo-cd';
import { awsEbsCsiDriver } from './aws-ebs-csi-driver';
import { awsEfsCsiDriver } from './aws-efs-csi-driver';
import { awsLoadBalancerController } from './aws-load-balancer-controller';
import { certManager } from './cert-manager';
import { clusterAutoscaler } from './cluster-autoscaler';
import { externalDns } from './external-dns';
import { externalSecrets } from './external-secrets';
import { karpenter } from './karpenter';
import { metricsServer } from './metrics-server';
import { nvidiaDevicePlugin } from './nvidia-device-plugin';

export const ENTRIES: ReadonlyMap<string, CatalogEntry> = new Map([
  ['amazon-cloudwatch-observability', amazonCloudwatchObservability],
  ['argo-cd', argoCd],
  ['aws-ebs-csi-driver', awsEbsCsiDriver],
  ['aws-efs-csi-driver', awsEfsCsiDriver],
  ['aws-load-balancer-controller', awsLoadBalancerController],
  ['cert-manager', certManager],
  ['cluster-autoscaler', clusterAutoscaler],
  ['external-dns', externalDns],
  ['external-secrets', externalSecrets],
  ['karpenter', karpenter],
  ['metrics-server', metricsServer],
  ['nvidia-device-plugin', nvidiaDevicePlugin],
]);
