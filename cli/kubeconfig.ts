import { Command } from 'commander';
import type { KubeconfigOptions } from './kubeconfig/run';

export function kubeconfigCommand(): Command {
  return new Command('kubeconfig')
    .description('print a kubeconfig that signs in as the providers do')
    .argument('<name>', 'a cluster in the config, or with --region any EKS cluster')
    .option('--write', 'merge it into your kubeconfig (KUBECONFIG, or else ~/.kube/config)')
    .option('--region <region>', 'the region of a cluster that is not in the config')
    .option('--profile <profile>', 'the AWS profile, in place of aws.profile')
    .action((name: string, options: KubeconfigOptions) => {
      // eslint-disable-next-line @typescript-eslint/no-require-imports -- loaded on use so that --help is quick
      const { runKubeconfig } = require('./kubeconfig/run') as typeof import('./kubeconfig/run');
      return runKubeconfig(name, options);
    });
}
