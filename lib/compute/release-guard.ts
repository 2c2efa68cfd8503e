import { DataAwsSsmParameter } from '@cdktf/provider-aws/lib/data-aws-ssm-parameter';
import type { TerraformCondition } from 'cdktf';
import type { Construct } from 'constructs';
import type { NodeGroupModel } from '../model/compute/node-groups';
import { addressOf, declare } from '../terraform/addresses';
import { countIf, rule } from '../terraform/blocks';
import { imageParameter } from '../versions/images';

/**
 * A Bottlerocket release has one name for all Kubernetes versions. The provider sends a release only when it changes,
 * so in an upgrade EKS would take the newest, and the next plan would ask to go back.
 */
export function releaseGuard(
  scope: Construct,
  id: string,
  group: NodeGroupModel,
  liveGroups: string,
): TerraformCondition[] {
  const { name, version, amiFamily, releaseVersion, releaseFrom } = group;
  if (amiFamily !== 'bottlerocket' || !releaseVersion) return [];
  const parameter = imageParameter({ ...group, releaseVersion: undefined }).replace(/image_id$/, 'image_version');
  const newest = countIf(
    declare(scope, DataAwsSsmParameter, id, { name: parameter }),
    `anytrue([for live in ${liveGroups} : live.version != "${version}" && live.release_version == "${releaseVersion}"])`,
  );
  const releases = `${addressOf(newest)}[*].insecure_value`;
  const fix =
    releaseFrom === 'lock' ? 'Run eks-kit lock --update.' : 'Set releaseVersion to that or another newer one.';
  return [
    rule(
      `alltrue([for release in ${releases} : release == "${releaseVersion}"])`,
      `The group ${name} cannot keep the release ${releaseVersion} on its way to ${version}: EKS would take \${join("", ${releases})}. ${fix}`,
    ),
  ];
}
