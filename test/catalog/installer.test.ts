import { snapshot } from '../../lib/testing';
import { addCluster } from '../../stacks';
import { chartFiles } from '../support/catalog';
import { addressesIn, BASE, deploymentOf, refuses, stacksOf } from '../support/config';
import { graphOf } from '../support/graph';
import { configMap } from '../support/objects';

const LBC = 'aws-load-balancer-controller';
const releasesOf = ({ platform }) => Object.values(platform.resource.helm_release ?? {});

const onFargate = (selector) => ({
  nodeGroups: {},
  fargateProfiles: { system: { selectors: [{ namespace: 'kube-system', ...selector }] } },
});

refuses([
  [{ ...onFargate({ labels: { 'k8s-app': 'kube-dns' } }), catalog: { [LBC]: {} } }, /has nowhere to run/],
  [{ ...onFargate({}), catalog: { karpenter: { install: false }, 'argo-cd': {} } }, /argo-cd has nowhere to run/],
  [{ ...onFargate({}), catalog: { karpenter: { defaultNodePool: false }, 'argo-cd': {} } }, /before your node pools/],
  [{ catalog: { 'aws-ebs-csi-driver': { after: [] } } }, /takes no after/],
  [{ catalog: { karpentr: {} } }, /Did you mean "karpenter"/],
  [{ catalog: { 'argo-cd': { version: 'latest' } } }, /version: "latest" is not an exact chart version/],
  [{ catalog: { 'argo-cd': { hostedZoneIds: ['Z1'] } } }, /argo-cd takes no hostedZoneIds/],
  [{ catalog: { 'argo-cd': { method: 'irsa' } } }, /argo-cd has no role/],
  [{ catalog: { 'argo-cd': { after: ['charts.none'] } } }, /There is no entry "charts.none"/],
  [{ catalog: { 'aws-ebs-csi-driver': { repository: 'oci://a.example.com' } } }, /as it is a managed add-on/],
  [{ catalog: { 'aws-ebs-csi-driver': { version: '2.64.0' } } }, /not an exact add-on version/],
  [{ catalog: { 'aws-ebs-csi-driver': {} }, addons: { 'aws-ebs-csi-driver': {} } }, /is in addons too/],
  [{ catalog: { own: { entry: 'missing.cjs' } } }, /entry: This module cannot be loaded/],
  [{ catalog: { own: { entry: 'own.cjs' } } }, /exports no entry/, { 'own.cjs': 'module.exports = 1;' }],
]);

test('values are laid over those of the entry, and version and repository replace its own', () => {
  const line = {
    version: '3.4.0',
    repository: 'oci://mirror.example.com/charts',
    values: { serviceAccount: { labels: { a: 'b' } } },
  };
  const [release] = releasesOf(stacksOf({ catalog: { [LBC]: line } }));
  expect(release).toMatchObject({ chart: LBC, version: line.version, repository: line.repository });
  expect(release.values[0]).toMatch(new RegExp(`"serviceAccount":{[^]*"labels":{"a":"b"},"name":"${LBC}"`));
});

test('install: false keeps the whole AWS half and installs nothing', () => {
  const [installed, half] = [{}, { install: false }].map((line) => stacksOf({ catalog: { karpenter: line } }));
  expect(half.cluster).toEqual(installed.cluster);
  expect(addressesIn(half.platform)).toEqual(addressesIn(stacksOf({}).platform));

  const { resource } = stacksOf({ catalog: { 'aws-ebs-csi-driver': { install: false } } }).cluster;
  expect(Object.keys(resource.aws_eks_addon)).not.toContain('eks_aws-ebs-csi-driver');
  expect(Object.values(resource.aws_eks_pod_identity_association)).toMatchObject([
    { service_account: 'ebs-csi-controller-sa' },
  ]);
});

test('a cluster without NAT gets the endpoints of its entries', () => {
  const { created } = deploymentOf({ network: { nat: 'none' }, catalog: { karpenter: {}, [LBC]: {} } }).cluster.network
    .endpoints;
  expect(created).toEqual(expect.arrayContaining(['eks', 'elasticloadbalancing', 'sqs', 'ssm']));
});

test("entries go by stage, and before all of the user's but those that they wait for", () => {
  const graph = graphOf(
    stacksOf(
      {
        catalog: { karpenter: {}, [LBC]: {}, 'argo-cd': { after: ['manifests.early'] }, 'aws-ebs-csi-driver': {} },
        manifests: { early: { objects: [configMap('early')] }, late: { objects: [configMap('late')] } },
        charts: { app: { path: 'charts/app' } },
      },
      chartFiles('app'),
    ).platform,
  );
  const inOrder = [
    'release_kube-system_karpenter-crd',
    'release_kube-system_karpenter',
    'nodepool_default',
    `release_kube-system_${LBC}`,
    'release_argocd_argo-cd',
    'configmap_late',
  ];
  expect(inOrder.slice(1).filter((later, index) => !graph.waitsFor(later, inOrder[index]))).toEqual([]);
  expect(graph.waitsFor('release_default_app', 'storageclass_gp3')).toBe(true);
  expect(graph.waitsFor('release_argocd_argo-cd', 'configmap_early')).toBe(true);
  expect(graph.waitsFor('configmap_early', `release_kube-system_${LBC}`)).toBe(true);
  expect(graph.hasCycle()).toBe(false);
});

test('two entries that each wait for a manifest make no cycle', () => {
  const catalog = { 'argo-cd': { after: ['manifests.a'] }, 'metrics-server': { after: ['manifests.b'] } };
  const manifests = { a: { objects: [configMap('a')] }, b: { objects: [configMap('b')] } };
  expect(graphOf(stacksOf({ catalog, manifests }).platform).hasCycle()).toBe(false);
});

test('a record of your own works like one of the kit', () => {
  const entry = {
    chart: { repository: 'https://charts.example.com', version: '1.2.3' },
    namespace: 'backup',
    permissions: () => ({ managedPolicies: ['AmazonS3ReadOnlyAccess'] }),
    values: ({ serviceAccount, region }) => ({ serviceAccount, region }),
  };
  const stacks = snapshot((app) => addCluster(app, 'demo', { ...BASE, catalog: { backup: { entry } } }));
  expect(releasesOf({ platform: stacks['demo-platform'] })).toMatchObject([
    { name: 'backup', version: '1.2.3', values: [expect.stringContaining('"region":"us-east-1"')] },
  ]);
  expect(Object.values(stacks['demo-cluster'].resource.aws_eks_pod_identity_association)).toMatchObject([
    { namespace: 'backup', service_account: 'backup' },
  ]);
});
