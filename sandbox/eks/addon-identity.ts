import type { AddonPodIdentityAssociations } from '@aws-sdk/client-eks';
import { compareAddonVersions } from '../../lib/versions/addons';
import { check } from './errors';
import { addAssociation, checkPodRole, requireUnassociated } from './pod-identity';
import type { Addon, Association, Cluster, Eks } from './state';

type Wanted = readonly AddonPodIdentityAssociations[];
type Subject = Pick<Addon['description'], 'addonName' | 'addonVersion' | 'addonArn'>;

/** Where add-ons run, if not in kube-system. */
const NAMESPACES: Readonly<Record<string, string>> = {
  'amazon-cloudwatch-observability': 'amazon-cloudwatch',
  'cert-manager': 'cert-manager',
  'external-dns': 'external-dns',
};

/** User Guide, "Pod Identity Support Reference". */
const FIRST_VERSIONS: Readonly<Record<string, string>> = {
  'vpc-cni': 'v1.15.5-eksbuild.1',
  'aws-ebs-csi-driver': 'v1.26.0-eksbuild.1',
  'aws-efs-csi-driver': 'v2.0.5-eksbuild.1',
};

export function namespaceOf(addonName: string): string {
  return NAMESPACES[addonName] ?? 'kube-system';
}

export function ownedAssociations(cluster: Cluster, { addonArn }: Subject): Association[] {
  return [...cluster.associations.values()].filter(({ ownerArn }) => ownerArn === addonArn);
}

/** User Guide, "IAM roles for Amazon EKS add-ons": an add-on cannot take over an association that exists. */
export async function checkAssociations(eks: Eks, cluster: Cluster, addon: Subject, wanted: Wanted): Promise<void> {
  const { addonName, addonVersion, addonArn } = addon;
  const accounts = new Set(wanted.map(({ serviceAccount }) => serviceAccount || undefined));
  check(accounts.size === wanted.length && !accounts.has(undefined), 'Each association needs its own service account.');
  for (const association of wanted) {
    const first = FIRST_VERSIONS[addonName];
    check(
      !first || compareAddonVersions(addonVersion, first) >= 0,
      `${addonName} supports Pod Identity from ${first} on, and not in ${addonVersion}.`,
    );
    await checkPodRole(eks, cluster, association.roleArn);
    requireUnassociated(cluster, { ...association, namespace: namespaceOf(addonName) }, addonArn);
  }
}

export function replaceAssociations(cluster: Cluster, addon: Subject, wanted: Wanted): void {
  for (const { associationId } of ownedAssociations(cluster, addon)) cluster.associations.delete(associationId);
  for (const { serviceAccount, roleArn } of wanted) {
    addAssociation(cluster, { serviceAccount, roleArn, namespace: namespaceOf(addon.addonName) }, addon.addonArn);
  }
}
