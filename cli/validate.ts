import { Command } from 'commander';

export function validateCommand(): Command {
  return new Command('validate')
    .description('check eks.yaml and the files that it names, with no network or credentials')
    .argument('[file]', 'the config file (default: EKS_KIT_CONFIG, or else eks.yaml)')
    .option('--json', 'print the result as JSON')
    .action((file: string | undefined, options: { json?: boolean }) => {
      // eslint-disable-next-line @typescript-eslint/no-require-imports -- loaded on use so that --help is quick
      const { runValidate } = require('./validate/run') as typeof import('./validate/run');
      runValidate(file, options);
    });
}
