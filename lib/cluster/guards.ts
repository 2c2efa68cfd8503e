import type { TerraformCondition } from 'cdktf';
import type { ClusterModel } from '../model/cluster';
import { rule } from '../terraform/blocks';
import { minorOf } from '../versions/kubernetes';
import type { LiveCluster } from './live-cluster';

/** Changes that the provider plans happily, and that EKS refuses or answers with a new cluster. */
export function changeGuards(cluster: ClusterModel, live: LiveCluster): TerraformCondition[] {
  const { name, version, network } = cluster;
  const holds = (condition: string): string => `alltrue([for live in ${live.clusters} : ${condition}])`;
  const shown = (value: string): string => `\${join("", [for live in ${live.clusters} : ${value}])}`;
  const liveMinor = 'tonumber(split(".", live.version)[1])';
  const minor = minorOf(version);
  const steps = shown(`join(", then ", [for minor in range(${liveMinor} + 1, ${minor + 1}) : "1.\${minor}"])`);
  const serviceCidr = 'live.kubernetes_network_config[0].service_ipv4_cidr';
  return [
    rule(
      holds(`${liveMinor} >= ${minor - 1}`),
      `${name} runs ${shown('live.version')}, and EKS moves one minor at a time. Set version to ${steps}, and deploy each.`,
    ),
    rule(
      holds(`${liveMinor} <= ${minor}`),
      `${name} runs ${shown('live.version')}, which is newer than version ${version}. Set version to what it runs.`,
    ),
    ...(network.serviceCidr
      ? [
          rule(
            holds(`${serviceCidr} == "${network.serviceCidr}"`),
            `${name} has the service range ${shown(serviceCidr)}, which is fixed at creation. Restore network.serviceCidr, or destroy the cluster first.`,
          ),
        ]
      : []),
  ];
}
