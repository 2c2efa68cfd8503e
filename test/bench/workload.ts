import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { cacheDirectory } from '../../sandbox/tools/install';
import { probedNode, ROOT, timed } from './measure';

export const PEER_VERSION = '2.278.0';

/** What follows `node` in the app command of cdktf.json. */
export const [, ...APP] = JSON.parse(readFileSync(join(ROOT, 'cdktf.json'), 'utf8')).app.split(' ');

export function configMaps(count, prefix = 'settings') {
  return Array.from({ length: count }, (_, number) => ({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: `${prefix}-${number}`, namespace: 'default' },
    data: { value: `number ${number}` },
  }));
}

/** Writes the same workload as peer-app.js has, and returns the path of its eks.yaml. */
export function writeConfig(parent, clusters, objects, settings = {}) {
  const folder = mkdtempSync(join(parent, 'config-'));
  const argocd = {
    repository: 'https://argoproj.github.io/argo-helm',
    chart: 'argo-cd',
    version: '10.11.0',
    namespace: 'argocd',
  };
  const cluster = {
    region: 'us-east-1',
    version: '1.36',
    auth: { detect: false },
    nodeGroups: { general: {}, batch: {} },
    charts: { argocd },
    manifests: { settings: { path: 'objects.yaml' } },
    ...settings,
  };
  const all = Object.fromEntries(Array.from({ length: clusters }, (_, index) => [`c${index}`, cluster]));
  writeFileSync(join(folder, 'eks.yaml'), stringify({ clusters: all }, { aliasDuplicateObjects: false }));
  writeFileSync(
    join(folder, 'objects.yaml'),
    configMaps(objects)
      .map((object) => stringify(object))
      .join('---\n'),
  );
  return join(folder, 'eks.yaml');
}

export function kitSynth(folder, clusters, objects = 20) {
  const config = writeConfig(folder, clusters, objects);
  return () => probedNode(APP, { EKS_KIT_CONFIG: config, CDKTF_OUTDIR: `${config}.out` });
}

export function peerSynth(folder, clusters, objects = 20) {
  const env = { NODE_PATH: join(installPeer(), 'node_modules'), CDK_OUTDIR: mkdtempSync(join(folder, 'cdk-')) };
  return () => probedNode([join(__dirname, 'peer-app.js'), String(clusters), String(objects)], env);
}

function installPeer() {
  const prefix = join(cacheDirectory(), `aws-cdk-lib-${PEER_VERSION}`);
  if (existsSync(prefix)) return prefix;
  console.error(`Installing aws-cdk-lib ${PEER_VERSION} into ${prefix}`);
  mkdirSync(cacheDirectory(), { recursive: true });
  const draft = mkdtempSync(`${prefix}.`);
  try {
    const constructs = JSON.parse(readFileSync(join(ROOT, 'node_modules/constructs/package.json'), 'utf8')).version;
    timed('npm', [
      'install',
      '--prefix',
      draft,
      '--ignore-scripts',
      `aws-cdk-lib@${PEER_VERSION}`,
      `constructs@${constructs}`,
    ]);
    renameSync(draft, prefix);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return prefix;
}
