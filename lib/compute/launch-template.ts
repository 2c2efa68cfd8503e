import { LaunchTemplate } from '@cdktf/provider-aws/lib/launch-template';
import { Lazy, type IResolvable } from 'cdktf';
import type { Construct } from 'constructs';
import type { ClusterModel } from '../model/cluster';
import type { NodeGroupModel } from '../model/node-groups';
import { fitted } from '../model/names';
import { addressOf, declare } from '../terraform/addresses';
import { remember, TerraformData } from '../terraform/blocks';
import { textMap } from '../terraform/text';

const NOT_CONTENT = ['//', 'tags', 'tag_specifications', 'lifecycle', 'depends_on'];

export function addLaunchTemplate(
  scope: Construct,
  id: string,
  cluster: ClusterModel,
  group: NodeGroupModel,
): LaunchTemplate {
  const label = `${cluster.name}-${group.name}`;
  const tags = textMap(group.tags);
  const ebs = { volumeType: 'gp3', encrypted: 'true', deleteOnTermination: 'true' };
  const data = { ...ebs, volumeSize: group.diskSizeGiB };
  return declare(scope, LaunchTemplate, id, {
    namePrefix: `${fitted(label, 98)}-`,
    metadataOptions: {
      httpEndpoint: 'enabled',
      httpTokens: 'required',
      httpPutResponseHopLimit: 1,
      httpProtocolIpv6: cluster.network.ipv6 ? 'enabled' : undefined,
    },
    // Bottlerocket keeps its system on a small first volume, and images and pods on a second.
    blockDeviceMappings:
      group.amiFamily === 'bottlerocket'
        ? [
            { deviceName: '/dev/xvda', ebs },
            { deviceName: '/dev/xvdb', ebs: data },
          ]
        : [{ deviceName: '/dev/xvda', ebs: data }],
    tagSpecifications: ['instance', 'volume', 'network-interface'].map((resourceType) => ({
      resourceType,
      tags: { Name: label, ...tags },
    })),
    tags,
  });
}

/** All of a template but its tags. It is read at synth, so that a user's overrides count too. */
export function contentOf(template: LaunchTemplate): IResolvable {
  return Lazy.anyValue({
    produce: () => {
      const { resource } = template.toTerraform() as { resource: Record<string, Record<string, object>> };
      const attributes = resource[template.terraformResourceType]?.[template.friendlyUniqueId] ?? {};
      return Object.fromEntries(Object.entries(attributes).filter(([key]) => !NOT_CONTENT.includes(key)));
    },
  });
}

/**
 * The address of a resource that changes with the template's content. The provider rolls to a new template without
 * naming the AMI release, and EKS then takes the newest; so a group with a pinned release is replaced instead.
 */
export function watchContent(scope: Construct, template: LaunchTemplate): string {
  return addressOf(
    declare(scope, TerraformData, `${template.friendlyUniqueId}_template_content`, { input: contentOf(template) }),
  );
}

/**
 * The address of the template version for a node group. A new one rolls the nodes, so the group moves to the latest
 * only when more than tags changed, in the template or in `alsoWhen`.
 */
export function versionInUse(scope: Construct, template: LaunchTemplate, alsoWhen: unknown): string {
  const pinned = remember(scope, `${template.friendlyUniqueId}_template_version`, {
    input: template.latestVersion,
    triggersReplace: [template.id, contentOf(template), alsoWhen],
  });
  return `${addressOf(pinned)}.input`;
}
