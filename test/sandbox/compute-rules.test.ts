import { imageOfParameter } from '../../sandbox/aws/ami-releases';
import { allows, trusts } from '../../sandbox/aws/policies';
import { checkAutoModeChange, checkAutoModeRequest } from '../../sandbox/eks/auto-mode';
import { bootstrapProblem, readBootstrap } from '../../sandbox/eks/bootstrap';
import { checkProfile } from '../../sandbox/eks/fargate';
import { selects } from '../../sandbox/eks/fargate-pods';

const on = { enabled: true };
const auto = (compute: object) =>
  checkAutoModeRequest({
    computeConfig: { ...on, ...compute },
    storageConfig: { blockStorage: on },
    kubernetesNetworkConfig: { elasticLoadBalancing: on },
  });
const selector = { namespace: 'jobs' };

it.each<[RegExp, () => unknown]>([
  [/all enabled or all disabled/, () => checkAutoModeRequest({ computeConfig: on })],
  [/go only together/, () => auto({ nodePools: ['system'] })],
  [/go only together/, () => auto({ nodeRoleArn: 'role' })],
  [/not a built-in node pool/, () => auto({ nodePools: ['gpu'], nodeRoleArn: 'role' })],
  [/No changes needed/, () => checkAutoModeChange(undefined, { enabled: false })],
  [/reserved prefix/, () => checkProfile('eks-jobs', [selector])],
  [/1 to 5 selectors/, () => checkProfile('jobs', Array(6).fill(selector))],
  [/needs a namespace/, () => checkProfile('jobs', [{ labels: { a: 'b' } }])],
])('refuses with %s', (message, call) => {
  expect(call).toThrow(message);
});

it("matches Fargate's wildcards and nothing more", () => {
  const namespaces = ['prod', 'prod-a', 'prod-ab', 'preprod'];
  const selected = (namespace: string) => namespaces.filter((name) => selects({ namespace }, name));
  expect([selected('prod*'), selected('prod-?'), selected('pro.')]).toEqual([namespaces.slice(0, 3), ['prod-a'], []]);
  expect(selects({ ...selector, labels: { a: '1', b: '*' } }, 'jobs', { a: '1' })).toBe(false);
});

it('reads actions and the conditions of a trust policy', () => {
  const policy = {
    Statement: {
      Effect: 'Allow',
      Action: 'STS:AssumeRole*',
      Principal: { Federated: 'issuer' },
      Condition: { StringEquals: { aud: 'sts' }, StringLike: { sub: 'kube-system:*' } },
    },
  };
  const lets = (id: string, sub: string, aud: string) =>
    trusts(policy, { type: 'Federated', id, keys: { sub, aud } }, ['sts:AssumeRoleWithWebIdentity']);
  expect(lets('issuer', 'kube-system:aws-node', 'sts')).toBe(true);
  expect(lets('other', 'kube-system:aws-node', 'sts')).toBe(false);
  expect(lets('issuer', 'default:aws-node', 'sts')).toBe(false);
  expect(lets('issuer', 'kube-system:aws-node', 'other')).toBe(false);
  expect(allows([policy], 'sts:TagSession')).toBe(false);
});

it("knows an image by its release, under that image's own name only", () => {
  const image = (path: string) => imageOfParameter(`/aws/service/eks/optimized-ami/${path}/image_id`, 0);
  const nvidia = '1.34/amazon-linux-2023/arm64/nvidia/amazon-eks-node-al2023';
  expect(image(`${nvidia}-arm64-nvidia-1.34-v20260105`)).toMatchObject({ architecture: 'arm64' });
  expect(image(`${nvidia}-x86_64-standard-1.34-v20260105`)).toBeUndefined();
  expect(image('1.30/amazon-linux-2-gpu/amazon-eks-gpu-node-1.30-v20250101')).toMatchObject({
    kubernetesVersion: '1.30',
  });
});

describe('user data', () => {
  const read = (type: string, text: string) => readBootstrap({ toml: null, parts: [{ type, text }] });
  const cluster = { name: 'demo', description: { endpoint: 'https://a', certificateAuthority: { data: 'Y2E=' } } };
  const problem = (bootstrap) => bootstrapProblem(cluster as never, bootstrap);
  const flags = ['--node-labels=a=b,c/d=e', '--register-with-taints=gpu:NoSchedule'];
  const scheduling = { labels: { a: 'b', 'c/d': 'e' }, taints: [{ key: 'gpu', effect: 'NoSchedule' }] };
  const whole = { name: 'demo', apiServerEndpoint: 'https://a', certificateAuthority: 'Y2E=', cidr: '10.100.0.0/16' };
  const nodeConfig = (changes = {}) => {
    const spec = { cluster: { ...whole, ...changes }, kubelet: { flags } };
    return read('application/node.eks.aws', `---\nkind: NodeConfig\nspec: ${JSON.stringify(spec)}`);
  };

  it.each([
    ['a NodeConfig', nodeConfig()],
    ['bootstrap.sh', read('', `/etc/eks/bootstrap.sh 'demo' \\\n --kubelet-extra-args '${flags.join(' ')}'`)],
  ])('joins by %s', (_, bootstrap) => {
    expect(bootstrap).toMatchObject(scheduling);
    expect(problem(bootstrap)).toBeUndefined();
  });

  it.each([
    [/does not name the cluster/, read('', '#!/bin/sh\n# /etc/eks/bootstrap.sh demo')],
    [/lacks cidr/, nodeConfig({ cidr: undefined })],
    [/another endpoint/, nodeConfig({ apiServerEndpoint: 'https://b' })],
  ])('keeps a node out that %s', (message, bootstrap) => {
    expect(problem(bootstrap)).toMatch(message);
  });
});
