import { z } from 'zod';
import type { Report } from '../files/report';
import { closest } from '../files/suggest';
import { ADDON_VERSION, CORE_ADDON_VERSIONS, CORE_ADDONS, isCoreAddon } from '../versions/addons';
import { minorOf, withinSkew } from '../versions/kubernetes';
import { NEWEST_VERSION } from '../versions/releases';
import { cniSettingsShape, resolveConfiguration } from './addon-configuration';
import { entriesOf, freeForm, matching, named } from './fields';

const addonSchema = z.strictObject({
  version: matching(ADDON_VERSION, 'an exact add-on version', 'Write it like v1.14.7-eksbuild.22.')
    .optional()
    .describe("Default for vpc-cni, kube-proxy and coredns: from the kit's table. Required for others."),
  configuration: freeForm().optional().describe("The add-on's configuration values."),
  ...cniSettingsShape,
});

export const addonsSchema = named(
  matching(/^[a-z0-9][a-z0-9_-]*$/, 'an add-on name', 'Use the name that EKS gives it, like aws-ebs-csi-driver.'),
  addonSchema,
);

/** DaemonSets that are active without nodes, and that the first node should find in place. */
const BEFORE_NODES = ['vpc-cni', 'kube-proxy', 'eks-pod-identity-agent'];

export interface AddonModel {
  readonly name: string;
  readonly version: string;
  readonly configuration: Readonly<Record<string, unknown>>;
  readonly core: boolean;
  readonly beforeNodes: boolean;
}

export function resolveAddons(
  addons: z.output<typeof addonsSchema> | undefined,
  clusterVersion: string,
  report: Report,
): AddonModel[] {
  const core: z.output<typeof addonsSchema> = Object.fromEntries(CORE_ADDONS.map((name) => [name, {}]));
  return entriesOf({ ...core, ...addons }).map(([name, props]) => {
    const here = report.at(name);
    const version = props.version ?? (isCoreAddon(name) ? CORE_ADDON_VERSIONS[clusterVersion]?.[name] : undefined);
    if (!version) {
      askForVersion(name, clusterVersion, here);
    } else if (name === 'kube-proxy' && !withinSkew(version, clusterVersion)) {
      const cause = `kube-proxy ${version} does not fit Kubernetes ${clusterVersion}.`;
      here.at('version').error(cause, `Use a v${clusterVersion} build, or remove the version.`);
    }
    return {
      name,
      version: version ?? '',
      configuration: resolveConfiguration(name, props, here),
      core: isCoreAddon(name),
      beforeNodes: BEFORE_NODES.includes(name),
    };
  });
}

function askForVersion(name: string, clusterVersion: string, report: Report): void {
  const list = `aws eks describe-addon-versions --addon-name ${name} --kubernetes-version ${clusterVersion}`;
  const fix = `Set addons.${name}.version to one that "${list}" prints.`;
  if (!isCoreAddon(name)) {
    const meant = closest(name, CORE_ADDONS);
    report.error(`${name} needs an exact version.`, meant ? `Did you mean "${meant}"?` : fix);
  } else if (minorOf(clusterVersion) > minorOf(NEWEST_VERSION)) {
    report.error(`The kit knows ${name} up to Kubernetes ${NEWEST_VERSION}, not for ${clusterVersion}.`, fix);
  }
}
