import type { IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { createInterface } from 'node:readline';
import { readBody } from '../http';
import type { ServerAccess } from '../types';

// The caller knows which kind it asked for; tests read replies without declaring their shape.
// eslint-disable-next-line @typescript-eslint/no-explicit-any
type Json = any;

export interface KubernetesResponse<Body = Json> {
  readonly status: number;
  /** Parsed if the reply is JSON, and otherwise its text. */
  readonly body: Body;
}

export interface WatchEvent<T> {
  readonly type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'ERROR';
  readonly object: T;
}

/** Plain JSON over HTTPS to one API server. */
export class KubernetesClient {
  constructor(private readonly access: ServerAccess) {}

  /** Resolves whatever the status. A string body is sent as it is; a PATCH is a merge patch unless told otherwise. */
  async request<Body = Json>(
    method: string,
    path: string,
    body?: unknown,
    contentType = method === 'PATCH' ? 'application/merge-patch+json' : 'application/json',
  ): Promise<KubernetesResponse<Body>> {
    const payload = body === undefined || typeof body === 'string' ? body : JSON.stringify(body);
    const reply = await this.open(method, path, AbortSignal.timeout(60_000), payload, contentType);
    const text = await readBody(reply);
    const isJson = reply.headers['content-type']?.includes('json');
    return { status: reply.statusCode ?? 0, body: isJson ? JSON.parse(text) : text };
  }

  /** Like `request`, but throws unless the call succeeds or ends with one of the `tolerated` statuses. */
  async send(method: string, path: string, body?: unknown, tolerated: readonly number[] = []): Promise<Json> {
    const reply = await this.request(method, path, body);
    if (reply.status < 300 || tolerated.includes(reply.status)) return reply.body;
    throw new Error(`${method} ${path} gave ${reply.status}: ${reply.body?.message ?? reply.body}`);
  }

  /** Yields each object of a collection as added, then the changes, until the server ends the watch. */
  async *watch<T>(path: string, signal: AbortSignal): AsyncGenerator<WatchEvent<T>> {
    const reply = await this.open('GET', `${path}?watch=true`, signal);
    try {
      if (reply.statusCode !== 200) throw new Error(`Watching ${path} gave ${reply.statusCode}.`);
      for await (const line of createInterface({ input: reply })) yield JSON.parse(line) as WatchEvent<T>;
    } finally {
      reply.on('error', () => undefined).destroy();
    }
  }

  private open(method: string, path: string, signal: AbortSignal, body = '', type = ''): Promise<IncomingMessage> {
    const { endpoint, certificate, token } = this.access;
    const headers = {
      authorization: `Bearer ${token}`,
      'user-agent': 'eks-kit-sandbox',
      ...(body && { 'content-type': type, 'content-length': Buffer.byteLength(body) }),
    };
    return new Promise((resolve, reject) => {
      // No connection is kept, since an upgrade replaces the server behind the same port.
      const options = { method, headers, signal, ca: certificate, agent: false };
      httpsRequest(`${endpoint}${path}`, options, resolve).on('error', reject).end(body);
    });
  }
}
