import { z } from 'zod';
import type { Report } from '../files/report';
import { checkPartition, isToken, matching, roleArn } from './fields';

export const profile = matching(/^[^\s-][^\n]*$/, 'a profile name', 'Give a name from ~/.aws/config.');

export const awsSchema = z.strictObject({
  profile: profile.optional().describe('The AWS profile to use. Default: the credentials in the environment.'),
  roleArn: roleArn.optional().describe('A role to assume for everything. It becomes a cluster admin.'),
  accountId: matching(/^\d{12}$/, 'an account id', 'Give its 12 digits.')
    .optional()
    .describe('Stops a deploy into any other account.'),
});

export const TOKEN_PLUGINS = ['aws', 'aws-iam-authenticator', 'kubergrunt'] as const;
export type TokenPlugin = (typeof TOKEN_PLUGINS)[number];

export const authSchema = z.strictObject({
  plugin: z
    .enum(['auto', ...TOKEN_PLUGINS])
    .optional()
    .describe('The program that makes tokens. Default: auto, the first that is installed and fits.'),
  detect: z.boolean().optional().describe('Ask the program for its version at synth. Default: true.'),
});

/** Who deploys, and where. The AWS provider, the token command and the access entry all follow it. */
export interface Identity extends Readonly<z.output<typeof awsSchema>> {
  readonly region: string;
}

export type Auth = Readonly<Required<z.output<typeof authSchema>>>;

export function resolveIdentity(props: { region: string; aws?: z.output<typeof awsSchema> }, report: Report): Identity {
  const { region, aws = {} } = props;
  const role = report.at('aws', 'roleArn');
  checkPartition(aws.roleArn, region, role);
  if (aws.roleArn && aws.accountId && !isToken(aws.roleArn) && accountOf(aws.roleArn) !== aws.accountId) {
    role.error(`${aws.roleArn} is not in the account ${aws.accountId}.`, 'Correct aws.roleArn or aws.accountId.');
  }
  return { ...aws, region };
}

export function resolveAuth(props: z.output<typeof authSchema> = {}, identity: Identity, report: Report): Auth {
  if (props.plugin === 'kubergrunt' && identity.roleArn) {
    report.at('plugin').error('kubergrunt cannot assume aws.roleArn.', 'Use aws or aws-iam-authenticator.');
  }
  return { plugin: props.plugin ?? 'auto', detect: props.detect ?? true };
}

export function accountOf(arn: string): string | undefined {
  return arn.split(':')[4];
}

/** The cluster's account, where the config tells it. */
export function knownAccount({ accountId, roleArn }: Identity): string | undefined {
  return accountId ?? (roleArn && !isToken(roleArn) ? accountOf(roleArn) : undefined);
}
