import { Command } from 'commander';
import type { ConvertOptions } from './convert/run';

export function convertCommand(): Command {
  return new Command('convert')
    .description('print the eks.yaml for a new cluster like the one in an eksctl file, and list what differs')
    .argument('<file>', 'an eksctl ClusterConfig')
    .option('--json', 'print the config and the report as JSON')
    .action((file: string, options: ConvertOptions) => {
      // eslint-disable-next-line @typescript-eslint/no-require-imports -- loaded on use so that --help is quick
      const { runConvert } = require('./convert/run') as typeof import('./convert/run');
      process.exitCode = runConvert(file, options);
    });
}
