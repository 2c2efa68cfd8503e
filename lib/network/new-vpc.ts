import { Eip } from '@cdktf/provider-aws/lib/eip';
import { InternetGateway } from '@cdktf/provider-aws/lib/internet-gateway';
import { NatGateway } from '@cdktf/provider-aws/lib/nat-gateway';
import { Route } from '@cdktf/provider-aws/lib/route';
import { RouteTable } from '@cdktf/provider-aws/lib/route-table';
import { RouteTableAssociation } from '@cdktf/provider-aws/lib/route-table-association';
import { Subnet } from '@cdktf/provider-aws/lib/subnet';
import { Vpc } from '@cdktf/provider-aws/lib/vpc';
import type { ITerraformDependable, TerraformCondition } from 'cdktf';
import { Construct } from 'constructs';
import type { LiveCluster } from '../cluster/live-cluster';
import type { ClusterModel } from '../model/cluster';
import { ZONE_LETTERS, type NewNetwork } from '../model/network';
import { addressOf, declare, nameIn } from '../terraform/addresses';
import { forEach, listAt, local, remember, rule } from '../terraform/blocks';
import { expression, textMap } from '../terraform/text';
import type { Network } from './network';
import { resolveZones } from './zones';

type Tier = 'private' | 'public';

/**
 * A zone's letter decides its ranges, so that zones can be added in any order. In a /16 the private subnets
 * are the first six /19s, the public ones are /22s in the seventh, and the eighth is free.
 */
function subnetCidr(vpcCidr: string, tier: Tier, zone: string): string {
  const slot = `index(${JSON.stringify(ZONE_LETTERS)}, substr(${zone}, -1, 1))`;
  return tier === 'private' ? `cidrsubnet("${vpcCidr}", 3, ${slot})` : `cidrsubnet("${vpcCidr}", 6, 48 + ${slot})`;
}

/** A VPC with a private and a public subnet in each zone. Resources that are many have a `for_each` by zone name. */
export class NewVpc extends Construct implements Network {
  readonly vpc: Vpc;
  readonly privateSubnets: Subnet;
  readonly publicSubnets: Subnet;
  readonly privateRouteTables: RouteTable;
  readonly natGateways: NatGateway;
  readonly vpcId: string;
  readonly controlPlaneSubnetIds: string[];
  readonly nodeSubnetIds: string[];
  readonly publicSubnetIds: string[];
  readonly egress: ITerraformDependable[];
  readonly preconditions: TerraformCondition[];
  private readonly zones: string;

  constructor(
    scope: Construct,
    private readonly cluster: ClusterModel,
    private readonly network: NewNetwork,
    live: LiveCluster,
  ) {
    super(scope, 'Network');
    this.zones = resolveZones(this, network.zones);
    this.vpc = declare(this, Vpc, nameIn(this), {
      cidrBlock: network.cidr,
      enableDnsHostnames: true,
      enableDnsSupport: true,
      tags: this.tags(''),
    });
    this.vpcId = this.vpc.id;
    this.privateSubnets = this.subnets('private', 'kubernetes.io/role/internal-elb');
    this.publicSubnets = this.subnets('public', 'kubernetes.io/role/elb');
    this.natGateways = this.addNat(this.routeToInternet());
    this.privateRouteTables = this.perZone(
      declare(this, RouteTable, nameIn(this, 'private'), {
        vpcId: this.vpcId,
        tags: this.tags('-private-${each.key}'),
      }),
    );
    this.egress = this.routeToNat();

    const privateIds = this.idsOf(this.privateSubnets, 'private');
    this.nodeSubnetIds = listAt(this, privateIds);
    this.publicSubnetIds = listAt(this, this.idsOf(this.publicSubnets, 'public'));
    // EKS refuses subnets in another set of zones, so a live control plane keeps those that it has.
    const controlPlane = expression(`${live.exists} ? keys(${live.subnets}) : ${privateIds}`);
    this.controlPlaneSubnetIds = listAt(this, local(this, nameIn(this, 'control_plane_subnet_ids'), controlPlane));
    const planned = `{for zone in ${this.zones} : zone => ${subnetCidr(network.cidr, 'private', 'zone')}}`;
    this.preconditions = [
      rule(
        `alltrue([for subnet in ${live.subnets} : lookup(${planned}, subnet.availability_zone, "") == subnet.cidr_block])`,
        `The control plane of ${cluster.name} is in \${join(", ", [for subnet in ${live.subnets} : "\${subnet.cidr_block} (\${subnet.availability_zone})"])}, ` +
          'and EKS cannot move it. Restore network.cidr and these zones; more zones can be added.',
      ),
    ];
  }

  private tags(nameSuffix: string): Record<string, string> {
    return { Name: this.cluster.name + nameSuffix, ...textMap(this.cluster.tags) };
  }

  private perZone<T extends Parameters<typeof forEach>[0]>(resource: T): T {
    return forEach(resource, `toset(${this.zones})`);
  }

  private idsOf(subnets: Subnet, tier: Tier): string {
    const ids = expression(`[for subnet in ${addressOf(subnets)} : subnet.id]`);
    return local(this, nameIn(this, tier, 'subnet_ids'), ids);
  }

  private subnets(tier: Tier, loadBalancerTag: string): Subnet {
    return this.perZone(
      declare(this, Subnet, nameIn(this, tier), {
        vpcId: this.vpcId,
        availabilityZone: expression('each.key'),
        cidrBlock: expression(subnetCidr(this.network.cidr, tier, 'each.key')),
        tags: { ...this.tags(`-${tier}-\${each.key}`), [loadBalancerTag]: '1' },
      }),
    );
  }

  private associate(tier: Tier, subnets: Subnet, routeTableId: string): RouteTableAssociation {
    const subnetId = expression(`${addressOf(subnets)}[each.key].id`);
    return this.perZone(declare(this, RouteTableAssociation, nameIn(this, tier), { subnetId, routeTableId }));
  }

  private routeToInternet(): ITerraformDependable[] {
    const gateway = declare(this, InternetGateway, nameIn(this), { vpcId: this.vpcId, tags: this.tags('') });
    const table = declare(this, RouteTable, nameIn(this, 'public'), { vpcId: this.vpcId, tags: this.tags('-public') });
    return [
      declare(this, Route, nameIn(this, 'public'), {
        routeTableId: table.id,
        destinationCidrBlock: '0.0.0.0/0',
        gatewayId: gateway.id,
      }),
      this.associate('public', this.publicSubnets, table.id),
    ];
  }

  private addNat(internet: ITerraformDependable[]): NatGateway {
    // Remembered, so that adding an earlier zone does not move the gateway and change the public address.
    const first = `${addressOf(remember(this, nameIn(this, 'nat_zone'), { input: expression(`${this.zones}[0]`) }))}.input`;
    const single = `[contains(${this.zones}, ${first}) ? ${first} : ${this.zones}[0]]`;
    const zones = `toset(${this.network.nat === 'single' ? single : this.zones})`;
    const tags = this.tags('-${each.key}');
    const address = forEach(
      declare(this, Eip, nameIn(this, 'nat'), { domain: 'vpc', tags, dependsOn: internet }),
      zones,
    );
    const gateways = declare(this, NatGateway, nameIn(this), {
      allocationId: expression(`${addressOf(address)}[each.key].id`),
      subnetId: expression(`${addressOf(this.publicSubnets)}[each.key].id`),
      tags,
    });
    return forEach(gateways, zones);
  }

  private routeToNat(): ITerraformDependable[] {
    const gateways = addressOf(this.natGateways);
    const routeTableId = expression(`${addressOf(this.privateRouteTables)}[each.key].id`);
    const route = declare(this, Route, nameIn(this, 'private'), {
      routeTableId,
      destinationCidrBlock: '0.0.0.0/0',
      natGatewayId: expression(
        this.network.nat === 'single' ? `values(${gateways})[0].id` : `${gateways}[each.key].id`,
      ),
    });
    return [this.perZone(route), this.associate('private', this.privateSubnets, routeTableId)];
  }
}
