import { EksAddon } from '@cdktf/provider-aws/lib/eks-addon';
import type { ITerraformDependable } from 'cdktf';
import type { Construct } from 'constructs';
import type { AddonModel } from '../model/addons';
import type { Tags } from '../model/tags';
import { declare, nameIn } from '../terraform/addresses';
import { encode } from '../terraform/encode';
import { textMap } from '../terraform/text';

interface Placement {
  readonly clusterName: string;
  readonly tags: Tags;
  readonly dependsOn: ITerraformDependable[];
}

export function addAddon(scope: Construct, addon: AddonModel, { clusterName, tags, dependsOn }: Placement): EksAddon {
  return declare(scope, EksAddon, nameIn(scope, addon.name), {
    clusterName,
    addonName: addon.name,
    addonVersion: addon.version,
    // Always sent, even as {}: the provider would keep values that were merely removed.
    configurationValues: encode(addon.configuration),
    // The cluster starts without core components, so any copy is the kit's own. Others may be someone else's.
    resolveConflictsOnCreate: addon.core ? 'OVERWRITE' : 'NONE',
    resolveConflictsOnUpdate: 'OVERWRITE',
    preserve: addon.core,
    tags: textMap(tags),
    dependsOn,
  });
}
