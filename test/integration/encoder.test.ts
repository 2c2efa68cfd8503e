import { join } from 'node:path';
import { App, LocalBackend, TerraformOutput, TerraformStack, TerraformVariable } from 'cdktf';
import fc from 'fast-check';
import { parse } from 'yaml';
import { encode } from '../../lib/terraform/encode';
import { text, textMap } from '../../lib/terraform/text';
import { toolEnvironment } from '../../sandbox';
import { scratch } from '../support/files';
import { run, succeed } from '../support/run';

const SIGNS = [
  '$',
  '%',
  '{',
  '}',
  '${',
  '$${',
  '%{',
  '%%{',
  '{{',
  '$(',
  '"',
  '\\',
  '\n',
  '\r',
  '\t',
  '#',
  '&',
  ': ',
  ' ',
  'a',
  '~}',
  '\\u0041',
];
const MARKERS = [
  '${TfToken[TOKEN.99999999]}',
  '#{TfToken[TOKEN.99999999]}',
  '&{TfToken[TOKEN.99999999]}',
  '1e5',
  'e\u0301',
  '\u212b',
  '😀',
  '\u{2f800}',
  '\u2028',
  '\0',
];
const from = (units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 8 });
const anyText = fc.oneof(from([...SIGNS, ...MARKERS]), fc.string({ unit: 'binary', maxLength: 12 }));
const { data } = fc.letrec((tie) => ({
  data: fc.oneof(
    { maxDepth: 5 },
    fc.oneof(
      anyText,
      anyText,
      fc.integer(),
      fc.double({ min: -1e9, max: 1e9, noNaN: true }).map((value) => value + 0),
      fc.boolean(),
      fc.constant(null),
    ),
    fc.array(tie('data'), { maxLength: 4 }),
    fc.dictionary(anyText, tie('data'), { maxKeys: 4, noNullPrototype: true }),
  ),
}));
const sample = (arbitrary, numRuns) => fc.sample(arbitrary, { seed: 20261225, numRuns });

/** What real Terraform makes of the values that `define` returns. */
async function evaluate(define) {
  const outdir = scratch();
  const app = new App({ outdir });
  const stack = new TerraformStack(app, 'test');
  new LocalBackend(stack, { path: 'state' });
  new TerraformOutput(stack, 'result', { value: define(stack) });
  app.synth();
  const options = { cwd: join(outdir, 'stacks/test'), env: await toolEnvironment() };
  for (const args of [['init'], ['apply', '-auto-approve']]) await succeed(run('terraform', args, options));
  return JSON.parse((await succeed(run('terraform', ['output', '-json', 'result'], options))).stdout);
}

const variable = (stack, name, value) => {
  const declared = new TerraformVariable(stack, name, {});
  declared.addOverride('default', value);
  return declared;
};

test('arbitrary text and nesting come back from Terraform unchanged', async () => {
  const values = [...sample(data, 500), { ['k'.repeat(2000)]: 1 }];
  const results = await evaluate(() => values.map(encode));
  expect(results.map((result) => parse(result))).toEqual(values);
});

test('tokens resolve alone and inside arbitrary text', async () => {
  const pairs = sample(fc.tuple(anyText, anyText), 200);
  const word = 'a "b" \\ ${c}\n"';
  const results = await evaluate((stack) => {
    const [string, number] = [variable(stack, 's', word).stringValue, variable(stack, 'n', 7).numberValue];
    const [list, flag] = [variable(stack, 'l', ['x', 'y']).listValue, variable(stack, 'b', true).booleanValue];
    return [
      { string, number, list, flag, [string]: [string, number], port: `port ${number}/tcp` },
      ...pairs.map(([a, b]) => a + string + b + string),
    ].map(encode);
  });
  expect(results.map((result) => parse(result))).toEqual([
    { string: word, number: 7, list: ['x', 'y'], flag: true, [word]: [word, 7], port: 'port 7/tcp' },
    ...pairs.map(([a, b]) => a + word + b + word),
  ]);
});

test('plain arguments keep their text too, in keys and around tokens', async () => {
  const pairs = sample(fc.tuple(from(SIGNS), from(SIGNS)), 300);
  const results = await evaluate((stack) => {
    const token = variable(stack, 's', 'X').stringValue;
    return pairs.map(([a, b]) => [textMap({ [a]: b }), text(a + token + b)]);
  });
  expect(results).toEqual(pairs.map(([a, b]) => [{ [a]: b }, `${a}X${b}`]));
});
