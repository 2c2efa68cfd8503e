import { z } from 'zod';
import type { Report } from '../files/report';
import { closest } from '../files/suggest';
import { CORE_ADDON_VERSIONS, CORE_ADDONS, isCoreAddon } from '../versions/addons';
import { minorOf, withinSkew } from '../versions/kubernetes';
import { NEWEST_VERSION } from '../versions/releases';
import { cniSettingsShape, resolveConfiguration } from './addon-configuration';
import { addonVersion, entriesOf, freeForm, matching, named, roleArn } from './fields';
import type { Origin, Pins } from './lock';
import type { NetworkModel } from './network';

const addonSchema = z.strictObject({
  version: addonVersion
    .optional()
    .describe("Default: from eks.lock.json, or for vpc-cni, kube-proxy and coredns from the kit's table."),
  configuration: freeForm().optional().describe("The add-on's configuration values."),
  adopt: z
    .enum(['self-managed', 'managed'])
    .optional()
    .describe('On an existing cluster: take over a self-managed copy, or import the managed add-on.'),
  serviceAccountRoleArn: roleArn
    .optional()
    .describe('An IRSA role for the add-on. Default: none, or on an existing cluster the role that it has.'),
  ...cniSettingsShape,
});

export const addonsSchema = named(
  matching(/^[a-z0-9][a-z0-9_-]*$/, 'an add-on name', 'Use the name that EKS gives it, like aws-ebs-csi-driver.'),
  addonSchema,
);

/** DaemonSets that are active without nodes, and that the first node should find in place. */
const BEFORE_NODES = ['vpc-cni', 'kube-proxy', 'eks-pod-identity-agent'];

const CALL_AWS = ['aws-ebs-csi-driver', 'aws-efs-csi-driver', 'amazon-cloudwatch-observability'];

export interface AddonModel {
  readonly name: string;
  readonly version: string;
  readonly versionFrom: Origin;
  readonly roleArn?: string;
  readonly adopt?: 'self-managed' | 'managed';
  readonly configuration: Readonly<Record<string, unknown>>;
  readonly core: boolean;
  readonly beforeNodes: boolean;
}

interface Surroundings {
  readonly version: string;
  readonly existing: boolean;
  readonly network: NetworkModel;
  readonly pins?: Pins;
  /** The lock is being written, and will supply what is missing. */
  readonly pinning: boolean;
}

export function resolveAddons(
  addons: z.output<typeof addonsSchema> | undefined,
  cluster: Surroundings,
  report: Report,
): AddonModel[] {
  const clusterVersion = cluster.version;
  const core: z.output<typeof addonsSchema> = Object.fromEntries(
    cluster.existing ? [] : CORE_ADDONS.map((name) => [name, {}]),
  );
  const pins = new Map(Object.entries(cluster.pins?.addons ?? {}));
  return entriesOf({ ...core, ...addons }).map(([name, props]) => {
    const here = report.at(name);
    const version =
      props.version ?? pins.get(name) ?? (isCoreAddon(name) ? CORE_ADDON_VERSIONS[clusterVersion]?.[name] : undefined);
    if (props.adopt && !cluster.existing)
      here.at('adopt').error('Only an existing cluster has add-ons to adopt.', 'Remove it, or set existing: true.');
    if (CALL_AWS.includes(name) && !props.serviceAccountRoleArn && !cluster.existing) {
      here.warn(
        `${name} calls AWS but has no role, and pods cannot use the node's.`,
        'Set serviceAccountRoleArn, or associate a role by Pod Identity.',
      );
    }
    if (!version) {
      if (!cluster.pinning) askForVersion(name, clusterVersion, here);
    } else if (name === 'kube-proxy' && !withinSkew(version, clusterVersion)) {
      const cause = `kube-proxy ${version} does not fit Kubernetes ${clusterVersion}.`;
      here.at('version').error(cause, `Use a v${clusterVersion} build, or remove the version.`);
    }
    return {
      name,
      version: version ?? '',
      versionFrom: props.version ? 'config' : pins.has(name) ? 'lock' : 'table',
      adopt: props.adopt,
      roleArn: props.serviceAccountRoleArn,
      configuration: resolveConfiguration(name, props, cluster.network, here),
      core: isCoreAddon(name),
      beforeNodes: BEFORE_NODES.includes(name),
    };
  });
}

function askForVersion(name: string, clusterVersion: string, report: Report): void {
  const list = `aws eks describe-addon-versions --addon-name ${name} --kubernetes-version ${clusterVersion}`;
  const fix = `Run "eks-kit lock", or set addons.${name}.version to one that "${list}" prints.`;
  if (!isCoreAddon(name)) {
    const meant = closest(name, CORE_ADDONS);
    report.error(`${name} needs an exact version.`, meant ? `Did you mean "${meant}"?` : fix);
  } else if (minorOf(clusterVersion) > minorOf(NEWEST_VERSION)) {
    report.error(`The kit knows ${name} up to Kubernetes ${NEWEST_VERSION}, not for ${clusterVersion}.`, fix);
  }
}
