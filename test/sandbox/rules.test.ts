import { CORE_ADDON_VERSIONS, CORE_ADDONS } from '../../lib/versions/addons';
import { checkAssociation, checkKubernetesIdentity, checkPrincipal } from '../../sandbox/eks/access-rules';
import { isOffered, parseConfiguration } from '../../sandbox/eks/addon-rules';
import {
  checkAuthenticationChange,
  checkDualStack,
  checkEndpointAccess,
  chooseServiceCidr,
} from '../../sandbox/eks/cluster-rules';
import * as groups from '../../sandbox/eks/node-group-rules';
import { type Context, page } from '../../sandbox/eks/operation';
import { checkTags } from '../../sandbox/eks/tags';

const ACCOUNT = '111122223333';
const ROLE = `arn:aws:iam::${ACCOUNT}:role`;
const VIEW = 'arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy';
const userData = (text: string) => ({ UserData: Buffer.from(text).toString('base64') });
const publicFrom = (cidr: string) => checkEndpointAccess({ endpointPublicAccess: true, publicAccessCidrs: [cidr] });

it.each<[RegExp, () => unknown]>([
  [/overlaps the VPC/, () => chooseServiceCidr('10.0.8.0/24', ['10.0.0.0/16'])],
  [/private block/, () => chooseServiceCidr('100.64.0.0/16', [])],
  [/not allowed in publicAccessCidrs/, () => publicFrom('203.0.113.7/32')],
  [/IPv6 block/, () => publicFrom('2001:db8::/32')],
  [/needs an IPv4 and an IPv6 block/, () => checkDualStack([{ CidrBlock: '10.0.0.0/24' }], 'ipv6')],
  [/must assign IPv6/, () => checkDualStack([{ CidrBlock: '10.0.0.0/24', Ipv6CidrBlockAssociationSet: [{}] }], 'ipv6')],
  [/not valid for Kubernetes 1.34/, () => groups.checkRelease('AL2023_x86_64_STANDARD', '1.34', '1.33.0-20000101')],
  [/eniConfig.subnets.a.id/, () => parseConfiguration('vpc-cni', 'eniConfig: { subnets: { a: {} } }')],
  [/both be off/, () => checkEndpointAccess({})],
  [/from API to CONFIG_MAP/, () => checkAuthenticationChange('API', 'CONFIG_MAP')],
  [/reserved prefix aws:/, () => checkTags({ 'aws:team': 'a' })],
  [/Minimum capacity 3/, () => groups.checkScaling({ minSize: 3, desiredSize: 2, maxSize: 4 })],
  [/1 to 63 characters/, () => groups.checkLabelsAndTaints({ tier: '' })],
  [/ends with Kubernetes 1.32/, () => groups.checkAmiType('AL2_x86_64', '1.33')],
  [/MIME/, () => groups.checkTemplate(userData('#!/bin/sh'), 'AL2023_x86_64_STANDARD')],
  [/not a session/, () => checkPrincipal(`arn:aws:sts::${ACCOUNT}:assumed-role/a/b`, 'STANDARD', ACCOUNT)],
  [/service-linked/, () => checkPrincipal(`${ROLE}/aws-service-role/eks.amazonaws.com/a`, 'STANDARD', ACCOUNT)],
  [/cluster's account/, () => checkPrincipal(`${ROLE}/node`, 'EC2_LINUX', '444455556666')],
  [/cannot start with system:/, () => checkKubernetesIdentity('STANDARD', { kubernetesGroups: ['system:masters'] })],
  [/needs a colon/, () => checkKubernetesIdentity('STANDARD', { username: 'dev-{{SessionName}}' })],
  [/not an access policy/, () => checkAssociation('aws-cn', VIEW, { type: 'cluster' })],
  [/Namespaces go with/, () => checkAssociation('aws', VIEW, { type: 'namespace' })],
  [/Unrecognized key: "replicas"/, () => parseConfiguration('coredns', 'replicas: 3')],
  [/enableNetworkPolicy/, () => parseConfiguration('vpc-cni', '{"enableNetworkPolicy":true}')],
  [/neither JSON nor YAML/, () => parseConfiguration('metrics-server', '{')],
])('refuses with %s', (message, call) => {
  expect(call).toThrow(message);
});

it.each<[string, () => unknown]>([
  ['the whole internet', () => publicFrom('0.0.0.0/0')],
  ['TOML for Bottlerocket', () => groups.checkTemplate(userData('[settings]'), 'BOTTLEROCKET_x86_64')],
  ['a role of another account', () => checkPrincipal(`${ROLE}/team/admin`, 'STANDARD', '444455556666')],
  ['a session in a user name', () => checkKubernetesIdentity('STANDARD', { username: 'dev:{{SessionName}}' })],
  ['empty values', () => parseConfiguration('kube-proxy', '{}')],
])('accepts %s', (_, call) => {
  expect(call).not.toThrow();
});

it('picks a service range that the VPC leaves free', () => {
  expect(chooseServiceCidr(undefined, ['10.0.0.0/16'])).toBe('172.20.0.0/16');
  expect(chooseServiceCidr(undefined, ['172.31.0.0/16'])).toBe('10.100.0.0/16');
});

it("offers each version's own add-ons, and none from a later series", () => {
  for (const [version, addons] of Object.entries(CORE_ADDON_VERSIONS)) {
    expect(CORE_ADDONS.filter((name) => !isOffered(name, addons[name], version))).toEqual([]);
  }
  expect(CORE_ADDONS.filter((name) => isOffered(name, CORE_ADDON_VERSIONS['1.37'][name], '1.30'))).toEqual([]);
  expect(isOffered('kube-proxy', CORE_ADDON_VERSIONS['1.32']['kube-proxy'], '1.36')).toBe(false);
});

it('pages lists', () => {
  const upTo = (pageSize: number) => ({ eks: { pageSize } }) as Context;
  expect(page(upTo(1), 'names', 'abc', { maxResults: 2 })).toEqual({ names: ['a'], nextToken: '1' });
  expect(page(upTo(100), 'names', 'abc', { maxResults: 2 })).toEqual({ names: ['a', 'b'], nextToken: '2' });
  expect(page(upTo(100), 'names', 'abc', { maxResults: 2, nextToken: '2' })).toEqual({ names: ['c'] });
});
