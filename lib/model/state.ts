import { z } from 'zod';
import { matching, region, roleArn } from './fields';
import { profile } from './identity';

export const stateSchema = z.strictObject({
  s3: z
    .union([
      z.strictObject({
        bucket: matching(
          /^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$/,
          'a bucket name',
          'Give the name alone, without s3://.',
        ).describe('A bucket that exists already.'),
        region: region.optional().describe("The bucket's region. Default: the cluster's."),
        keyPrefix: matching(/^([\w.-]+\/)*$/, 'a key prefix', 'Write folders that end in /, like team/eks/.')
          .optional()
          .describe('Stands before `<stack>.tfstate`. Default: eks-kit/.'),
        profile: profile.optional().describe('The profile that reaches the bucket. Default: aws.profile.'),
        roleArn: roleArn.optional().describe('A role to assume for the bucket. Default: none, not even aws.roleArn.'),
      }),
      z.literal(false),
    ])
    .optional()
    .describe('Keep state in S3, with locking. Default: local files beside the output folder.'),
});

export type State = z.output<typeof stateSchema>;
