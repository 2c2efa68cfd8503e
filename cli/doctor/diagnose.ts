import { lookup } from 'node:dns/promises';
import { awsSettings } from '../live/aws';
import type { Target } from '../live/target';
import type { Diagnosis } from './diagnosis';
import type { Hop } from './hop';
import { addons } from './hops/addons';
import { authentication } from './hops/authentication';
import { authorization } from './hops/authorization';
import { cluster } from './hops/cluster';
import { config } from './hops/config';
import { credentials } from './hops/credentials';
import { dns } from './hops/dns';
import { environment } from './hops/environment';
import { kubeconfig } from './hops/kubeconfig';
import { nodes } from './hops/nodes';
import { routes } from './hops/routes';
import { tcp } from './hops/tcp';
import { terraform } from './hops/terraform';
import { tls } from './hops/tls';
import { token } from './hops/token';
import { tokenCli } from './hops/token-cli';
import { loadBalancers } from './teardown/load-balancers';
import { otherNodes } from './teardown/other-nodes';
import { volumes } from './teardown/volumes';
import { walk } from './walk';

const MACHINE = [config, terraform, tokenCli, environment, kubeconfig];
const WAY = [credentials, token, cluster, dns, tcp, tls, authentication, authorization];
const HEALTH = [routes, nodes, addons];
const TEARDOWN: readonly Hop[] = [loadBalancers, volumes, otherNodes];

export async function diagnose(target: Target, options: { teardown?: boolean; seconds: number }): Promise<Diagnosis> {
  const { teardown, seconds } = options;
  const surroundings = {
    target,
    env: process.env,
    aws: awsSettings(target.identity, { maxAttempts: 2, timeoutMs: 10_000 }),
    resolve: async (host: string) => (await lookup(host, { all: true })).map(({ address }) => address),
  };
  const hops = await walk([...MACHINE, ...WAY, ...(teardown ? TEARDOWN : HEALTH)], surroundings, seconds);
  const failed = hops.filter(({ status }) => status === 'fail').map(({ id }) => id);
  // Scripts gate a destroy on this, so a list that is not empty, or not complete, is no success.
  const unsafe = hops.some(({ id, status }) => status !== 'pass' && TEARDOWN.some((hop) => hop.id === id));
  const ok = failed.length === 0 && !unsafe;
  return { cluster: target.clusterName, region: target.identity.region, ok, failed, hops };
}
