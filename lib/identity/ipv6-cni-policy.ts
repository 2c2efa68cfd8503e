import type { IamRole } from '@cdktf/provider-aws/lib/iam-role';
import { IamRolePolicy } from '@cdktf/provider-aws/lib/iam-role-policy';
import type { Construct } from 'constructs';
import { declare } from '../terraform/addresses';

const DESCRIBED = ['Instances', 'InstanceTypes', 'NetworkInterfaces', 'SecurityGroups', 'Subnets', 'Tags'];

/** AWS has no managed policy for the VPC CNI on IPv6. These are the actions that the CNI's documentation lists. */
export function addIpv6CniPolicy(scope: Construct, id: string, role: IamRole, partition: string): IamRolePolicy {
  const Statement = [
    {
      Effect: 'Allow',
      Action: ['ec2:AssignIpv6Addresses', ...DESCRIBED.map((noun) => `ec2:Describe${noun}`)],
      Resource: '*',
    },
    { Effect: 'Allow', Action: 'ec2:CreateTags', Resource: `arn:${partition}:ec2:*:*:network-interface/*` },
  ];
  return declare(scope, IamRolePolicy, id, {
    name: 'vpc-cni-ipv6',
    role: role.name,
    policy: JSON.stringify({ Version: '2012-10-17', Statement }),
  });
}
