import { formatProblem } from '../../lib/files/problems';
import { deploymentOf, errorsOf, load, refuses, stacksOf, warningsOf } from '../support/config';

const SMALLEST = 'clusters:\n  demo:\n    region: us-east-1\n    version: 1.36\n    nodeGroups:\n      default:\n';
const plus = (lines) => SMALLEST + lines.replace(/^/gm, '    ');

test('every mistake comes at once, with file, line, key path, cause and fix', () => {
  const config = plus(
    '  big: { minSize: 5, maxSize: 3 }\nnetwrok: {}\nprotect: maybe\nendpoint: { publicCidrs: [10.0.0.0/8] }',
  );
  expect(errorsOf(config)).toEqual([
    'eks.yaml:7: clusters.demo.nodeGroups.big.minSize: 5 is above maxSize (3). Fix: Lower minSize or raise maxSize.',
    'eks.yaml:8: clusters.demo.netwrok: "netwrok" is not a known key. Fix: Did you mean "network"?',
    'eks.yaml:9: clusters.demo.protect: Expected true or false, but found "maybe". Fix: Give true or false.',
    expect.stringMatching(
      /^eks\.yaml:10: clusters\.demo\.endpoint\.publicCidrs\[0\]: 10\.0\.0\.0\/8 is a private range/,
    ),
  ]);
});

test('text needs no quotes, and numbers and booleans may have them', () => {
  const { cluster } = deploymentOf(
    plus(
      '  spot: { minSize: "3", capacityType: SPOT }\naws: { accountId: 012345678901 }\ntags: { rate: 1.10, on: no }\nprotect: "False"',
    ).replace('1.36', '1.30'),
  );
  expect(cluster).toMatchObject({
    version: '1.30',
    protect: false,
    identity: { accountId: '012345678901' },
    tags: { rate: '1.10', on: 'no' },
  });
  expect(cluster.nodeGroups[1]).toMatchObject({ minSize: 3, spot: true });
});

describe('layers', () => {
  const config = `
defaults:
  region: eu-west-1
  version: "1.36"
  tags: { a: defaults, b: defaults }
  nodeGroups:
    general: { instanceTypes: [m6i.large, m6a.large], minSize: 4 }
    extra:
  charts:
    app: { repository: "https://example.com", version: 1.0.0, values: { keep: 1, flag: true, gone: { x: 1 } } }
presets:
  base: { tags: { b: base, c: base } }
  production: { extends: [base], tags: { c: production } }
clusters:
  prod:
    extends: [production]
    tags:
    nodeGroups:
      general: { instanceTypes: [m7i.large] }
      extra: false
    charts:
      app: { values: { flag: false, gone: null } }
  other:
`;

  test('maps merge, lists replace, false removes an entry, and chart values stay as they are', () => {
    const [other, prod] = load(config).deployments;
    expect(prod.cluster.tags).toEqual({ a: 'defaults', b: 'base', c: 'production' });
    expect(prod.cluster.nodeGroups).toMatchObject([{ name: 'general', instanceTypes: ['m7i.large'], minSize: 4 }]);
    expect(prod.platform.charts[0].values).toEqual({ keep: 1, flag: false, gone: null });
    expect(other.cluster.nodeGroups.map(({ name }) => name)).toEqual(['extra', 'general']);
  });

  test('a mistake in the defaults is told once, where it was written', () => {
    expect(errorsOf(config.replace('eu-west-1', 'Ireland'))).toEqual([
      expect.stringMatching(/^eks\.yaml:3: defaults\.region: "Ireland" is not an AWS region/),
    ]);
  });

  test('anchors and merge keys work', () => {
    const { nodeGroups } = deploymentOf(
      plus('  a: &a { minSize: 3, diskSizeGiB: 70 }\n  b: { minSize: 1, <<: *a }'),
    ).cluster;
    expect(nodeGroups[1]).toMatchObject({ name: 'b', minSize: 1, volumes: [{ sizeGiB: 70 }] });
  });

  refuses([
    [
      config.replace('extends: [production]', 'extends: [prodution]'),
      /extends\[0\]: There is no preset "prodution". Fix: Did you mean "production"/,
    ],
    [
      config.replace('base: {', 'base: { extends: [production],'),
      /Presets extend each other: production, base, production/,
    ],
    [`presets:\n  unused: { regoin: x }\n${SMALLEST}`, /:2: presets.unused.regoin: .* Did you mean "region"/],
  ]);
});

describe('files as people save them', () => {
  const clean = plus('tags: { café: été }');
  const utf16 = Buffer.from(`\ufeff${clean}`, 'utf16le');
  test.each([
    ['a byte order mark', `\ufeff${clean}`],
    ['CRLF', clean.replaceAll('\n', '\r\n')],
    ['UTF-16LE', utf16],
    ['UTF-16BE', Buffer.from(utf16).swap16()],
    ['document markers', `---\n${clean}\n---\n`],
    [
      'JSON with tabs',
      JSON.stringify(
        {
          clusters: {
            demo: { region: 'us-east-1', version: '1.36', nodeGroups: { default: {} }, tags: { café: 'été' } },
          },
        },
        null,
        '\t',
      ),
    ],
  ])('%s', (_, saved) => {
    expect(stacksOf(saved)).toEqual(stacksOf(clean));
  });

  refuses([
    [Buffer.from(clean, 'latin1'), /eks.yaml:7: This line is not UTF-8 text. Fix: Save the file as UTF-8/],
    [SMALLEST.replace('    region', '\tregion'), /eks.yaml:3: This line is indented with a tab/],
    [SMALLEST.replace('1.36', '“1.36”'), /eks.yaml:4: clusters.demo.version: This value has typographic quotes/],
    [SMALLEST.replace('  demo', '\u00a0\u00a0demo'), /non-breaking spaces/],
    [plus('region: eu-west-1'), /eks.yaml:7: clusters.demo.region: This key is also on line 3/],
    [`${SMALLEST}---\nclusters: {}`, /eks.yaml:8: A second YAML document/],
    ['', /There are no clusters/],
  ]);
});

refuses([
  [SMALLEST.replace('    region: us-east-1\n', ''), /eks.yaml:2: clusters.demo.region: This key is required/],
  [SMALLEST.replace('nodeGroups', 'NodeGroups'), /Did you mean "nodeGroups"/],
  [plus('somethingElse: 1'), /"somethingElse" is not a known key. Fix: Remove it, or look/],
  [SMALLEST.replace('1.36', ''), /version: This key has no value/],
  [SMALLEST.replace('1.36', '1.36.2'), /"1.36.2" is not a Kubernetes minor version/],
  [SMALLEST.replace('demo', 'my cluster'), /"my cluster" is not a valid cluster name/],
  [plus('  a: { instanceTypes: m6i.large }'), /Expected a list, but found "m6i.large". Fix: Write a list as/],
  [plus('  a: true'), /nodeGroups.a: Expected a map or false/],
  [
    `${SMALLEST}  twin: { clusterName: demo, region: us-east-1, version: 1.36, nodeGroups: { a: } }`,
    /twin: This is the same cluster .* as eks.yaml:2/,
  ],
]);

describe('the lock', () => {
  const pins = {
    version: '1.36',
    addons: {
      coredns: 'v1.14.7-eksbuild.1',
      'eks-pod-identity-agent': 'v1.3.10-eksbuild.1',
      'vpc-cni': 'v1.23.2-eksbuild.1',
      'kube-proxy': 'v1.36.0-eksbuild.1',
    },
    nodeGroups: { default: { version: '1.36', amiType: 'AL2023_x86_64_STANDARD', releaseVersion: '1.36.0-20260101' } },
  };
  const lock = (changes = {}, formatVersion = 1) => ({
    'eks.lock.json': JSON.stringify({ formatVersion, clusters: { demo: { ...pins, ...changes } } }),
  });

  test('yields to eks.yaml, and beats the table', () => {
    const addons = { ...pins.addons, 'kube-proxy': undefined };
    const { resource } = stacksOf({ addons: { coredns: { version: 'v1.14.7-eksbuild.9' } } }, lock({ addons })).cluster;
    expect(Object.values(resource.aws_eks_addon).map((addon) => addon.addon_version)).toEqual([
      'v1.14.7-eksbuild.9',
      'v1.3.10-eksbuild.1',
      'v1.36.0-eksbuild.58',
      'v1.23.2-eksbuild.1',
    ]);
    expect(resource.aws_eks_node_group.eks_nodes_default.release_version).toBe('1.36.0-20260101');
  });

  test('is missed by a protected cluster', () => {
    expect(warningsOf({ protect: true })).toEqual([expect.stringMatching(/protected but not locked.*eks-kit lock/)]);
    expect(load({ protect: true }, lock()).warnings.map(formatProblem)).toEqual([]);
  });

  refuses([
    [
      { version: '1.37' },
      /version: eks.lock.json was made for 1.36, not 1.37. Fix: Run "eks-kit lock --update demo"/,
      lock(),
    ],
    [
      { nodeGroups: { default: { instanceTypes: ['m7g.large'] } } },
      /pins AL2023_x86_64_STANDARD for 1.36, but the group is AL2023_ARM_64/,
      lock(),
    ],
    [{}, /eks.lock.json:1: formatVersion: Format 2 is from a newer kit/, lock({}, 2)],
    [
      {},
      /eks.lock.json:1: clusters.demo.addons.coredns: "latest" is not an exact/,
      lock({ addons: { coredns: 'latest' } }),
    ],
  ]);
});

test('clusters that share a manifest file each get their own objects from it', () => {
  const cluster = (namespace) => ({
    region: 'us-east-1',
    version: '1.36',
    nodeGroups: { default: {} },
    manifests: { app: { path: 'app.yaml', namespace, substitute: { WHO: namespace } } },
  });
  const { deployments } = load(JSON.stringify({ clusters: { a: cluster('first'), b: cluster('second') } }), {
    'app.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: app }\ndata: { who: "${WHO}" }\n',
  });
  expect(deployments.map(({ platform }) => platform.manifests[0].objects[0].body)).toMatchObject([
    { metadata: { namespace: 'first' }, data: { who: 'first' } },
    { metadata: { namespace: 'second' }, data: { who: 'second' } },
  ]);
});
