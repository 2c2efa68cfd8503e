import { generateKeyPairSync, sign } from 'node:crypto';
import { createServer as createHttpServer } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { text } from 'node:stream/consumers';
import { beforeDeleting } from './files';

/** Gives a free port on loopback. The server ends after the test file. */
export async function listen(server) {
  const sockets = [];
  server.on('connection', (socket) => sockets.push(socket.on('error', () => undefined)));
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  beforeDeleting(() => {
    sockets.forEach((socket) => socket.destroy());
    server.close();
  });
  return server.address().port;
}

export const silentPort = () => listen(createServer());

export async function closedPort() {
  const server = createServer();
  const port = await listen(server);
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** Whatever host is asked for, the proxies lead to loopback. */
function relay(socket, port) {
  pipeline(socket, connect(port, '127.0.0.1'), socket, () => undefined);
}

/** An HTTP proxy, to the port asked for or else to `onlyPort`. `asked` fills with the hosts that it was asked for. */
export async function httpProxy(status = 200, onlyPort = undefined) {
  const asked = [];
  const server = createHttpServer().on('connect', ({ url }, socket) => {
    asked.push(url);
    socket.write(`HTTP/1.1 ${status} -\r\n\r\n`);
    if (status === 200) relay(socket, onlyPort ?? Number(url.split(':').at(-1)));
  });
  return { url: `http://127.0.0.1:${await listen(server)}`, asked };
}

export async function socksProxy() {
  const server = createServer((socket) =>
    socket.once('data', () => {
      socket.write(Buffer.from([5, 0]));
      socket.once('data', (request) => {
        socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
        relay(socket, request.readUInt16BE(request.length - 2));
      });
    }),
  );
  return { url: `socks5://127.0.0.1:${await listen(server)}` };
}

/** An HTTPS server with a certificate of its own. `answer(path, body)` gives `[status, json]`, or nothing for silence. */
export async function apiServer(host, answer) {
  const { key, cert } = selfSigned(host);
  const server = createHttpsServer({ key, cert }, async (request, response) => {
    const reply = answer(request.url.split('?')[0], JSON.parse((await text(request)) || '{}'));
    if (reply) response.writeHead(reply[0], { 'content-type': 'application/json' }).end(JSON.stringify(reply[1] ?? {}));
  });
  return { port: await listen(server), authority: Buffer.from(cert).toString('base64') };
}

/** Node can sign but not build a certificate, so this spells out the least X.509 that it accepts. */
function selfSigned(host) {
  const der = (tag, ...parts) => {
    const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
    const { length } = body;
    const size = length < 128 ? [length] : length < 256 ? [0x81, length] : [0x82, length >> 8, length & 255];
    return Buffer.concat([Buffer.from([tag, ...size]), body]);
  };
  const sequence = (...parts) => der(0x30, ...parts);
  const { publicKey, privateKey } = generateKeyPairSync('ed25519');
  const ed25519 = sequence(der(6, [0x2b, 0x65, 0x70]));
  const name = sequence(der(0x31, sequence(der(6, [0x55, 4, 3]), der(12, host))));
  const validity = sequence(der(0x17, '000101000000Z'), der(0x18, '99991231235959Z'));
  const body = sequence(der(2, [1]), ed25519, name, validity, name, publicKey.export({ type: 'spki', format: 'der' }));
  const certificate = sequence(body, ed25519, der(3, [0], sign(null, body, privateKey))).toString('base64');
  return {
    key: privateKey.export({ type: 'pkcs8', format: 'pem' }),
    cert: `-----BEGIN CERTIFICATE-----\n${certificate.replace(/.{64}(?=.)/g, '$&\n')}\n-----END CERTIFICATE-----\n`,
  };
}
