import { stringify } from 'yaml';
import { writePrivate } from '../host/layout';
import type { Cluster, Eks } from './state';

/** The cluster's name, with its region for all but the first of that name. */
export function contextName(eks: Eks, cluster: Cluster): string {
  const first = eks.clusters.find(({ name }) => name === cluster.name);
  return first === cluster ? cluster.name : `${cluster.name}@${cluster.region}`;
}

/** Gives each cluster a context that signs in the way its creator did. The oldest cluster is the current one. */
export function writeKubeconfig(eks: Eks): void {
  const entries = eks.clusters
    .filter(({ description }) => description.endpoint)
    .map((cluster) => ({ name: contextName(eks, cluster), cluster }));
  const config = {
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': entries[0]?.name ?? '',
    contexts: entries.map(({ name }) => ({ name, context: { cluster: name, user: name } })),
    clusters: entries.map(({ name, cluster: { description } }) => ({
      name,
      cluster: { server: description.endpoint, 'certificate-authority-data': description.certificateAuthority?.data },
    })),
    users: entries.map(({ name, cluster }) => ({
      name,
      user: { exec: { apiVersion: 'client.authentication.k8s.io/v1beta1', command: 'aws', args: tokenArgs(cluster) } },
    })),
  };
  writePrivate(eks.layout.kubeconfig, stringify(config, { version: '1.1' }));
}

function tokenArgs({ name, region, creator }: Cluster): string[] {
  return [
    ...['eks', 'get-token', '--cluster-name', name, '--region', region, '--output', 'json'],
    ...(creator.profile === 'default' ? [] : ['--profile', creator.profile]),
    ...(creator.assumed ? ['--role-arn', creator.principal.arn] : []),
  ];
}
