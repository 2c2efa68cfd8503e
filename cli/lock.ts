import { Command, Option } from 'commander';
import type { LockOptions } from './lock/run';

export function lockCommand(): Command {
  return new Command('lock')
    .description('pin the add-on versions, AMI releases and catalogue charts that fit each cluster, in eks.lock.json')
    .option('--update [name]', 'move existing pins to the newest that fit, for all clusters or for one')
    .addOption(new Option('--check', 'exit 1 unless the lock matches eks.yaml; needs no network').conflicts('update'))
    .option('--json', 'print the changes as JSON')
    .action(async (options: LockOptions) => {
      // eslint-disable-next-line @typescript-eslint/no-require-imports -- loaded on use so that --help is quick
      const { runLock } = require('./lock/run') as typeof import('./lock/run');
      process.exitCode = await runLock(options);
    });
}
