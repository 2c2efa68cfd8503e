import { z } from 'zod';
import type { Report } from '../files/report';
import { AMI_FAMILIES, amiTypeFor, hardwareOf, type AmiFamily } from '../versions/images';
import { minorOf, withinSkew } from '../versions/kubernetes';
import { hasAl2Image } from '../versions/releases';
import {
  checked,
  entriesOf,
  entryName,
  kubernetesVersion,
  matching,
  named,
  refuseRepeats,
  releaseVersion,
} from './fields';
import { relock, type Origin, type Pins } from './lock';
import { fitted } from './names';
import { resolveSubnetIds, subnetId, type NetworkModel } from './network';
import { resolveTags, tagsSchema, type Tags } from './tags';

/** EKS allows 63 characters, of which the provider takes 26 for a unique ending. */
const NAME_PREFIX_LENGTH = 37;

const LABEL_KEY = /^([a-z0-9]([a-z0-9.-]*[a-z0-9])?\/)?[A-Za-z0-9]([\w.-]*[A-Za-z0-9])?$/;

const labelKey = checked(
  (key) => LABEL_KEY.test(key) && key.length <= 63,
  'a key that EKS accepts',
  'Use up to 63 letters, digits, . - and _, with an optional prefix like example.com/.',
);

const labelValue = matching(
  /^[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?$/,
  'a value that EKS accepts',
  'Use 1 to 63 letters, digits, . - and _, starting and ending with a letter or digit.',
);

const taintSchema = z.strictObject({
  key: labelKey.describe('The key that a pod must tolerate.'),
  value: labelValue.optional().describe('Default: none.'),
  effect: z.enum(['NoSchedule', 'PreferNoSchedule', 'NoExecute']).describe('What happens to other pods.'),
});

const nodeGroupSchema = z.strictObject({
  instanceTypes: z
    .array(matching(/^[a-z][a-z0-9-]*\.[a-z0-9-]+$/, 'an instance type', 'Write it like m7g.large.'))
    .min(1)
    .max(20)
    .optional()
    .describe('In order of preference. They decide the architecture and accelerator image. Default: m6i.large.'),
  capacityType: z.enum(['on-demand', 'spot']).optional().describe('Default: on-demand.'),
  amiFamily: z.enum(AMI_FAMILIES).optional().describe('Default: al2023 (al2 before Kubernetes 1.23).'),
  version: kubernetesVersion.optional().describe("Holds the group back during an upgrade. Default: the cluster's."),
  releaseVersion: releaseVersion
    .optional()
    .describe('The AMI release. Default: from eks.lock.json, or else the newest when nodes are rolled.'),
  subnetIds: z
    .array(subnetId)
    .optional()
    .describe("In a supplied VPC, the group's own subnets. Default: network.subnetIds."),
  minSize: z.int().min(0).optional().describe('Default: 2, or less if maxSize or desiredSize is.'),
  maxSize: z.int().min(1).optional().describe('Default: the larger of minSize and desiredSize.'),
  desiredSize: z.int().min(0).optional().describe('The size at creation only. Default: minSize.'),
  diskSizeGiB: z.int().min(20).max(16384).optional().describe('The encrypted gp3 volume. Default: 50.'),
  labels: z.record(labelKey, labelValue).optional().describe('Kubernetes labels of the nodes.'),
  taints: z.array(taintSchema).max(50).optional().describe('Kubernetes taints of the nodes.'),
  tags: tagsSchema.optional().describe("AWS tags, beside the cluster's."),
});

export const nodeGroupsSchema = named(entryName, nodeGroupSchema);

type Props = z.output<typeof nodeGroupSchema>;
export type Taint = z.output<typeof taintSchema>;

interface Sizes {
  readonly minSize: number;
  readonly maxSize: number;
  readonly initialSize: number;
}

export interface NodeGroupModel extends Sizes {
  readonly name: string;
  /** The live group's name is this and 26 characters. */
  readonly namePrefix: string;
  readonly version: string;
  readonly versionFrom: 'config' | 'cluster';
  readonly releaseVersion?: string;
  readonly releaseFrom?: Origin;
  readonly subnetIds?: string[];
  readonly instanceTypes: string[];
  readonly spot: boolean;
  readonly amiFamily: AmiFamily;
  readonly amiType: string;
  readonly diskSizeGiB: number;
  readonly labels: Readonly<Record<string, string>>;
  readonly taints: readonly Taint[];
  readonly tags: Tags;
}

interface Surroundings {
  /** The cluster's key in eks.yaml. */
  readonly key: string;
  readonly version: string;
  readonly tags: Tags;
  readonly network: NetworkModel;
  readonly pins?: Pins;
}

export function resolveNodeGroups(
  groups: z.output<typeof nodeGroupsSchema> | undefined,
  cluster: Surroundings,
  report: Report,
): NodeGroupModel[] {
  return entriesOf(groups).map(([name, props]) => {
    const here = report.at(name);
    const { version = cluster.version } = props;
    if (!withinSkew(version, cluster.version)) {
      const fix = 'Nodes may be up to three minors older (two before 1.25), and never newer. Upgrade the group first.';
      here.at('version').error(`Nodes of ${version} cannot serve a control plane of ${cluster.version}.`, fix);
    }
    if (props.subnetIds && cluster.network.kind === 'new') {
      here
        .at('subnetIds')
        .error('The cluster makes its own VPC, which has no such subnets.', 'Supply network.vpcId, or remove this.');
    }
    const { instanceTypes = ['m6i.large'], labels = {}, taints = [] } = props;
    // Before 1.23 no VPC CNI in the table is new enough for AL2023.
    const amiFamily = props.amiFamily ?? (minorOf(version) < 23 ? 'al2' : 'al2023');
    if (amiFamily === 'al2' && !hasAl2Image(version)) {
      here.at('amiFamily').error(`There is no Amazon Linux 2 image for ${version}.`, 'Use al2023 or bottlerocket.');
    }
    checkLabels(labels, here.at('labels'));
    refuseRepeats(
      taints.map(({ key, effect }) => `${key}:${effect}`),
      here.at('taints'),
    );
    const amiType = resolveAmiType(amiFamily, instanceTypes, here.at('instanceTypes'));
    return {
      name,
      namePrefix: `${fitted(name, NAME_PREFIX_LENGTH - 1)}-`,
      version,
      versionFrom: props.version ? 'config' : 'cluster',
      ...resolveRelease(props.releaseVersion, { name, version, amiType }, cluster, here),
      subnetIds: props.subnetIds && resolveSubnetIds(props.subnetIds, 1, here.at('subnetIds')),
      instanceTypes,
      spot: props.capacityType === 'spot',
      amiFamily,
      amiType,
      ...resolveSizes(props, here),
      diskSizeGiB: props.diskSizeGiB ?? 50,
      labels,
      taints,
      tags: resolveTags(cluster.tags, props.tags, here.at('tags')),
    };
  });
}

function resolveRelease(
  given: string | undefined,
  { name, version, amiType }: Pick<NodeGroupModel, 'name' | 'version' | 'amiType'>,
  { key, pins }: Surroundings,
  report: Report,
): Pick<NodeGroupModel, 'releaseVersion' | 'releaseFrom'> {
  const pin = pins && Object.hasOwn(pins.nodeGroups, name) ? pins.nodeGroups[name] : undefined;
  if (!given && pin && (pin.version !== version || pin.amiType !== amiType)) {
    report.error(
      `eks.lock.json pins ${pin.amiType} for ${pin.version}, but the group is ${amiType} on ${version}.`,
      relock(key),
    );
    return {};
  }
  const release = given ?? pin?.releaseVersion;
  // Bottlerocket numbers its releases by itself; Amazon Linux starts them with the Kubernetes version.
  if (release && amiType.startsWith('AL2') && !release.startsWith(`${version}.`)) {
    report
      .at('releaseVersion')
      .error(
        `${release} is not a release for Kubernetes ${version}.`,
        given ? 'Change it, or remove it.' : relock(key),
      );
  }
  return release ? { releaseVersion: release, releaseFrom: given ? 'config' : 'lock' } : {};
}

function resolveSizes(props: Props, report: Report): Sizes {
  const minSize = props.minSize ?? Math.min(2, props.maxSize ?? 2, props.desiredSize ?? 2);
  const initialSize = props.desiredSize ?? minSize;
  const maxSize = props.maxSize ?? Math.max(1, minSize, initialSize);
  if (minSize > maxSize) {
    report.at('minSize').error(`${minSize} is above maxSize (${maxSize}).`, 'Lower minSize or raise maxSize.');
  } else if (initialSize < minSize || initialSize > maxSize) {
    const cause = `${initialSize} is outside minSize to maxSize (${minSize} to ${maxSize}).`;
    report.at('desiredSize').error(cause, 'Change it, or remove it: it counts only when the group is first made.');
  }
  return { minSize, maxSize, initialSize };
}

function resolveAmiType(family: AmiFamily, instanceTypes: readonly string[], report: Report): string {
  refuseRepeats(instanceTypes, report);
  const amiTypes = instanceTypes.map((type) => amiTypeFor(family, hardwareOf(type)));
  amiTypes.forEach((amiType, index) => {
    const here = report.at(index);
    if (!amiType) {
      here.error(`${family} has no image for ${instanceTypes[index]}.`, 'Use another amiFamily.');
    } else if (amiTypes[0] && amiType !== amiTypes[0]) {
      const cause = `${instanceTypes[index]} needs the image ${amiType}, but ${instanceTypes[0]} needs ${amiTypes[0]}.`;
      here.error(cause, 'Give each architecture and accelerator a group of its own.');
    }
  });
  return amiTypes[0] ?? '';
}

function checkLabels(labels: Readonly<Record<string, string>>, report: Report): void {
  for (const key of Object.keys(labels)) {
    // The kubelet exits when it is given such a label, and EKS refuses its own prefix.
    const reserved = /^(?!(node|kubelet)\.kubernetes\.io\/)(([^/]+\.)?(kubernetes|k8s)\.io|eks\.amazonaws\.com)\//.exec(
      key,
    )?.[0];
    if (reserved) report.at(key).error(`A node may not label itself under ${reserved}.`, 'Use a prefix of your own.');
  }
}
