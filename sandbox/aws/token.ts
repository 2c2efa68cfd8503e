import { createHash, createHmac } from 'node:crypto';
import type { Credentials } from '../types';
import { parseScope } from './credentials';

const PREFIX = 'k8s-aws-v1.';
const LIFETIME_MS = 15 * 60 * 1000;

/**
 * The signer of an EKS token, which is a presigned GetCallerIdentity URL. The cluster's name appears only in the
 * signature, so that has to be checked to refuse a token that was made for another cluster.
 */
export function verifyToken<Signer extends { readonly credentials: Credentials }>(
  token: string,
  clusterName: string,
  findSigner: (accessKeyId: string, region: string) => Signer | undefined,
  now = Date.now(),
): Signer | undefined {
  const text = token.startsWith(PREFIX) ? Buffer.from(token.slice(PREFIX.length), 'base64url').toString() : '';
  if (!URL.canParse(text)) return undefined;
  const { host, pathname, searchParams: query } = new URL(text);
  const scope = parseScope(query.get('X-Amz-Credential') ?? '');
  const signer = scope && findSigner(scope.accessKeyId, scope.region);
  const time = query.get('X-Amz-Date') ?? '';
  const signedAt = Date.parse(time.replace(/^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)/, '$1-$2-$3T$4:$5:'));
  if (!scope || !signer || query.get('Action') !== 'GetCallerIdentity') return undefined;
  if (!(Math.abs(now - signedAt) <= LIFETIME_MS)) return undefined;

  const canonicalQuery = [...query]
    .filter(([name]) => name !== 'X-Amz-Signature')
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map((pair) => pair.map(encodeURIComponent).join('='))
    .join('&');
  const headers = `host:${host}\nx-k8s-aws-id:${clusterName}\n`;
  const request = ['GET', pathname, canonicalQuery, headers, 'host;x-k8s-aws-id', sha256('')].join('\n');
  const scopeParts = [scope.date, scope.region, 'sts', 'aws4_request'];
  const signature = [
    ...scopeParts,
    ['AWS4-HMAC-SHA256', time, scopeParts.join('/'), sha256(request)].join('\n'),
  ].reduce(
    (key, part) => createHmac('sha256', key).update(part).digest(),
    Buffer.from(`AWS4${signer.credentials.secretAccessKey}`),
  );
  return signature.toString('hex') === query.get('X-Amz-Signature') ? signer : undefined;
}

function sha256(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}
