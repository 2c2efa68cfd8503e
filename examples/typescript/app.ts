import { join } from 'node:path';
import type { App } from 'cdktf';
import { HelmChart, Manifest } from 'cdktf-eks-kit';
import { addCluster } from 'cdktf-eks-kit/stacks';

export function defineApp(app: App): void {
  const { clusterStack, platformStack } = addCluster(app, 'demo', {
    region: 'us-east-1',
    version: '1.36',
    nodeGroups: { general: { instanceTypes: ['m7g.large'], maxSize: 6 } },
  });
  const { cluster } = clusterStack;

  // Every underlying resource is reachable.
  cluster.nodeGroups.general?.launchTemplate?.putMonitoring({ enabled: true });

  const hello = new HelmChart(platformStack, 'hello', { path: join(__dirname, '../charts/hello'), namespace: 'hello' });
  new Manifest(platformStack, 'facts', {
    namespace: 'hello',
    after: [hello],
    objects: [
      {
        apiVersion: 'v1',
        kind: 'ConfigMap',
        metadata: { name: 'facts' },
        data: { network: `This cluster is in ${cluster.network.vpcId}` },
      },
    ],
  });
}
