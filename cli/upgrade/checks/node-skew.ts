import { withinSkew } from '../../../lib/versions/kubernetes';
import { conclude, failure, orUnread, some, warning, type Check, type Finding } from '../check';
import type { Facts } from '../facts';

export const nodeSkew: Check = {
  id: 'node-skew',
  async run(facts) {
    const groups = await facts.nodeGroups();
    const ofGroups = groups.flatMap((group) => {
      const model = facts.declaredAs(group);
      const subject = `The node group ${group.nodegroupName}`;
      if (model?.versionFrom !== 'config') return judge(facts, subject, group.version, model !== undefined);
      return withinSkew(model.version, facts.to)
        ? [warning(`${subject} is held back at ${model.version}.`)]
        : [
            failure(
              `${subject} is held back at ${model.version}, which cannot serve ${facts.to}.`,
              `Raise or remove nodeGroups.${model.name}.version.`,
            ),
          ];
    });
    // Self-managed and Fargate nodes, and those that a group's update left behind.
    const ofOthers = facts.nodes().then((nodes) => {
      const others = nodes.filter(
        (node) => !groups.some((group) => group.nodegroupName === node.group && group.version === node.version),
      );
      return [...new Set(others.map(({ version }) => version))].flatMap((version) => {
        const names = others.filter((node) => node.version === version).map(({ name }) => name);
        return judge(facts, `The kubelet on ${some(names)}`, version, false);
      });
    });
    return conclude([...ofGroups, ...(await orUnread(ofOthers))], `All nodes can serve ${facts.steps[0] ?? facts.to}.`);
  },
};

function judge({ from, to, steps }: Facts, subject: string, version: string, movedByKit: boolean): Finding[] {
  const next = steps[0] ?? from;
  const fix = `Update the nodes to ${from} first.`;
  if (!withinSkew(version, next)) return [failure(`${subject} is at ${version}, which cannot serve ${next}.`, fix)];
  if (!movedByKit && !withinSkew(version, to))
    return [warning(`${subject} is at ${version}, and must be updated on the way to ${to}.`)];
  return version === from ? [] : [warning(`${subject} is at ${version}, behind the control plane.`, fix)];
}
