import { setTimeout as sleep } from 'node:timers/promises';
import type { KubernetesClient } from '../kubernetes/client';
import type { Configuration } from './addon-rules';

const GROUP = 'crd.k8s.amazonaws.com';
const COLLECTION = `/apis/${GROUP}/v1alpha1/eniconfigs`;
const LABELS = { 'app.kubernetes.io/name': 'aws-node' };

const DEFINITION = {
  metadata: { name: `eniconfigs.${GROUP}` },
  spec: {
    group: GROUP,
    scope: 'Cluster',
    names: { kind: 'ENIConfig', plural: 'eniconfigs' },
    versions: [
      {
        name: 'v1alpha1',
        served: true,
        storage: true,
        schema: { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } },
      },
    ],
  },
};

/** What the CNI's chart makes of `eniConfig`: one ENIConfig for each entry of `subnets`, named by its key. */
export async function syncEniConfigs(client: KubernetesClient, { eniConfig }: Configuration): Promise<void> {
  const wanted = Object.entries((eniConfig?.create && eniConfig.subnets) || {});
  await client.send('DELETE', `${COLLECTION}?labelSelector=app.kubernetes.io/name=aws-node`, undefined, [404]);
  if (wanted.length === 0) return;
  await client.send('POST', '/apis/apiextensions.k8s.io/v1/customresourcedefinitions', DEFINITION, [409]);
  for (let tries = 0; tries < 100 && (await client.request('GET', COLLECTION)).status !== 200; tries++) {
    await sleep(100);
  }
  for (const [name, { id, securityGroups }] of wanted) {
    const header = { apiVersion: `${GROUP}/v1alpha1`, kind: 'ENIConfig', metadata: { name, labels: LABELS } };
    await client.send('POST', COLLECTION, { ...header, spec: { subnet: id, securityGroups } });
  }
}
