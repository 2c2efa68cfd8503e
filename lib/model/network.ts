import { z } from 'zod';
import type { Report } from '../files/report';
import { FORBIDDEN_ZONE_IDS } from '../versions/regions';
import { isPrivate, overlaps, prefixOf } from './cidr';
import { cidr, isToken, matching, reference, refuseRepeats } from './fields';

/** A zone's letter is its place in the address range, and there are six places. */
export const ZONE_LETTERS = ['a', 'b', 'c', 'd', 'e', 'f'] as const;

const ZONE_ID = /^[a-z]+\d+-az\d+$/;

const zone = matching(
  /^([a-z]+\d+-az\d+|[a-z]{2,4}(-[a-z]+)+-\d+[a-f])$/,
  'an availability zone',
  'Give a name like eu-central-1a, or an id like euc1-az2.',
);

export const subnetId = reference(/^subnet-[0-9a-f]{8,17}$/, 'a subnet id', 'Write it like subnet-0123456789abcdef0.');

export const networkSchema = z.strictObject({
  cidr: cidr.optional().describe('The range of a new VPC, /16 to /20. Default: 10.0.0.0/16.'),
  zones: z
    .union([z.int().min(2).max(ZONE_LETTERS.length), z.array(zone).min(2).max(ZONE_LETTERS.length)])
    .optional()
    .describe('How many zones a new VPC spans, or their names or ids. Default: 3.'),
  nat: z.enum(['single', 'per-zone']).optional().describe('The NAT gateways of a new VPC. Default: single.'),
  vpcId: reference(/^vpc-[0-9a-f]{8,17}$/, 'a VPC id', 'Write it like vpc-0123456789abcdef0.')
    .optional()
    .describe('Use this VPC and make none. Needs subnetIds.'),
  subnetIds: z.array(subnetId).optional().describe('Subnets of vpcId in two or more zones, used exactly as given.'),
  serviceCidr: cidr.optional().describe('The range of Kubernetes Services, fixed at creation. Default: chosen by EKS.'),
});

type NetworkProps = z.output<typeof networkSchema>;

export interface NewNetwork {
  readonly kind: 'new';
  readonly cidr: string;
  readonly zones: number | readonly string[];
  readonly nat: 'single' | 'per-zone';
}

export interface SuppliedNetwork {
  readonly kind: 'supplied';
  readonly vpcId: string;
  readonly subnetIds: string[];
}

export type NetworkModel = (NewNetwork | SuppliedNetwork) & { readonly serviceCidr?: string };

export function resolveNetwork(props: NetworkProps = {}, region: string, report: Report): NetworkModel {
  const supplied = props.vpcId !== undefined || props.subnetIds !== undefined;
  const network = supplied ? resolveSupplied(props, report) : resolveNew(props, region, report);
  if (props.serviceCidr) checkServiceCidr(props.serviceCidr, network, report.at('serviceCidr'));
  return { ...network, serviceCidr: props.serviceCidr };
}

function resolveNew(props: NetworkProps, region: string, report: Report): NewNetwork {
  const { cidr = '10.0.0.0/16', zones = 3, nat = 'single' } = props;
  if (prefixOf(cidr) < 16 || prefixOf(cidr) > 20) {
    const cause = `${cidr} is too ${prefixOf(cidr) < 16 ? 'large for a VPC' : 'small for the subnets of six zones'}.`;
    report.at('cidr').error(cause, 'Use a prefix from /16 to /20.');
  }
  if (typeof zones === 'number') return { kind: 'new', cidr, zones, nat };
  refuseRepeats(zones, report.at('zones'));
  zones.forEach((name, index) => {
    const here = report.at('zones', index);
    if (FORBIDDEN_ZONE_IDS.includes(name))
      here.error(`EKS places no control plane in ${name}.`, 'Choose another zone.');
    if (!ZONE_ID.test(name) && name.slice(0, -1) !== region) {
      here.error(`${name} is not in ${region}.`, `Name a zone like ${region}a.`);
    }
  });
  return { kind: 'new', cidr, zones: [...zones].sort(), nat };
}

function resolveSupplied(props: NetworkProps, report: Report): SuppliedNetwork {
  const { vpcId = '', subnetIds = [] } = props;
  for (const key of ['cidr', 'zones', 'nat'] as const) {
    if (props[key] === undefined) continue;
    const cause = `${key} describes a new VPC, but vpcId or subnetIds supplies one.`;
    report.at(key).error(cause, 'Remove it, or move it into a preset that this cluster does not extend.');
  }
  if (!vpcId) report.at('vpcId').error('subnetIds needs vpcId.', 'Add the id of their VPC.');
  if (subnetIds.length < 2 && !isToken(subnetIds)) {
    const cause = `EKS needs subnets in two zones, and ${subnetIds.length === 0 ? 'none' : 'only one'} is given.`;
    report.at('subnetIds').error(cause, 'List at least two.');
  }
  refuseRepeats(subnetIds, report.at('subnetIds'));
  return { kind: 'supplied', vpcId, subnetIds: subnetIds.some(isToken) ? subnetIds : [...subnetIds].sort() };
}

function checkServiceCidr(range: string, network: NewNetwork | SuppliedNetwork, report: Report): void {
  if (!isPrivate(range) || prefixOf(range) < 12 || prefixOf(range) > 24) {
    const fix = 'Use a /12 to /24 inside 10.0.0.0/8, 172.16.0.0/12 or 192.168.0.0/16.';
    report.error(`EKS does not accept ${range} for Services.`, fix);
  } else if (network.kind === 'new' && overlaps(range, network.cidr)) {
    report.error(`${range} overlaps the VPC (${network.cidr}).`, 'Choose a range outside the VPC.');
  }
}
