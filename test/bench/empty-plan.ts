import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { Sandbox } from '../../sandbox';
import { sideBySide, timed, timedNode } from './measure';
import { APP, configMaps, writeConfig } from './workload';

const PROVIDERS = `
terraform {
  required_providers {
    kubectl = { source = "alekc/kubectl" }
  }
}

provider "aws" {
  region = "us-east-1"
}

data "aws_eks_cluster" "this" {
  name = "c0"
}

provider "kubectl" {
  host                   = data.aws_eks_cluster.this.endpoint
  cluster_ca_certificate = base64decode(data.aws_eks_cluster.this.certificate_authority[0].data)
  load_config_file       = false
  exec {
    api_version = "client.authentication.k8s.io/v1beta1"
    command     = "aws"
    args        = ["eks", "get-token", "--cluster-name", "c0", "--region", "us-east-1"]
  }
}
`;

const resourceOf = (object) => `
resource "kubectl_manifest" "${object.metadata.name}" {
  server_side_apply = true
  yaml_body         = ${JSON.stringify(stringify(object))}
}
`;

/** Deploys as many objects by the kit as by hand into one sandbox cluster, and times a plan of each. */
export async function emptyPlans(folder, objects, repeat) {
  const sandbox = new Sandbox(join(folder, 'sandbox'));
  try {
    await sandbox.up({ log: console.error });
    const env = await sandbox.environment();
    const config = writeConfig(folder, 1, objects, { charts: {}, network: { zones: 2 }, nodeGroups: { general: {} } });
    timedNode(APP, { EKS_KIT_CONFIG: config, CDKTF_OUTDIR: sandbox.outputDirectory });
    const [cluster, kit, byHand] = ['c0-cluster', 'c0-platform', 'by-hand'].map((name) =>
      join(sandbox.outputDirectory, 'stacks', name),
    );
    mkdirSync(byHand);
    writeFileSync(join(byHand, 'main.tf'), PROVIDERS + configMaps(objects, 'by-hand').map(resourceOf).join(''));
    for (const cwd of [cluster, kit, byHand]) {
      timed('terraform', ['init'], { cwd, env });
      timed('terraform', ['apply', '-auto-approve', '-input=false'], { cwd, env });
    }
    // A plan that is not empty exits with 2.
    const plan = (cwd) => () => timed('terraform', ['plan', '-detailed-exitcode', '-input=false'], { cwd, env });
    return sideBySide(repeat, plan(kit), plan(byHand));
  } finally {
    await sandbox.down();
  }
}
