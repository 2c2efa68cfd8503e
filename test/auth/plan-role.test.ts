import { deploymentOf, refuses, stacksOf, warningsOf } from '../support/config';

const role = (name, account = '111122223333') => `arn:aws:iam::${account}:role/${name}`;
const [roleArn, planRoleArn] = [role('deploy'), role('plan')];
const entry = (policies) => ({ aws: { planRoleArn }, access: { ci: { principalArn: planRoleArn, policies } } });

refuses([
  [{ aws: { roleArn, planRoleArn: roleArn } }, /planRoleArn: .* is aws.roleArn too/],
  [{ aws: { roleArn, planRoleArn: role('plan', '444455556666') } }, /planRoleArn: .* not in the account 111122223333/],
  [{ aws: { planRoleArn }, auth: { plugin: 'kubergrunt' } }, /kubergrunt cannot assume aws.planRoleArn/],
  [entry({ 'cluster-admin': {} }), /access.ci: .* must only read, but it has the policy cluster-admin/],
  [entry({ 'admin-view': { namespaces: ['shop'] } }), /access.ci: .* must read the whole cluster/],
]);

test('the plan role may read everything, and is no admin that would stand in for the first deployer', () => {
  const { entries, deployer } = deploymentOf(entry({ view: {} })).cluster.access;
  expect(entries.map(({ policies }) => [...policies.keys()])).toEqual([
    ['AmazonEKSViewPolicy', 'AmazonEKSAdminViewPolicy'],
  ]);
  expect(deployer).toBe('admin');
});

test('one variable chooses the role of the AWS provider and of the token command', () => {
  const { cluster, platform } = stacksOf({ aws: { roleArn, planRoleArn } });
  for (const { variable, locals } of [cluster, platform]) {
    expect(variable.eks_kit_use_plan_role.default).toBe(false);
    expect(locals.eks_kit_roles).toEqual({ deploy: [roleArn], plan: [planRoleArn] });
  }
  const { deploy, plan } = platform.locals.eks_token_arguments;
  expect(plan).toEqual([...deploy.slice(0, -2), '--role-arn', planRoleArn]);
  expect(JSON.stringify(platform.provider)).not.toContain(roleArn);
});

test('a plan role with only a role that writes the state is a warning', () => {
  const s3 = { bucket: 'acme-tfstate', roleArn };
  expect(warningsOf({ aws: { planRoleArn }, state: { s3 } })).toEqual([
    expect.stringMatching(/Add state.s3.planRoleArn/),
  ]);
  expect(warningsOf({ aws: { planRoleArn }, state: { s3: { ...s3, planRoleArn } } })).toEqual([]);
});
