import type { TerraformResource } from 'cdktf';
import type { Construct } from 'constructs';
import { local, remember, rule } from '../terraform/blocks';
import { expression } from '../terraform/text';

/** Fails the plan once `value` differs from what was first deployed. The message may show that as `self.input`. */
export function keepUnchanged(scope: Construct, name: string, value: string, message: string): TerraformResource {
  const declared = local(scope, name, value);
  const postcondition = [rule(`self.input == ${declared}`, message)];
  return remember(scope, name, { input: expression(declared), lifecycle: { postcondition } });
}
