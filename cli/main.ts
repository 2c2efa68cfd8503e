#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { convertCommand } from './convert';
import { doctorCommand } from './doctor';
import { initCommand } from './init';
import { kubeconfigCommand } from './kubeconfig';
import { lockCommand } from './lock';
import { planCommand } from './plan';
import { sandboxCommand } from './sandbox';
import { upgradeCommand } from './upgrade';
import { UsageError } from './usage-error';
import { validateCommand } from './validate';

const WRONG_USAGE = 2;

function withExitOverride(command: Command): Command {
  command.commands.forEach(withExitOverride);
  return command.exitOverride().showHelpAfterError('Add --help for the usage.');
}

const program = new Command('eks-kit')
  .description('Start, check and operate the EKS clusters in eks.yaml.')
  .addCommand(initCommand())
  .addCommand(convertCommand())
  .addCommand(validateCommand())
  .addCommand(planCommand())
  .addCommand(lockCommand())
  .addCommand(upgradeCommand())
  .addCommand(doctorCommand())
  .addCommand(kubeconfigCommand())
  .addCommand(sandboxCommand());

withExitOverride(program)
  .parseAsync()
  .catch((error: unknown) => {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : WRONG_USAGE;
      return;
    }
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = error instanceof UsageError ? WRONG_USAGE : 1;
  });
