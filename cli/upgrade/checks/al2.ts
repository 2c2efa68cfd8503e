import { hasAl2Image } from '../../../lib/versions/releases';
import { conclude, failure, orUnread, some, warning, type Check, type Finding } from '../check';

const FIX = 'Move the nodes to AL2023 or Bottlerocket; in eks.yaml that is amiFamily.';

export const al2: Check = {
  id: 'al2',
  async run(facts) {
    const judge = (subject: string, version: string): Finding =>
      hasAl2Image(version)
        ? warning(`${subject}: Amazon Linux 2 gets no more updates, and ends with 1.32.`, FIX)
        : failure(`${subject}: Amazon Linux 2 has no image for ${version}.`, FIX);
    const groups = (await facts.nodeGroups()).filter(({ amiType }) => amiType.startsWith('AL2_'));
    const ofGroups = groups.map((group) => {
      const model = facts.declaredAs(group);
      return judge(`Node group ${group.nodegroupName}`, model?.versionFrom === 'config' ? model.version : facts.to);
    });
    // Custom images and self-managed nodes show their system only in Kubernetes.
    const ofOthers = facts.nodes().then((nodes) => {
      const names = nodes
        .filter(
          ({ osImage, group }) =>
            osImage === 'Amazon Linux 2' && !groups.some(({ nodegroupName }) => nodegroupName === group),
        )
        .map(({ name }) => name)
        // AWS picks the system of Fargate's nodes.
        .filter((name) => !name.startsWith('fargate-'));
      return names.length > 0 ? [judge(`Nodes ${some(names)}`, facts.to)] : [];
    });
    return conclude([...ofGroups, ...(await orUnread(ofOthers))], 'No node runs Amazon Linux 2.');
  },
};
