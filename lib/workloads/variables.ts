import { TerraformStack, TerraformVariable } from 'cdktf';
import type { Construct } from 'constructs';
import { declare } from '../terraform/addresses';

/** Declares a sensitive variable once for a stack, and returns how expressions refer to it. */
export function sensitiveVariable(scope: Construct, name: string): string {
  const stack = TerraformStack.of(scope);
  if (!stack.node.tryFindChild(`${TerraformVariable.name}.${name}`)) {
    declare(stack, TerraformVariable, name, { type: 'string', sensitive: true, nullable: false });
  }
  return `var.${name}`;
}
