import { DataAwsSubnet } from '@cdktf/provider-aws/lib/data-aws-subnet';
import type { ITerraformDependable, TerraformCondition } from 'cdktf';
import { Construct } from 'constructs';
import type { LiveCluster } from '../cluster/live-cluster';
import type { SuppliedNetwork } from '../model/network';
import { addressOf, declare, nameIn } from '../terraform/addresses';
import { local, rule } from '../terraform/blocks';
import { expression } from '../terraform/text';
import { FORBIDDEN_ZONE_IDS } from '../versions/regions';
import type { Network } from './network';

/** Subnets that the user made. They are used exactly as given, and checked at plan. */
export class SuppliedSubnets extends Construct implements Network {
  readonly vpcId: string;
  readonly controlPlaneSubnetIds: string[];
  readonly nodeSubnetIds: string[];
  readonly egress: ITerraformDependable[] = [];
  readonly preconditions: TerraformCondition[];

  constructor(scope: Construct, network: SuppliedNetwork, live: LiveCluster) {
    super(scope, 'Network');
    this.vpcId = network.vpcId;
    const vpcId = local(this, nameIn(this, 'vpc_id'), network.vpcId);
    const ids = local(this, nameIn(this, 'subnet_ids'), network.subnetIds);
    const lookup = declare(this, DataAwsSubnet, nameIn(this, 'supplied'), {
      id: expression(`${ids}[count.index]`),
      lifecycle: {
        postcondition: [
          rule(
            `self.vpc_id == ${vpcId}`,
            `\${self.id} is in \${self.vpc_id}, not in \${${vpcId}}. Correct network.vpcId or network.subnetIds.`,
          ),
          rule(
            `!contains(${JSON.stringify(FORBIDDEN_ZONE_IDS)}, self.availability_zone_id)`,
            '${self.id} is in ${self.availability_zone_id}, where EKS places no control plane. Take it out of network.subnetIds.',
          ),
        ],
      },
    });
    // By position, since the ids may come from resources that do not exist yet.
    lookup.addOverride('count', expression(`length(${ids})`));
    this.controlPlaneSubnetIds = this.nodeSubnetIds = network.subnetIds;

    const zones = `toset(${addressOf(lookup)}[*].availability_zone)`;
    const liveZones = `toset([for subnet in ${live.subnets} : subnet.availability_zone])`;
    this.preconditions = [
      rule(
        `length(${zones}) >= 2`,
        `All of network.subnetIds are in \${join(", ", ${zones})}, but EKS needs two zones. Add a subnet in another.`,
      ),
      rule(
        `alltrue([for subnet in ${live.subnets} : subnet.vpc_id == ${vpcId} && ${liveZones} == ${zones}])`,
        `EKS cannot move a control plane to another VPC or set of zones. Give subnets of its VPC in exactly \${join(", ", ${liveZones})}.`,
      ),
    ];
  }
}
