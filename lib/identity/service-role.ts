import { IamRole } from '@cdktf/provider-aws/lib/iam-role';
import { IamRolePolicyAttachment } from '@cdktf/provider-aws/lib/iam-role-policy-attachment';
import { Construct } from 'constructs';
import type { Tags } from '../model/tags';
import { fitted } from '../model/names';
import { declare } from '../terraform/addresses';
import { textMap } from '../terraform/text';

/** IAM allows 64 characters, of which the provider takes 26 for a unique ending. */
const NAME_PREFIX_LENGTH = 38;

export interface ServiceRoleProps {
  /** What the role's name starts with. Roles are global, so a unique ending lets regions share a cluster name. */
  readonly label: string;
  readonly service: string;
  readonly actions: readonly string[];
  readonly partition: string;
  readonly managedPolicies: readonly string[];
  readonly tags: Tags;
}

/** A role that an AWS service assumes. Its id is its Terraform name. */
export class ServiceRole extends Construct {
  readonly role: IamRole;
  readonly attachments: IamRolePolicyAttachment[];

  constructor(scope: Construct, id: string, props: ServiceRoleProps) {
    super(scope, id);
    this.role = declare(this, IamRole, id, {
      namePrefix: `${fitted(props.label, NAME_PREFIX_LENGTH - 1)}-`,
      assumeRolePolicy: JSON.stringify({
        Version: '2012-10-17',
        Statement: [{ Effect: 'Allow', Principal: { Service: props.service }, Action: props.actions }],
      }),
      tags: textMap(props.tags),
    });
    this.attachments = props.managedPolicies.map((policy) =>
      declare(this, IamRolePolicyAttachment, `${id}_${policy}`, {
        role: this.role.name,
        policyArn: `arn:${props.partition}:iam::aws:policy/${policy}`,
      }),
    );
  }
}
