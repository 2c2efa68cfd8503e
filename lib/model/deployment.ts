import { z } from 'zod';
import type { Report } from '../files/report';
import { checkValue } from './check';
import { ClusterModel, clusterSchema } from './cluster';
import { checkPartition, clusterName } from './fields';
import { PlatformModel, platformSchema } from './platform';
import { stateSchema, type State } from './state';
import type { Context } from './target';

/** Everything about one cluster: what stands under its key in eks.yaml. */
export const deploymentSchema = z.strictObject({
  ...clusterSchema.shape,
  ...platformSchema.shape,
  state: stateSchema.optional().describe('Where Terraform keeps its state.'),
});

export type ClusterConfig = z.input<typeof deploymentSchema>;

/** The checked models of both stacks of a cluster. */
export class Deployment {
  /** What the stacks are named after. */
  readonly name: string;
  readonly state: State;
  readonly cluster: ClusterModel;
  readonly platform: PlatformModel;

  constructor(props: z.output<typeof deploymentSchema>, context: Context, report: Report) {
    checkValue(clusterName, context.name, report);
    this.name = context.name;
    this.state = props.state ?? {};
    if (this.state.s3)
      checkPartition(this.state.s3.roleArn, this.state.s3.region ?? props.region, report.at('state', 's3', 'roleArn'));
    this.cluster = new ClusterModel(props, context, report);
    this.platform = new PlatformModel(props, context, report);
  }
}
