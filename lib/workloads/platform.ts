import type { Release } from '@cdktf/provider-helm/lib/release';
import { Construct } from 'constructs';
import { ClusterProviders } from '../auth/providers';
import { PlatformModel, platformSchema, type PlatformProps } from '../model/platform';
import type { Step } from '../model/workloads/order';
import type { KubectlManifest } from '../terraform/kubectl';
import { checkProps, prepareStack } from '../terraform/stack';
import { Installer } from './installer';

/**
 * All of a cluster that lives in Kubernetes. It finds the cluster by name with the stack's AWS provider, so it
 * belongs in a later stack than the Cluster.
 */
export class Platform extends Construct {
  readonly providers: ClusterProviders;
  readonly charts: Readonly<Record<string, Release>>;
  /** By entry, then by `Kind.group namespace/name`. */
  readonly manifests: Readonly<Record<string, ReadonlyMap<string, KubectlManifest>>>;

  constructor(scope: Construct, id: string, props: PlatformProps | PlatformModel) {
    super(scope, id);
    const model =
      props instanceof PlatformModel
        ? props
        : checkProps(this, id, platformSchema, props, (...input) => new PlatformModel(...input));
    prepareStack(this, model.protect, 'platform');
    this.providers = new ClusterProviders(this, model);
    const installer = new Installer(this, model.version, this.providers);
    const byName = <Model extends Step, Result>(
      entries: readonly Model[],
      add: (scope: Construct, entry: Model) => Result,
    ): Record<string, Result> =>
      Object.fromEntries(
        entries.map((entry) => [entry.id.replace(/^\w+\./, ''), add(new Construct(this, entry.id), entry)]),
      );
    this.charts = byName(model.charts, (parent, chart) => installer.addChart(parent, chart));
    this.manifests = byName(model.manifests, (parent, manifest) => installer.addManifest(parent, manifest));
  }
}
