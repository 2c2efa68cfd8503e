import type { z } from 'zod';
import type { Report } from '../../files/report';
import type { AddonModel } from '../addons';
import { checkCompute } from '../compute-rules';
import { entriesOf } from '../fields';
import type { Pins } from '../lock';
import type { NetworkModel } from '../network';
import { nodeGroupsSchema, resolveNodeGroups, type NodeGroupModel } from '../node-groups';
import type { Tags } from '../tags';

export const computeShape = {
  nodeGroups: nodeGroupsSchema.optional().describe('Managed node groups.'),
};

type Props = z.output<z.ZodObject<typeof computeShape>>;

/** What the props alone tell, for the topics that are resolved before compute. */
export interface ComputeFacts {
  readonly autoMode: boolean;
  /** There is a managed or self-managed group. */
  readonly ec2Nodes: boolean;
  readonly fargateSelectors: readonly {
    readonly namespace: string;
    readonly labels?: Readonly<Record<string, string>>;
  }[];
  /** The AWS services that nodes call, beyond those that any node does. */
  readonly services: readonly string[];
}

export function computeFacts(props: Props): ComputeFacts {
  return { autoMode: false, ec2Nodes: entriesOf(props.nodeGroups).length > 0, fargateSelectors: [], services: [] };
}

export interface ComputeSurroundings {
  /** The cluster's key in eks.yaml. */
  readonly key: string;
  readonly name: string;
  readonly region: string;
  readonly version: string;
  readonly existing: boolean;
  readonly tags: Tags;
  readonly network: NetworkModel;
  readonly addons: readonly AddonModel[];
  /** A catalogue entry starts nodes. */
  readonly launchesNodes: boolean;
  readonly pins?: Pins;
}

export interface ComputeModel {
  readonly nodeGroups: readonly NodeGroupModel[];
  /** Managed and self-managed. */
  readonly groups: readonly NodeGroupModel[];
}

export function resolveCompute(props: Props, cluster: ComputeSurroundings, report: Report): ComputeModel {
  const nodeGroups = resolveNodeGroups(props.nodeGroups, cluster, report.at('nodeGroups'));
  if (!cluster.existing && !report.isMuted('existing'))
    checkCompute(nodeGroups, cluster.addons, cluster.network.ipv6, report);
  return { nodeGroups, groups: nodeGroups };
}
