import { AwsProvider } from '@cdktf/provider-aws/lib/provider';
import { LocalBackend, TerraformStack, TerraformVariable } from 'cdktf';
import { Cluster, ConfigError, ExistingCluster, HelmChart, Manifest, Platform } from 'cdktf-eks-kit';
import { addCluster, PlatformStack } from 'cdktf-eks-kit/stacks';
import { snapshot } from 'cdktf-eks-kit/testing';
import { Construct } from 'constructs';
import { addressesIn, BASE, stacksOf } from '../support/config';
import { configMap, crd, custom } from '../support/objects';

const inOwnStack = (define) =>
  snapshot((app) => {
    const stack = new TerraformStack(app, 'own');
    new LocalBackend(stack, { path: 'state' });
    new AwsProvider(stack, 'aws', { region: 'us-east-1' });
    define(stack);
  }).own;
const inPlatform = (define) => snapshot((app) => define(new PlatformStack(app, 'demo', BASE)))['demo-platform'];

test('TypeScript gives what eks.yaml gives', () => {
  const config = { ...BASE, tags: { a: 'b' }, manifests: { m: { objects: [configMap('a')] } } };
  const stacks = snapshot((app) => addCluster(app, 'demo', config));
  expect({ cluster: stacks['demo-cluster'], platform: stacks['demo-platform'] }).toEqual(stacksOf(config));
});

test('and gets the same checks', () => {
  const define = () =>
    inOwnStack(
      (stack) => new Cluster(stack, 'demo', { ...BASE, nodeGroups: { a: { minSize: 3, maxSize: 1 } }, tag: {} }),
    );
  expect(define).toThrow(ConfigError);
  expect(define).toThrow(
    /own\/demo: tag: .*\n.*Did you mean "tags"[^]*own\/demo: nodeGroups\.a\.minSize: 3 is above maxSize/,
  );
});

test('addresses do not depend on where a construct stands', () => {
  const direct = inOwnStack((stack) => new Cluster(stack, 'demo', BASE));
  expect(
    inOwnStack((stack) => new Cluster(new Construct(stack, 'Team'), 'Eks', { ...BASE, clusterName: 'demo' })),
  ).toEqual(direct);
});

test('two clusters in one stack need a prefix, and then share no address', () => {
  const two = (addressPrefix) =>
    inOwnStack((stack) => [new Cluster(stack, 'a', BASE), new Cluster(stack, 'b', { ...BASE, addressPrefix })]);
  expect(() => two(undefined)).toThrow(/its own addressPrefix/);
  expect(addressesIn(two('b'))).toHaveLength(
    2 * addressesIn(inOwnStack((stack) => new Cluster(stack, 'a', BASE))).length,
  );
});

test('ids and ARNs may be tokens', () => {
  const { resource } = inOwnStack((stack) => {
    const [text, list] = [
      new TerraformVariable(stack, 'text', {}).stringValue,
      new TerraformVariable(stack, 'list', {}).listValue,
    ];
    new Cluster(stack, 'demo', {
      ...BASE,
      network: { vpcId: text, subnetIds: list },
      clusterRoleArn: text,
      access: { a: { principalArn: text } },
    });
  });
  expect(resource.aws_eks_cluster.eks).toMatchObject({
    role_arn: '${var.text}',
    vpc_config: { subnet_ids: '${var.list}' },
  });
});

test('an override of a launch template rolls its group', () => {
  const { resource } = inOwnStack((stack) =>
    new Cluster(stack, 'demo', BASE).nodeGroups.default.launchTemplate.addOverride('key_name', 'ops'),
  );
  expect(resource.terraform_data.eks_nodes_default_template_version.triggers_replace[1]).toMatchObject({
    key_name: 'ops',
  });
});

test('an existing cluster gets only its declared add-ons, and overwrites only what it adopts', () => {
  const addons = { coredns: {}, 'kube-proxy': { adopt: 'managed' }, 'vpc-cni': { adopt: 'self-managed' } };
  const stack = inOwnStack(
    (scope) => new ExistingCluster(scope, 'old', { region: 'us-east-1', version: '1.36', addons }),
  );
  expect(Object.keys(stack.resource)).toEqual(['aws_eks_addon', 'terraform_data']);
  expect(Object.values(stack.resource.aws_eks_addon).map((addon) => addon.resolve_conflicts_on_create)).toEqual([
    'NONE',
    'NONE',
    'OVERWRITE',
  ]);
  expect(stack.resource.aws_eks_addon['eks_kube-proxy'].lifecycle.ignore_changes).toContain('service_account_role_arn');
  expect(stack.import).toEqual([{ to: 'aws_eks_addon.eks_kube-proxy', id: 'old:kube-proxy' }]);
});

describe('Manifest and HelmChart', () => {
  test("leave the caller's objects as they are, and give the same resources as props do", () => {
    const objects = [{ ...configMap('a'), status: {} }];
    const before = structuredClone(objects);
    const chart = { repository: 'https://example.com', version: '1.0.0' };
    const stack = inPlatform(
      (scope) => new Manifest(scope, 'm', { objects, namespace: 'shop', after: [new HelmChart(scope, 'c', chart)] }),
    );
    expect(objects).toEqual(before);
    expect(stack).toEqual(
      stacksOf({ charts: { c: chart }, manifests: { m: { objects, namespace: 'shop', after: ['charts.c'] } } })
        .platform,
    );
  });

  test('let their resources be overridden', () => {
    const { resource } = inOwnStack((stack) => {
      new Platform(stack, 'demo', { region: 'us-east-1', version: '1.36' });
      new Manifest(stack, 'm', { objects: [configMap('a')] }).resources
        .get('ConfigMap a')
        .addOverride('force_new', true);
    });
    expect(Object.values(resource.kubectl_manifest)).toMatchObject([{ force_new: true }]);
  });

  const token = (stack) => new TerraformVariable(stack, 'v', {}).stringValue;
  const gadget = { objects: [custom('Gadget', 'g')], namespace: 'shop' };
  test.each([
    [
      (stack) => new Manifest(stack, 'm', { objects: [configMap(token(stack))] }),
      /objects\[0\]\.metadata\.name: .*cannot be a token/,
    ],
    [
      (stack) => new Manifest(stack, 'm', { objects: [custom('Widget', 'w', { at: new Date() })] }),
      /spec\.at: This is not plain data/,
    ],
    [
      (stack) => ['a', 'b'].map((id) => new Manifest(stack, id, { objects: [configMap('x')] })),
      /b: objects\[0\]: ConfigMap x is also declared at demo-platform\/a/,
    ],
    [(stack) => new Manifest(stack, 'm', { objects: [], after: ['charts.none'] }), /no entry "charts\.none"/],
    [
      (stack) => [
        new Manifest(stack, 'a', gadget),
        new Manifest(stack, 'b', { objects: [crd('Gadget', { scope: 'Cluster' })] }),
      ],
      /list the kind in clusterScoped/,
    ],
  ])('refuse: %#', (define, message) => {
    expect(() => inPlatform(define)).toThrow(message);
  });

  test('need a Platform', () => {
    expect(() => inOwnStack((stack) => new Manifest(stack, 'm', { objects: [] }))).toThrow(/no Platform yet/);
  });
});
