import { randomUUID } from 'node:crypto';
import type * as sdk from '@aws-sdk/client-eks';
import { partitionOf } from '../aws/arns';
import { admitRole, releaseRole } from './access';
import { check, found } from './errors';
import { evictFargatePods } from './fargate-pods';
import { awaitJob, startJob } from './jobs';
import { findSubnets, wayOut } from './network';
import { type Context, findCluster, operation, page, usableCluster } from './operation';
import { checkServiceRole } from './roles';
import { type Cluster, eksArn, type FargateProfile } from './state';
import { checkTags } from './tags';

const PROFILES = '/clusters/{clusterName}/fargate-profiles';
const PROFILE = `${PROFILES}/{fargateProfileName}`;

export const fargateOperations = [
  operation('CreateFargateProfile', `POST ${PROFILES}`, createProfile),
  operation('ListFargateProfiles', `GET ${PROFILES}`, (context, input: sdk.ListFargateProfilesRequest) =>
    page(context, 'fargateProfileNames', findCluster(context, input.clusterName).fargateProfiles.keys(), input),
  ),
  operation('DescribeFargateProfile', `GET ${PROFILE}`, async (context, input: sdk.DescribeFargateProfileRequest) => {
    await awaitJob(findProfile(context, input));
    return { fargateProfile: findProfile(context, input).description };
  }),
  operation('DeleteFargateProfile', `DELETE ${PROFILE}`, deleteProfile),
];

/** EKS API reference, CreateFargateProfile, and the service quotas. */
export function checkProfile(name: string, selectors: readonly sdk.FargateProfileSelector[]): void {
  check(/^[0-9A-Za-z][\w-]{0,99}$/.test(name), `"${name}" is not a valid Fargate profile name.`);
  check(!name.startsWith('eks-'), 'The name of a Fargate profile cannot start with the reserved prefix eks-.');
  check(selectors.length >= 1 && selectors.length <= 5, 'A Fargate profile needs 1 to 5 selectors.');
  for (const { namespace, labels = {} } of selectors) {
    check(namespace, 'Each selector needs a namespace.');
    check(Object.keys(labels).length <= 5, 'A selector can have at most 5 labels.');
  }
}

function findProfile(context: Context, input: sdk.DescribeFargateProfileRequest): FargateProfile {
  const { clusterName, fargateProfileName: name = '' } = input;
  return found(findCluster(context, clusterName).fargateProfiles.get(name), `Fargate profile found with name: ${name}`);
}

function requireNoneBusy(cluster: Cluster): void {
  const busy = [...cluster.fargateProfiles.values()].find(({ job }) => job)?.description;
  check(!busy, `The Fargate profile ${busy?.fargateProfileName} is ${busy?.status}.`, 'ResourceInUseException');
}

async function createProfile(context: Context, input: sdk.CreateFargateProfileRequest): Promise<object> {
  const { eks, region } = context;
  const cluster = usableCluster(context, input.clusterName);
  const account = eks.accountOf(cluster);
  const { fargateProfileName: name = '', podExecutionRoleArn = '', selectors = [] } = input;
  const { vpcId, subnetIds } = cluster.description.resourcesVpcConfig;
  const fargateProfileArn = eksArn(cluster, `fargateprofile/${cluster.name}/${name}/${randomUUID()}`);
  check(partitionOf(region) !== 'aws-us-gov', `EKS has no Fargate in ${region}.`);
  checkProfile(name, selectors);
  await checkServiceRole(eks, cluster, podExecutionRoleArn, 'eks-fargate-pods.amazonaws.com', undefined, {
    'aws:SourceArn': fargateProfileArn,
    'aws:SourceAccount': cluster.accountId,
  });
  const subnets = await findSubnets(account, input.subnets?.length ? input.subnets : subnetIds);
  for (const subnet of subnets) {
    check(subnet.VpcId === vpcId, `The subnets must belong to the cluster's VPC, ${vpcId}.`);
    check((await wayOut(account, subnet)) !== 'public', `The subnet ${subnet.SubnetId} is not a private subnet.`);
  }
  const { fargateProfiles } = cluster;
  check(!fargateProfiles.has(name), `The Fargate profile ${name} already exists.`, 'ResourceInUseException');
  check(fargateProfiles.size < 10, 'A cluster can have at most 10 Fargate profiles.', 'ResourceLimitExceededException');
  requireNoneBusy(cluster);

  const profile: FargateProfile = {
    zones: subnets.map(({ AvailabilityZone = '' }) => AvailabilityZone),
    updates: new Map(),
    description: {
      fargateProfileArn,
      podExecutionRoleArn,
      selectors,
      fargateProfileName: name,
      clusterName: cluster.name,
      subnets: subnets.map(({ SubnetId = '' }) => SubnetId),
      status: 'CREATING',
      createdAt: new Date(),
      health: { issues: [] },
      tags: checkTags(input.tags),
    },
  };
  fargateProfiles.set(name, profile);
  admitRole(cluster, podExecutionRoleArn, 'FARGATE_LINUX');
  const activate = async (): Promise<void> => {
    await cluster.job;
    profile.description.status = 'ACTIVE';
  };
  startJob(profile, activate, fail(profile, 'CREATE_FAILED'));
  return { fargateProfile: profile.description };
}

function deleteProfile(context: Context, input: sdk.DeleteFargateProfileRequest): object {
  const cluster = findCluster(context, input.clusterName);
  const profile = findProfile(context, input);
  const { description } = profile;
  requireNoneBusy(cluster);
  description.status = 'DELETING';
  const remove = async (): Promise<void> => {
    await cluster.job;
    await evictFargatePods(cluster, profile);
    cluster.fargateProfiles.delete(description.fargateProfileName);
    releaseRole(cluster, description.podExecutionRoleArn);
  };
  startJob(profile, remove, fail(profile, 'DELETE_FAILED'));
  return { fargateProfile: description };
}

function fail({ description }: FargateProfile, status: sdk.FargateProfileStatus): (message: string) => void {
  return (message) => {
    description.status = status;
    description.health = { issues: [{ code: 'InternalFailure', message }] };
  };
}
