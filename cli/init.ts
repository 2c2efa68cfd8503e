import { Command } from 'commander';

export function initCommand(): Command {
  return new Command('init')
    .description('start a project; files and settings that exist stay as they are')
    .argument('[folder]', 'where to write it (default: the working folder)')
    .action((folder: string = '.') => {
      // eslint-disable-next-line @typescript-eslint/no-require-imports -- loaded on use so that --help is quick
      const { runInit } = require('./init/run') as typeof import('./init/run');
      runInit(folder);
    });
}
