import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { App, Testing } from 'cdktf';
import { probe } from '../../lib/auth/probe';
import { speaksV1beta1 } from '../../lib/auth/token-clis';
import { PlatformStack } from '../../stacks';
import { BASE } from '../support/config';
import { scratch } from '../support/files';

const AWS = (version) => `echo "aws-cli/${version} Python/3.11.2 Linux/6.1 exe/x86_64"`;
const AUTHENTICATOR = (version) => `echo '{"Version":"${version}","Commit":"abc"}'`;
const KUBERGRUNT = (version) => `echo "kubergrunt version v${version}"`;
const roleArn = 'arn:aws:iam::111122223333:role/deploy';

const { PATH } = process.env;
afterEach(() => (process.env.PATH = PATH));

/** Makes these the only programs on PATH, and returns which were run. */
function install(programs) {
  const scripts = Object.entries(programs).map(([name, body]) => [
    name,
    `#!/bin/sh\necho ${name} >> "\${0%/*}/calls"\n${body}\n`,
  ]);
  const calls = join((process.env.PATH = scratch(Object.fromEntries(scripts))), 'calls');
  return () => (existsSync(calls) ? readFileSync(calls, 'utf8').trim().split('\n') : []);
}

function synthesize(settings = {}, app = new App({ outdir: scratch() }), name = 'demo') {
  const stack = new PlatformStack(app, name, { ...BASE, ...settings });
  const { helm, kubernetes, kubectl } = JSON.parse(Testing.synth(stack)).provider;
  const [exec, ...others] = [helm[0].kubernetes, kubernetes[0], ...kubectl].map((provider) => provider.exec);
  expect(others).toEqual([exec, exec, exec]);
  expect(exec.api_version).toBe('client.authentication.k8s.io/v1beta1');
  const warnings = stack.node
    .findAll()
    .flatMap(({ node }) => node.metadata.filter(({ type }) => type === '@cdktf/warn').map(({ data }) => data));
  return { exec, warnings };
}

test.each([
  [
    'aws',
    ['1.20.9', '1.20.11', '1.23.9', '1.45.55', '2.2.24', '2.6.3', '2.36.47'],
    ['1.16.155', '1.20.8', '1.20.12', '1.23.8', '2.0.0', '2.2.23', '2.2.25', '2.6.2'],
  ],
  ['aws-iam-authenticator', ['0.5.4', '0.7.18'], ['0.4.0', '0.5.3']],
  ['kubergrunt', ['0.9.1', '0.19.0'], ['0.9.0']],
])('%s speaks v1beta1 in %j but not in %j', (plugin, good, bad) => {
  expect([...good, ...bad].filter((version) => speaksV1beta1(plugin, version))).toEqual(good);
});

test('the first that fits is taken, with the whole identity, and asked once for all clusters', () => {
  const calls = install({ aws: AWS('2.36.47'), kubergrunt: KUBERGRUNT('0.19.0') });
  const app = new App({ outdir: scratch() });
  synthesize({}, app, 'first');
  const { exec, warnings } = synthesize({ aws: { profile: 'prod', roleArn } }, app);
  expect([exec.command, ...exec.args].join(' ')).toBe(
    `aws eks get-token --cluster-name demo --region us-east-1 --output json --role-arn ${roleArn} --profile prod`,
  );
  expect([calls(), warnings]).toEqual([['aws'], []]);
});

test.each([
  [`${AWS('1.20.54')} >&2`, /aws 1\.20\.54 cannot answer with v1beta1/],
  ['echo "ImportError: no awscli" >&2; exit 1', /"aws --version" crashed with exit code 1: "ImportError: no awscli"/],
  ['kill -SEGV $$', /crashed with SIGSEGV/],
  ['echo hello', /printed no version: "hello"/],
])('an aws that does `%s` is reported, and the next is tried', (aws, message) => {
  install({ aws, 'aws-iam-authenticator': AUTHENTICATOR('v0.7.18') });
  const { exec, warnings } = synthesize({ aws: { profile: 'prod' } });
  expect(exec).toMatchObject({ command: 'aws-iam-authenticator', env: { AWS_PROFILE: 'prod', AWS_ACCESS_KEY_ID: '' } });
  expect(warnings).toEqual([expect.stringMatching(message)]);
});

test('one that hangs is given up on', () => {
  install({ aws: '/bin/sleep 5' });
  expect(probe('aws', 0.2)).toEqual({ outcome: 'broken', reason: '"aws --version" did not answer within 0.2 seconds' });
});

test('kubergrunt serves only an identity without a role', () => {
  install({ kubergrunt: KUBERGRUNT('0.19.0') });
  expect(synthesize().exec).toMatchObject({ command: 'kubergrunt', env: { AWS_REGION: 'us-east-1' } });
  expect(synthesize({ aws: { roleArn } }).exec.command).toBe('aws');
});

test('only too-old ones fail the synth, with each version and the remedy', () => {
  install({ aws: AWS('2.2.25'), 'aws-iam-authenticator': AUTHENTICATOR('0.5.3') });
  expect(() => synthesize()).toThrow(
    /aws 2\.2\.25 cannot.*aws-iam-authenticator 0\.5\.3 cannot.*\n.*Install aws-cli 2\.7\.0 or newer/,
  );
});

test('with none installed, aws is assumed with a warning', () => {
  install({});
  expect(synthesize()).toMatchObject({
    exec: { command: 'aws' },
    warnings: [expect.stringMatching(/No token CLI is on PATH.*Assuming aws/)],
  });
});

test('a named plugin is the only one asked, and detect: false runs nothing', () => {
  const calls = install({ aws: AWS('2.36.47'), kubergrunt: KUBERGRUNT('0.8.0') });
  expect(synthesize({ auth: { plugin: 'kubergrunt', detect: false } }).exec.command).toBe('kubergrunt');
  expect(calls()).toEqual([]);
  expect(() => synthesize({ auth: { plugin: 'kubergrunt' } })).toThrow(/Install kubergrunt 0\.9\.1/);
  expect(calls()).toEqual(['kubergrunt']);
});
