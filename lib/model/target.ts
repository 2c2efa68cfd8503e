import { z } from 'zod';
import type { Report } from '../files/report';
import { checkValue } from './check';
import { clusterName, kubernetesVersion, region } from './fields';
import { awsSchema, resolveIdentity, type Identity } from './identity';

/** What the model needs to know beyond the props. */
export interface Context {
  /** The key in eks.yaml, or the construct's id. */
  readonly name: string;
  /** What relative paths start from. */
  readonly directory: string;
  readonly today: Date;
}

/** The keys that both stacks need. */
export const targetShape = {
  clusterName: clusterName.optional().describe("The name in EKS. Default: the cluster's key."),
  region: region.describe('The AWS region, like eu-central-1.'),
  version: kubernetesVersion.describe('The Kubernetes minor version, like "1.36".'),
  protect: z.boolean().optional().describe('Refuse to destroy either stack or replace the cluster. Default: true.'),
  aws: awsSchema.optional().describe('The identity that deploys.'),
};

export interface Target {
  readonly name: string;
  readonly version: string;
  readonly protect: boolean;
  readonly identity: Identity;
}

export function resolveTarget(
  props: z.output<z.ZodObject<typeof targetShape>>,
  context: Context,
  report: Report,
): Target {
  if (props.clusterName === undefined) checkValue(clusterName, context.name, report);
  return {
    name: props.clusterName ?? context.name,
    version: props.version,
    protect: props.protect ?? true,
    identity: resolveIdentity(props, report),
  };
}
