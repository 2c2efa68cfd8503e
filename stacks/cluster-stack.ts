import { TerraformOutput } from 'cdktf';
import type { Construct } from 'constructs';
import { Cluster } from '../lib/cluster/cluster';
import type { ClusterConfig, Deployment } from '../lib/model/deployment';
import { KitStack } from './kit-stack';

/** The stack `<name>-cluster`: all that lives in AWS. */
export class ClusterStack extends KitStack {
  readonly cluster: Cluster;

  constructor(scope: Construct, name: string, config: ClusterConfig | Deployment) {
    super(scope, name, 'cluster', config);
    this.cluster = new Cluster(this, 'Cluster', this.deployment.cluster);
    const { resource } = this.cluster.controlPlane;
    new TerraformOutput(this, 'cluster_name', { value: resource.name });
    new TerraformOutput(this, 'endpoint', { value: resource.endpoint });
    new TerraformOutput(this, 'vpc_id', { value: this.cluster.network.vpcId });
  }
}
