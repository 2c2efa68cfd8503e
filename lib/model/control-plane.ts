import { z } from 'zod';
import type { Report } from '../files/report';
import { isForDocumentation, isPrivate, parseCidr } from './cidr';
import { checked, checkPartition, isToken, reference, refuseRepeats, roleArn } from './fields';

const LOG_TYPES = ['api', 'audit', 'authenticator', 'controllerManager', 'scheduler'] as const;
const RETENTION_DAYS = [
  0, 1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 2192, 2557, 2922, 3288, 3653,
] as const;

const clientCidr = checked(
  (value) => parseCidr(value) !== undefined || isToken(value) || isToken([value]),
  'an IPv4 range',
  'Write the first address and a prefix length, like 52.95.0.0/24; one address ends in /32.',
);

export const controlPlaneShape = {
  endpoint: z
    .strictObject({
      public: z.boolean().optional().describe('Serve the API on the internet. Default: true.'),
      private: z.boolean().optional().describe('Serve the API inside the VPC. Default: true.'),
      publicCidrs: z
        .array(clientCidr)
        .min(1)
        .max(40)
        .optional()
        .describe('Who may reach the public endpoint. Default: everyone.'),
    })
    .optional()
    .describe('Where the Kubernetes API is served.'),
  logging: z
    .strictObject({
      types: z.array(z.enum(LOG_TYPES)).optional().describe('What to log. Default: api, audit and authenticator.'),
      retentionDays: z.literal(RETENTION_DAYS).optional().describe('0 keeps logs for ever. Default: 90.'),
    })
    .optional()
    .describe('Control plane logs in CloudWatch.'),
  encryption: z
    .strictObject({
      enabled: z.boolean().optional().describe('Cannot be turned off again. Default: true.'),
      keyArn: reference(
        /^arn:aws[a-z-]*:kms:[a-z0-9-]+:\d{12}:key\/[\w-]+$/,
        'the ARN of a KMS key',
        'Give the ARN that ends in key/<id>, not an alias.',
      )
        .optional()
        .describe('Your own key, fixed once set. Default: a new key with rotation.'),
    })
    .optional()
    .describe('Encryption of Secrets with a KMS key.'),
  clusterRoleArn: roleArn.optional().describe('Your own role for the control plane. Default: a new role.'),
};

type Props = z.output<z.ZodObject<typeof controlPlaneShape>>;

export interface ControlPlaneModel {
  readonly endpoint: { readonly public: boolean; readonly private: boolean; readonly publicCidrs?: string[] };
  readonly logTypes: string[];
  readonly logRetentionDays: number;
  readonly encrypt: boolean;
  readonly keyArn?: string;
  readonly roleArn?: string;
}

export function resolveControlPlane(props: Props, region: string, report: Report): ControlPlaneModel {
  const { logging = {}, encryption: { enabled = true, keyArn } = {} } = props;
  const key = report.at('encryption', 'keyArn');
  checkPartition(props.clusterRoleArn, region, report.at('clusterRoleArn'));
  checkPartition(keyArn, region, key);
  if (keyArn && !enabled) key.error('A key is given, but encryption is off.', 'Remove keyArn or enabled: false.');
  if (keyArn && !isToken(keyArn) && keyArn.split(':')[3] !== region) {
    key.error(`${keyArn} is not in ${region}.`, "Use a key in the cluster's region.");
  }
  return {
    endpoint: resolveEndpoint(props.endpoint, report.at('endpoint')),
    logTypes: [...new Set(logging.types ?? ['api', 'audit', 'authenticator'])].sort(),
    logRetentionDays: logging.retentionDays ?? 90,
    encrypt: enabled,
    keyArn,
    roleArn: props.clusterRoleArn,
  };
}

function resolveEndpoint(props: Props['endpoint'] = {}, report: Report): ControlPlaneModel['endpoint'] {
  const { public: isPublic = true, private: isInternal = true, publicCidrs } = props;
  if (!isPublic && !isInternal) report.error('Both endpoints are off.', 'Turn on public or private.');
  const here = report.at('publicCidrs');
  if (publicCidrs && !isPublic)
    here.error('publicCidrs is set, but the public endpoint is off.', 'Remove one of them.');
  if (publicCidrs && isPublic && !isInternal && !publicCidrs.includes('0.0.0.0/0')) {
    here.error('With publicCidrs and no private endpoint, nodes could not join.', 'Set endpoint.private: true.');
  }
  refuseRepeats(publicCidrs ?? [], here);
  publicCidrs?.forEach((range, index) => {
    if (!parseCidr(range) || !(isPrivate(range) || isForDocumentation(range))) return;
    const cause = `${range} is a ${isPrivate(range) ? 'private' : 'documentation'} range, which EKS refuses here.`;
    here.at(index).error(cause, 'Give the public addresses that your clients come from.');
  });
  // The open range is spelt out: the provider would keep a list that was merely removed.
  return { public: isPublic, private: isInternal, publicCidrs: isPublic ? (publicCidrs ?? ['0.0.0.0/0']) : undefined };
}
