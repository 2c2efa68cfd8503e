import type { EksAddon } from '@cdktf/provider-aws/lib/eks-addon';
import type { EksCluster } from '@cdktf/provider-aws/lib/eks-cluster';
import type { Construct } from 'constructs';
import type { ClusterModel } from '../model/cluster';
import { addressOf, nameIn } from '../terraform/addresses';
import { remember, warnUnless } from '../terraform/blocks';
import { expression, text } from '../terraform/text';

/**
 * Node groups are created before they are destroyed, and Terraform forces that on the add-ons before them. One that
 * a failed create tainted is then created beside itself, and gets 409. No condition can see a taint, but two marks
 * show that an earlier deploy began on the add-ons and did not finish; the plan then prints the way out.
 */
export function warnOfUnfinishedAddons(
  scope: Construct,
  cluster: ClusterModel,
  controlPlane: EksCluster,
  addons: readonly (readonly [string, EksAddon])[],
): void {
  const now = expression('plantimestamp()');
  const madeNow = (name: string, dependsOn: (EksCluster | EksAddon)[]): string =>
    `${addressOf(remember(scope, nameIn(scope, 'addons', name), { input: now, dependsOn }))}.input == plantimestamp()`;
  const begunNow = madeNow('begun', [controlPlane]);
  const finishedNow = madeNow(
    'finished',
    addons.map(([, addon]) => addon),
  );
  const { region, profile } = cluster.identity;
  const flags = `--cluster-name ${cluster.name} --region ${region}${profile ? ` --profile ${text(profile)}` : ''}`;
  const commands = addons.map(([name]) => `\n  aws eks delete-addon ${flags} --addon-name ${name} --preserve`).join('');
  warnUnless(
    scope,
    nameIn(scope, 'addons_finished'),
    `${begunNow} || !(${finishedNow})`,
    `An earlier deploy stopped while it created the first add-ons. If this plan shows one as tainted, run its command, which leaves its pods running, and deploy again:${commands}`,
  );
}
