import { createHmac } from 'node:crypto';
import type { Credentials } from '../types';

/** Made-up keys, derived from the daemon's secret so that a client needs no call to learn them. */
export function profileCredentials(secret: string, profile: string): Credentials {
  const digest = createHmac('sha256', secret).update(profile).digest('hex');
  return { accessKeyId: `SANDBOX${digest.slice(0, 13).toUpperCase()}`, secretAccessKey: digest.slice(24) };
}

export interface CredentialScope {
  readonly accessKeyId: string;
  readonly date: string;
  readonly region: string;
  readonly service: string;
}

/** Reads the `key/date/region/service/aws4_request` of Signature Version 4, from a header or a query value. */
export function parseScope(text: string): CredentialScope | undefined {
  const [, accessKeyId, date, region, service] = /(\w+)\/(\d{8})\/([\w-]+)\/([\w-]+)\/aws4_request/.exec(text) ?? [];
  return accessKeyId && date && region && service ? { accessKeyId, date, region, service } : undefined;
}
