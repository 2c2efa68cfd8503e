import type { Report } from '../files/report';
import { compareAddonVersions } from '../versions/addons';
import { isNitro } from '../versions/images';
import type { AddonModel } from './addons';
import { isMap, isToken } from './fields';
import type { NodeGroupModel, Taint } from './node-groups';

/** What the CoreDNS add-on tolerates until its configuration says otherwise. */
const COREDNS_TOLERATIONS = [
  { key: 'CriticalAddonsOnly', operator: 'Exists' },
  { key: 'node-role.kubernetes.io/control-plane', effect: 'NoSchedule' },
];

/** Rules between nodes and add-ons. Each would otherwise fail 20 minutes or more into an apply. */
export function checkCompute(
  groups: readonly NodeGroupModel[],
  addons: readonly AddonModel[],
  ipv6: boolean,
  report: Report,
): void {
  const cni = addons.find(({ name }) => name === 'vpc-cni');
  const coredns = addons.find(({ name }) => name === 'coredns');
  if (coredns && !groups.some((group) => canRun(coredns, group))) {
    const why =
      groups.length === 0
        ? 'there is no node group'
        : 'each node group starts empty, or is tainted or labelled against it';
    report
      .at('nodeGroups')
      .error(
        `CoreDNS has nowhere to run: ${why}.`,
        'Add a group with minSize 1 or more and no taints, such as default: {}.',
      );
  }
  if (!cni && groups.length > 0) {
    report.at('addons', 'vpc-cni').error('Without a CNI, nodes never become ready.', 'Remove vpc-cni: false.');
  }
  if (cni?.version) checkCni(cni, groups, ipv6, report);
}

function checkCni(cni: AddonModel, groups: readonly NodeGroupModel[], ipv6: boolean, report: Report): void {
  const { env, enableNetworkPolicy } = cni.configuration;
  const prefixes = ipv6 || (isMap(env) && env.ENABLE_PREFIX_DELEGATION === 'true');
  const needs: [used: boolean, feature: string, version: string][] = [
    [prefixes, 'Prefix delegation', 'v1.9.0'],
    [ipv6, 'IPv6', 'v1.10.1'],
    [enableNetworkPolicy === 'true', 'Network policy', 'v1.14.0'],
    [groups.some(({ amiFamily }) => amiFamily === 'al2023'), 'AL2023', 'v1.16.2'],
  ];
  for (const [used, feature, version] of needs) {
    if (!used || compareAddonVersions(cni.version, version) >= 0) continue;
    const cause = `${feature} needs vpc-cni ${version} or newer, not ${cni.version}.`;
    report.at('addons', 'vpc-cni', 'version').error(cause, 'Set a newer version.');
  }
  for (const { name, instanceTypes } of prefixes ? groups : []) {
    const old = instanceTypes.find((type) => !isNitro(type));
    if (!old) continue;
    const cause = `${old} is not a Nitro instance, which ${ipv6 ? 'IPv6' : 'prefix delegation'} needs.`;
    report.at('nodeGroups', name, 'instanceTypes').error(cause, 'Use a newer family, such as m6i or t3.');
  }
}

function canRun({ configuration }: AddonModel, group: NodeGroupModel): boolean {
  const { tolerations = COREDNS_TOLERATIONS, nodeSelector } = configuration;
  const tolerated = (taint: Taint): boolean =>
    taint.effect === 'PreferNoSchedule' ||
    !Array.isArray(tolerations) ||
    tolerations.some((toleration) => tolerates(toleration, taint));
  // EKS and the kubelet add labels of their own, which the config does not show.
  const selected = ([key, value]: [string, unknown]): boolean =>
    /(kubernetes\.io|k8s\.io|k8s\.aws|amazonaws\.com)\//.test(key) || isToken(value) || group.labels[key] === value;
  return (
    group.initialSize > 0 &&
    group.taints.every(tolerated) &&
    Object.entries(isMap(nodeSelector) ? nodeSelector : {}).every(selected)
  );
}

function tolerates(toleration: unknown, taint: Taint): boolean {
  if (!isMap(toleration)) return true;
  const { key, operator, value = '', effect } = toleration;
  if (effect && effect !== taint.effect) return false;
  return operator === 'Exists' ? !key || key === taint.key : key === taint.key && value === (taint.value ?? '');
}
