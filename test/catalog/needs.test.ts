import { errorsOf, refuses, warningsOf } from '../support/config';

const ZONES = { hostedZoneIds: ['Z0123456789ABCDEFGHIJ'] };
const FARGATE = { nodeGroups: undefined, fargateProfiles: { all: { selectors: [{ namespace: '*' }] } } };
const AUTO_MODE = { nodeGroups: undefined, autoMode: true };
const EXISTING = { nodeGroups: undefined, existing: true };
const DAEMON_SETS = ['aws-ebs-csi-driver', 'aws-efs-csi-driver', 'amazon-cloudwatch-observability'];
const BUILT_INTO_AUTO_MODE = [
  'karpenter',
  'cluster-autoscaler',
  'aws-load-balancer-controller',
  'aws-ebs-csi-driver',
  'nvidia-device-plugin',
];

const on = (name: string, line = {}, rest = {}) => ({ ...rest, catalog: { [name]: line } });
const group = (settings: object) => ({
  nodeGroups: { default: settings },
  addons: { coredns: { configuration: { tolerations: [{ operator: 'Exists' }] } } },
});
const tainted = (key: string, effect = 'NoSchedule') => group({ taints: [{ key, value: 'yes', effect }] });
const GPU = { instanceTypes: ['g6.xlarge'] };

refuses([
  [
    on('karpenter', {}, tainted('db')),
    /catalog\.karpenter: Karpenter has nowhere to run.*Fargate profile for kube-system/,
  ],
  [on('karpenter', { values: { nodeSelector: { role: 'system' } } }), /Karpenter has nowhere to run/],
  [
    on('karpenter', { values: { tolerations: [{ key: 'db', value: 'no' }] } }, tainted('db')),
    /Karpenter has nowhere to run/,
  ],
  [on('karpenter', {}, { version: '1.25' }), /karpenter 1\.14\.1 does not support Kubernetes 1\.25/],
  [on('karpenter', { version: '1.12.0' }), /version: karpenter 1\.12\.0 does not support Kubernetes 1\.36/],
  [on('karpenter', { version: '1.14.1' }, { version: '1.37' }), /does not support Kubernetes 1\.37/],
  [on('karpenter', { defaultNodePool: { amiAlias: 'al2023' } }), /amiAlias: .*is not an AMI alias/],
  [on('cert-manager', { version: 'v1.20.3' }), /cert-manager v1\.20\.3 does not support Kubernetes 1\.36/],
  [on('cert-manager', { version: 'v1.21.1' }, { version: '1.32' }), /does not support Kubernetes 1\.32/],
  [on('metrics-server', { version: '3.13.1' }, { version: '1.30' }), /does not support Kubernetes 1\.30/],
  [{ catalog: { karpenter: {}, 'cluster-autoscaler': {} } }, /cluster-autoscaler: .*would both add a node/],
  [on('cluster-autoscaler', {}, FARGATE), /no node group to scale/],
  [on('cluster-autoscaler', {}, { version: '1.26' }), /knows no Cluster Autoscaler for Kubernetes 1\.26.*image\.tag/],
  [on('external-dns'), /needs the zones that it may change.*hostedZoneIds/],
  [on('external-dns', { hostedZoneIds: ['example.com'] }), /is not a hosted zone id/],
  [on('external-secrets', { secrets: ['a b'] }), /is not the name or ARN of a secret/],
  [on('external-secrets', { kmsKeyArns: ['arn:aws:kms:us-east-1:111122223333:key/a'] }), /Add secrets or parameters/],
  [
    on('external-secrets', { secrets: ['arn:aws-cn:secretsmanager:cn-north-1:111122223333:secret:a'] }),
    /secrets: .*partition/,
  ],
  [on('argo-cd', ZONES), /argo-cd takes no hostedZoneIds/],
  [on('nvidia-device-plugin'), /no nodes with NVIDIA GPUs/],
  [on('nvidia-device-plugin', {}, group({ instanceTypes: ['g4ad.xlarge'] })), /no nodes with NVIDIA GPUs/],
  [on('nvidia-device-plugin', {}, FARGATE), /no nodes with NVIDIA GPUs/],
  [on('nvidia-device-plugin', {}, group({ ...GPU, amiFamily: 'bottlerocket' })), /has the plugin built in/],
  ...DAEMON_SETS.map((name) => [on(name, {}, FARGATE), new RegExp(`${name}: .*Fargate runs none`)]),
  ...BUILT_INTO_AUTO_MODE.map((name) => [
    on(name, {}, AUTO_MODE),
    new RegExp(`Auto Mode already provides what ${name}`),
  ]),
]);

test('Karpenter needs a node or a Fargate profile that is not its own', () => {
  const elsewhere = { nodeGroups: undefined, fargateProfiles: { jobs: { selectors: [{ namespace: 'jobs' }] } } };
  for (const compute of [elsewhere, group({ minSize: 0, maxSize: 2 })])
    expect(errorsOf(on('karpenter', {}, compute))).toContainEqual(
      expect.stringContaining('Karpenter has nowhere to run'),
    );
});

test.each<[string, object]>([
  ['Karpenter on Fargate', on('karpenter', {}, FARGATE)],
  ['Karpenter on a cluster made elsewhere', on('karpenter', {}, EXISTING)],
  ['Karpenter on a group kept for system pods', on('karpenter', {}, tainted('CriticalAddonsOnly'))],
  ['Karpenter on a group that only prefers other pods', on('karpenter', {}, tainted('db', 'PreferNoSchedule'))],
  [
    'Karpenter with a toleration and a selector of its own',
    on(
      'karpenter',
      {
        values: {
          tolerations: [{ key: 'db', value: 'yes' }],
          nodeSelector: { role: 'db', 'kubernetes.io/arch': 'amd64' },
        },
      },
      group({ labels: { role: 'db' }, taints: [{ key: 'db', value: 'yes', effect: 'NoSchedule' }] }),
    ),
  ],
  ['a move to Karpenter', { catalog: { karpenter: {}, 'cluster-autoscaler': { values: { replicaCount: 0 } } } }],
  ["GPUs on Karpenter's nodes", { catalog: { karpenter: {}, 'nvidia-device-plugin': {} } }],
  ["volumes on Karpenter's nodes", { ...FARGATE, catalog: { karpenter: {}, 'aws-ebs-csi-driver': {} } }],
  ['GPUs in a self-managed group', on('nvidia-device-plugin', {}, { selfManagedGroups: { gpu: GPU } })],
  [
    'EFS and CloudWatch in Auto Mode',
    { ...AUTO_MODE, catalog: { 'aws-efs-csi-driver': {}, 'amazon-cloudwatch-observability': {} } },
  ],
  ['a version newer than the kit', on('cert-manager', { version: 'v1.30.0' }, { version: '1.37' })],
])('accepts %s', (_, config) => {
  expect(errorsOf(config)).toEqual([]);
});

test.each<[RegExp, object]>([
  [/2 replicas needs a node of its own, and the groups start with 1/, on('karpenter', {}, group({ minSize: 1 }))],
  [/Tag the nodes' subnets karpenter\.sh\/discovery=demo/, on('karpenter', {}, EXISTING)],
  [/v1\.30\.0 is not made for Kubernetes 1\.36/, on('cluster-autoscaler', { values: { image: { tag: 'v1.30.0' } } })],
  [/hostedZoneIds: .*cannot reach Route 53/, on('external-dns', ZONES, { network: { nat: 'none' } })],
])('warns: %s', (message, config) => {
  expect(warningsOf(config)).toContainEqual(expect.stringMatching(message));
});
