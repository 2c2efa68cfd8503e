import { LaunchTemplate } from '@cdktf/provider-aws/lib/launch-template';
import { Lazy } from 'cdktf';
import type { Construct } from 'constructs';
import type { NodeGroupModel } from '../model/node-groups';
import { addressOf, declare, fitted } from '../terraform/addresses';
import { remember } from '../terraform/blocks';
import { expression, textMap } from '../terraform/text';

const NOT_CONTENT = ['//', 'tags', 'tag_specifications', 'lifecycle', 'depends_on'];

export function addLaunchTemplate(
  scope: Construct,
  id: string,
  clusterName: string,
  group: NodeGroupModel,
): LaunchTemplate {
  const label = `${clusterName}-${group.name}`;
  const tags = textMap(group.tags);
  const ebs = { volumeType: 'gp3', encrypted: 'true', deleteOnTermination: 'true' };
  const data = { ...ebs, volumeSize: group.diskSizeGiB };
  return declare(scope, LaunchTemplate, id, {
    namePrefix: `${fitted(label, 98)}-`,
    metadataOptions: { httpEndpoint: 'enabled', httpTokens: 'required', httpPutResponseHopLimit: 1 },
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

/**
 * The template version for a node group. A new one rolls the nodes, so the group moves to the latest only when
 * more than tags changed, in the template or in `alsoWhen`.
 */
export function versionInUse(scope: Construct, template: LaunchTemplate, alsoWhen: unknown): string {
  // Read at synth, so that a user's overrides count too.
  const content = Lazy.anyValue({
    produce: () => {
      const { resource } = template.toTerraform() as { resource: Record<string, Record<string, object>> };
      const attributes = resource[template.terraformResourceType]?.[template.friendlyUniqueId] ?? {};
      return Object.fromEntries(Object.entries(attributes).filter(([key]) => !NOT_CONTENT.includes(key)));
    },
  });
  const pinned = remember(scope, `${template.friendlyUniqueId}_template_version`, {
    input: template.latestVersion,
    triggersReplace: [template.id, content, alsoWhen],
  });
  return expression(`${addressOf(pinned)}.input`);
}
