import type { Change } from '../change';
import { isAdminGrant, isGrant, policyOf } from '../grants';
import { listOf, say } from '../phrase';
import type { Risk, Rule } from '../rule';

export const accessRemoved: Rule = {
  id: 'access-removed',
  find(change, plan) {
    const isEntry = change.type === 'aws_eks_access_entry';
    if (!isEntry && !isGrant(change)) return undefined;
    const principal = change.was('principal_arn');
    const own = plan.filter((other) => other.destroys && other.was('principal_arn') === principal);
    if (isEntry) return change.destroys ? entryRemoved(principal, own) : groupsRemoved(principal, change);
    if (!change.destroys || own.some((other) => !isGrant(other))) return undefined;

    const keeps = change.action === 'replace';
    const rest = keeps ? say`, and gets ${policyOf(change, 'after')}` : [];
    const wasAdmin = isAdminGrant(change, 'before') && !isAdminGrant(change, 'after');
    return {
      level: wasAdmin ? 'destructive' : 'risky',
      message: say`${wasAdmin ? say`The admin ` : []}${principal} loses ${policyOf(change, 'before')}${rest}.`,
    };
  },
};

function entryRemoved(principal: string, own: readonly Change[]): Risk {
  const covers = own.filter(isGrant);
  return covers.some((grant) => isAdminGrant(grant, 'before'))
    ? { level: 'destructive', message: say`The admin ${principal} loses all access to the cluster.`, covers }
    : { level: 'risky', message: say`${principal} loses all access to the cluster.`, covers };
}

function groupsRemoved(principal: string, entry: Change): Risk | undefined {
  const gone = entry.before('kubernetes_groups').filter((group) => !entry.after('kubernetes_groups').includes(group));
  if (gone.length === 0) return undefined;
  return { level: 'risky', message: say`${principal} leaves the Kubernetes group ${listOf(gone)}.` };
}
