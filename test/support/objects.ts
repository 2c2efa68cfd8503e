export const configMap = (name, data = {}, metadata = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, ...metadata },
  data,
});

export const namespace = (name) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });

export function workload(kind, name, image, spec = {}) {
  const template = { metadata: { labels: { app: name } }, spec: { containers: [{ name, image }] } };
  return {
    apiVersion: 'apps/v1',
    kind,
    metadata: { name },
    spec: { selector: { matchLabels: { app: name } }, template, ...spec },
  };
}

export function job(name, spec = {}) {
  const template = { spec: { restartPolicy: 'Never', containers: [{ name, image: 'job:1' }] } };
  return { apiVersion: 'batch/v1', kind: 'Job', metadata: { name }, spec: { template, ...spec } };
}

export function crd(kind, { group = 'example.com', scope = 'Namespaced', versions = ['v1'] } = {}) {
  const plural = `${kind.toLowerCase()}s`;
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope,
      names: { kind, plural },
      versions: versions.map((name, index) => ({ name, served: true, storage: index === 0, schema })),
    },
  };
}

export const custom = (kind, name, spec = {}, version = 'v1') => ({
  apiVersion: `example.com/${version}`,
  kind,
  metadata: { name },
  spec,
});

export const webhook = (name) => ({
  apiVersion: 'admissionregistration.k8s.io/v1',
  kind: 'ValidatingWebhookConfiguration',
  metadata: { name },
});

/** Where the API server serves an object. */
export function pathOf({ apiVersion, kind, metadata }, namespace = 'default') {
  const plural = kind.toLowerCase().replace(/s$/, 'se').replace(/cy$/, 'cie') + 's';
  const scope = namespace ? `/namespaces/${namespace}` : '';
  return `${apiVersion === 'v1' ? '/api' : '/apis'}/${apiVersion}${scope}/${plural}/${metadata.name}`;
}
