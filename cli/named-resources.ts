import { ConfigError } from '../lib/files/problems';
import { loadConfig } from '../lib/model/config-file';
import type { Deployment } from '../lib/model/deployment';
import { knownAccount } from '../lib/model/identity';

export interface NamedResources {
  readonly profiles: string[];
  readonly roleArns: string[];
  readonly buckets: { name: string; region: string }[];
  readonly accountId?: string;
}

/** What the config expects to exist in the account. A config with mistakes names nothing; synth will report them. */
export function namedResources(file?: string): NamedResources {
  const deployments = validDeployments(file);
  const collect = (pick: (deployment: Deployment) => (string | undefined | false)[]): string[] =>
    [...new Set(deployments.flatMap(pick))].filter((value) => typeof value === 'string');
  return {
    profiles: collect(({ cluster, state }) => [cluster.identity.profile, state.s3 && state.s3.profile]),
    roleArns: collect(({ cluster, state }) => [
      ...cluster.access.entries.map(({ principalArn }) => principalArn),
      cluster.controlPlane.roleArn,
      state.s3 && state.s3.roleArn,
    ]),
    buckets: deployments.flatMap(({ cluster, state: { s3 } }) =>
      s3 ? [{ name: s3.bucket, region: s3.region ?? cluster.identity.region }] : [],
    ),
    accountId: collect(({ cluster }) => [knownAccount(cluster.identity)])[0],
  };
}

function validDeployments(file?: string): readonly Deployment[] {
  try {
    return loadConfig(file).deployments;
  } catch (error) {
    if (error instanceof ConfigError) return [];
    throw error;
  }
}
