import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { run, succeed } from './run';
import { httpProxy, listen } from './servers';

const digestOf = (bytes) => `sha256:${createHash('sha256').update(bytes).digest('hex')}`;

/**
 * A private chart repository and OCI registry on loopback, with one chart at version 1.0.0. Its proxy hands every
 * connection to it, so that it can also answer to the name `alias`.
 */
export async function startRegistry({ folder, chart, alias, accepts }) {
  const names = `subjectAltName=IP:127.0.0.1,DNS:${alias}`;
  const request = [
    'req',
    '-x509',
    '-newkey',
    'rsa:2048',
    '-nodes',
    '-keyout',
    'key.pem',
    '-out',
    'cert.pem',
    '-subj',
    '/CN=test',
  ];
  await succeed(run('openssl', [...request, '-addext', names], { cwd: folder }));
  await succeed(run('tar', ['-czf', 'chart.tgz', chart], { cwd: folder }));
  const read = (name) => readFileSync(join(folder, name));

  const metadata = { apiVersion: 'v2', name: chart, version: '1.0.0' };
  const [archive, config] = [read('chart.tgz'), Buffer.from(JSON.stringify(metadata))];
  const describe = (mediaType, bytes) => ({ mediaType, digest: digestOf(bytes), size: bytes.length });
  const manifest = Buffer.from(
    JSON.stringify({
      schemaVersion: 2,
      config: describe('application/vnd.cncf.helm.config.v1+json', config),
      layers: [describe('application/vnd.cncf.helm.chart.content.v1.tar+gzip', archive)],
    }),
  );
  const content = new Map([
    ['', Buffer.from('{}')],
    ['1.0.0', manifest],
    ['list', Buffer.from(JSON.stringify({ tags: ['1.0.0'] }))],
    ['chart.tgz', archive],
    [
      'index.yaml',
      Buffer.from(stringify({ apiVersion: 'v1', entries: { [chart]: [{ ...metadata, urls: ['chart.tgz'] }] } })),
    ],
    ...[manifest, config, archive].map((bytes) => [digestOf(bytes), bytes]),
  ]);

  const server = createServer({ key: read('key.pem'), cert: read('cert.pem') }, ({ url, headers }, response) => {
    const login = Buffer.from(headers.authorization?.replace('Basic ', '') ?? '', 'base64').toString();
    const body = content.get(url.split('?')[0].split('/').at(-1));
    if (!accepts(headers.host, login))
      return response.writeHead(401, { 'www-authenticate': 'Basic realm="test"' }).end();
    if (!body) return response.writeHead(404).end();
    const type = body === manifest ? 'application/vnd.oci.image.manifest.v1+json' : 'application/octet-stream';
    return response
      .writeHead(200, { 'content-type': type, 'content-length': body.length, 'docker-content-digest': digestOf(body) })
      .end(body);
  });
  const port = await listen(server);
  const env = { SSL_CERT_FILE: join(folder, 'cert.pem'), HTTPS_PROXY: (await httpProxy(200, port)).url };
  return { host: `127.0.0.1:${port}`, env };
}
