import { IamPolicy } from '@cdktf/provider-aws/lib/iam-policy';
import { AwsProvider } from '@cdktf/provider-aws/lib/provider';
import { TerraformStack } from 'cdktf';
import { Cluster, Manifest, Platform } from '../../lib';
import { snapshot } from '../../lib/testing';
import { addCluster } from '../../stacks';
import { addressesIn, BASE, deploymentOf, refuses, stacksOf, warningsOf } from '../support/config';
import { graphOf } from '../support/graph';
import { namespace, workload } from '../support/objects';

const ROLE = 'arn:aws:iam::111122223333:role/web';
const READ = { managedPolicies: ['AmazonS3ReadOnlyAccess'] };
const web = (settings) => ({ serviceAccounts: { web: { namespace: 'shop', ...settings } } });
const statement = (settings) => web({ statements: [{ Action: 's3:GetObject', Resource: '*', ...settings }] });
const fargate = (selector) => ({ fargateProfiles: { pods: { selectors: [selector] } } });
const methodsOf = (config) =>
  Object.fromEntries(
    deploymentOf(config).cluster.workloadIdentity.roles.map((role) => [role.serviceAccount, role.method]),
  );
const needsOf = (config) => {
  const { addons, workloadIdentity, network } = deploymentOf(config).cluster;
  return {
    agent: addons.some(({ name }) => name === 'eks-pod-identity-agent'),
    oidc: workloadIdentity.oidcProvider,
    endpoints: network.endpoints.needed.filter((name) => /sts|eks-auth/.test(name)),
  };
};

refuses([
  [web({ ...READ, roleArn: ROLE }), /managedPolicies: The kit does not change an existing role/],
  [web({ managedPolicies: ['S3 read only'] }), /not the name of an AWS managed policy/],
  [web({ managedPolicies: ['arn:aws-cn:iam::111122223333:policy/a'] }), /not in the partition/],
  [web({ statements: [{ Action: 's3:GetObject' }] }), /statements\[0\]: This statement has no Resource/],
  [statement({ NotAction: 's3:PutObject' }), /Action or NotAction, not both/],
  [statement({ Action: 'GetObject' }), /not an IAM action/],
  [statement({ Principal: '*' }), /"Principal" is not a known key/],
  [statement({ Resource: 'arn:aws:s3:::日本' }), /does not accept "日"/],
  [statement({ Resource: Array.from({ length: 500 }, (_, n) => `arn:aws:s3:::bucket-${n}`) }), /IAM allows 10240/],
  [web({ ...READ, create: false, labels: { a: 'b' } }), /does not create this object/],
  [{ serviceAccounts: { My_App: READ } }, /not a valid service account name/],
  [
    { serviceAccounts: { cni: { ...READ, name: 'aws-node', namespace: 'kube-system' } } },
    /kube-system\/aws-node has a role already/,
  ],
  [
    { ...web({ ...READ, method: 'pod-identity' }), ...fargate({ namespace: 'sh*' }) },
    /run on Fargate, which has no Pod Identity/,
  ],
  [{ ...web({ ...READ, method: 'pod-identity' }), version: '1.23' }, /Pod Identity needs Kubernetes 1.24/],
  [{ addons: { 'eks-pod-identity-agent': false } }, /aws-node gets its role by Pod Identity/],
  [
    { existing: true, nodeGroups: {}, addons: { 'vpc-cni': { adopt: 'managed', method: 'irsa' } } },
    /would keep running after a destroy/,
  ],
  [{ addons: { coredns: READ } }, /knows no service account of coredns/],
  [{ workloadIdentity: { method: 'irsa', createOidcProvider: false } }, /nobody else can register the issuer/],
]);

test('a role without rights is pointed out', () => {
  expect(warningsOf(web({}))).toEqual([expect.stringMatching(/web: This role has no rights/)]);
});

test('IRSA is used where Pod Identity cannot work, or is asked for', () => {
  expect(methodsOf(web(READ))).toEqual({ 'aws-node': 'pod-identity', web: 'pod-identity' });
  expect(methodsOf({ ...web(READ), ...fargate({ namespace: 'shop', labels: { a: 'b' } }) }).web).toBe('irsa');
  expect(methodsOf({ ...web(READ), ...fargate({ namespace: 'kube-system' }) })).toEqual({
    'aws-node': 'pod-identity',
    web: 'pod-identity',
  });
  const some = { ...web(READ), ...fargate({ namespace: 'shop', labels: { a: 'b' } }) };
  expect(methodsOf({ ...some, workloadIdentity: { method: 'pod-identity' } }).web).toBe('pod-identity');
  expect(methodsOf({ ...web(READ), workloadIdentity: { method: 'irsa' } })).toEqual({
    'aws-node': 'irsa',
    web: 'irsa',
  });
  expect(
    methodsOf({ addons: { 'aws-ebs-csi-driver': { version: 'v1.25.0-eksbuild.1' } } })['ebs-csi-controller-sa'],
  ).toBe('irsa');
});

test('the agent, the OIDC provider and their endpoints appear when needed', () => {
  expect(needsOf({})).toEqual({ agent: true, endpoints: ['eks-auth'] });
  expect(needsOf({ workloadIdentity: { method: 'irsa' } })).toEqual({
    agent: false,
    oidc: 'created',
    endpoints: ['sts'],
  });
  expect(needsOf(web({ ...READ, method: 'irsa' }))).toEqual({
    agent: true,
    oidc: 'created',
    endpoints: ['eks-auth', 'sts'],
  });
  expect(needsOf({ ...web(READ), nodeGroups: {}, autoMode: true })).toMatchObject({ agent: false, oidc: undefined });
});

test('an add-on that is taken over keeps the role that it has', () => {
  const addons = { 'vpc-cni': { adopt: 'managed' } };
  const { resource } = stacksOf({ existing: true, nodeGroups: {}, addons }).cluster;
  expect(resource.aws_iam_role).toBeUndefined();
  expect(resource.aws_eks_addon['eks_vpc-cni'].lifecycle.ignore_changes).toContain('pod_identity_association');
});

test("a role's name fits IAM, and differs between regions and between long names", () => {
  const clusterName = 'c'.repeat(100);
  const names = ['us-east-1', 'eu-west-1'].flatMap((region) =>
    deploymentOf({ ...web(READ), clusterName, region }).cluster.workloadIdentity.roles.map(({ name }) => name),
  );
  expect(new Set(names).size).toBe(4);
  expect(Math.max(...names.map(({ length }) => length))).toBe(64);
});

test('a policy keeps its address by name or by ARN, and a token wherever it stands in the list', () => {
  const byArn = web({ managedPolicies: ['arn:aws:iam::aws:policy/AmazonS3ReadOnlyAccess'] });
  expect(stacksOf(byArn)).toEqual(stacksOf(web(READ)));
  const attachments = (names) =>
    snapshot((app) => {
      const stack = new TerraformStack(app, 'own');
      new AwsProvider(stack, 'aws');
      const managedPolicies = names.map((name) => new IamPolicy(stack, name, { policy: '{}' }).arn);
      new Cluster(stack, 'demo', { ...BASE, ...web({ managedPolicies }) });
    }).own.resource.aws_iam_role_policy_attachment;
  expect(attachments(['a', 'b'])).toMatchObject(attachments(['b']));
});

test('workloads wait for service accounts, whose namespace yields to one that is declared', () => {
  const manifests = { app: { objects: [workload('Deployment', 'app', 'app:1')] } };
  const implied = stacksOf({ ...web(READ), manifests }).platform;
  expect(graphOf(implied).waitsFor('deployment_app', 'serviceaccount_shop_web')).toBe(true);
  const declared = snapshot((app) => {
    const { platformStack } = addCluster(app, 'demo', { ...BASE, ...web(READ), manifests });
    new Manifest(platformStack, 'shop', {
      objects: [{ ...namespace('shop'), metadata: { name: 'shop', labels: { own: 'yes' } } }],
    });
  })['demo-platform'];
  expect(addressesIn(declared)).toEqual(addressesIn(implied));
  expect(JSON.stringify(declared)).toContain('\\"own\\":\\"yes\\"');
});

test("a Platform in the user's own stack installs its Cluster's half", () => {
  const stacks = snapshot((app) => {
    const [first, second] = ['first', 'second'].map((id) => new TerraformStack(app, id));
    for (const stack of [first, second]) new AwsProvider(stack, 'aws');
    const cluster = new Cluster(first, 'demo', { ...BASE, ...web(READ), catalog: { 'metrics-server': {} } });
    new Platform(second, 'demo', { region: BASE.region, version: BASE.version, cluster });
  });
  expect(addressesIn(stacks.second)).toEqual(
    expect.arrayContaining([
      expect.stringContaining('serviceaccount_shop_web'),
      expect.stringMatching(/^helm_release.*metrics-server/),
    ]),
  );
});
