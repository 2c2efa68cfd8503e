import { toolEnvironment } from '../../sandbox';
import { growConfigs } from '../support/arbitrary-config';
import { stacksOf } from '../support/config';
import { scratch } from '../support/files';
import { run, succeed } from '../support/run';

/** Shows that a mistake inside a module is found. */
const PLANTED = { resource: { aws_vpc: { wrong: { cidr_block: 'none' } } } };

/** The stacks become modules that share the AWS provider, so that Terraform need not start it for each. */
function asModule({ provider, terraform, ...blocks }) {
  const others = Object.entries(provider).filter(([name]) => name !== 'aws');
  return {
    ...blocks,
    provider: others.length > 0 ? Object.fromEntries(others) : undefined,
    terraform: { required_providers: terraform.required_providers },
  };
}

function callOf(name, { variable = {} }) {
  const required = Object.keys(variable).filter((key) => !('default' in variable[key]));
  return { source: `./${name}`, ...Object.fromEntries(required.map((key) => [key, 'secret'])) };
}

test('Terraform validates what random configs give', async () => {
  const modules = growConfigs(70, 500).configs.flatMap((config, index) =>
    Object.entries(stacksOf(config)).map(([part, stack]) => [`${part}${index}`, asModule(stack)]),
  );
  modules.push(['planted', PLANTED]);
  const root = { module: Object.fromEntries(modules.map(([name, module]) => [name, callOf(name, module)])) };
  const files = [['.', root], ...modules].map(([name, json]) => [
    `${name}/main.tf.json`,
    JSON.stringify(json, null, 1),
  ]);
  const env = { ...(await toolEnvironment()), AWS_ENDPOINT_URL: 'http://127.0.0.1:9' };
  const options = { cwd: scratch(Object.fromEntries(files)), env };

  await succeed(run('terraform', ['init', '-no-color'], options));
  const { diagnostics } = JSON.parse((await run('terraform', ['validate', '-json'], options)).stdout);
  const found = diagnostics
    .filter(({ summary }) => summary !== 'Redundant ignore_changes element')
    .map(({ range, snippet, summary, detail }) => `${range?.filename}: ${snippet?.code.trim()} ${summary} ${detail}`);
  expect(found).toEqual([expect.stringMatching(/^planted\/.*invalid CIDR/)]);
});
