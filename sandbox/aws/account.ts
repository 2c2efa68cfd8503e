import { EC2 } from '@aws-sdk/client-ec2';
import { IAM } from '@aws-sdk/client-iam';
import type { Image } from './ami-releases';
import type { Principal } from './arns';
import { HELPER_PATH, type MotoHelpers } from './moto-helpers';

export const ACCOUNT_HEADER = 'x-moto-account-id';

const JSON_TARGETS = { kms: 'TrentService', logs: 'Logs_20140328', sqs: 'AmazonSQS', events: 'AWSEvents' } as const;

/** Resolves to undefined if AWS refuses the call, which for a look-up means that the thing is not there. */
export async function unlessRefused<T>(call: Promise<T>): Promise<T | undefined> {
  try {
    return await call;
  } catch (error) {
    const status = (error as { $metadata?: { httpStatusCode?: number } }).$metadata?.httpStatusCode ?? 500;
    if (status >= 500) throw error;
    return undefined;
  }
}

/** The sandbox's own way into one region of one emulated account. */
export class Account {
  readonly ec2: EC2;
  readonly iam: IAM;
  /** The EKS-optimized images whose ids have been given out, by id. */
  readonly images = new Map<string, Image>();

  constructor(
    private readonly endpoint: string,
    private readonly accountId: string,
    readonly region: string,
  ) {
    const config = { endpoint, region, credentials: { accessKeyId: 'SANDBOX', secretAccessKey: 'SANDBOX' } };
    const inAccount =
      <Args extends { request: unknown }, Result>(next: (args: Args) => Result) =>
      (args: Args): Result => {
        (args.request as { headers: Record<string, string> }).headers[ACCOUNT_HEADER] = accountId;
        return next(args);
      };
    this.ec2 = new EC2(config);
    this.ec2.middlewareStack.add(inAccount, { step: 'build' });
    this.iam = new IAM(config);
    this.iam.middlewareStack.add(inAccount, { step: 'build' });
  }

  async principalId({ type, name, arn }: Principal): Promise<string | undefined> {
    if (type === 'user') {
      const user = (await unlessRefused(this.iam.getUser({ UserName: name })))?.User;
      return user?.Arn === arn ? user.UserId : undefined;
    }
    const role = (await unlessRefused(this.iam.getRole({ RoleName: name })))?.Role;
    return role?.Arn === arn ? role.RoleId : undefined;
  }

  /** False if the name is taken. */
  async addPrincipal({ type, name, path, partition }: Principal): Promise<boolean> {
    if (type === 'user') return Boolean(await unlessRefused(this.iam.createUser({ UserName: name, Path: path })));
    const root = `arn:${partition}:iam::${this.accountId}:root`;
    const AssumeRolePolicyDocument = JSON.stringify({
      Version: '2012-10-17',
      Statement: [{ Effect: 'Allow', Action: 'sts:AssumeRole', Principal: { AWS: root } }],
    });
    return Boolean(await unlessRefused(this.iam.createRole({ RoleName: name, Path: path, AssumeRolePolicyDocument })));
  }

  async addBucket(name: string): Promise<void> {
    const bucket = `/${encodeURIComponent(name)}`;
    if ((await this.send('s3', 'HEAD', bucket)).ok) return;
    const location = `<LocationConstraint>${this.region}</LocationConstraint>`;
    const body =
      this.region === 'us-east-1' ? '' : `<CreateBucketConfiguration>${location}</CreateBucketConfiguration>`;
    const reply = await this.send('s3', 'PUT', bucket, body, { 'content-type': 'application/xml' });
    if (!reply.ok) throw new Error(`Cannot make up the bucket "${name}" in ${this.region}: ${await reply.text()}`);
  }

  /** Calls a service whose few uses do not earn an SDK client. Undefined if refused. */
  async call<T>(service: keyof typeof JSON_TARGETS, operation: string, input: object = {}): Promise<T | undefined> {
    const reply = await this.send(service, 'POST', '/', JSON.stringify(input), {
      'content-type': `application/x-amz-json-${service === 'sqs' ? '1.0' : '1.1'}`,
      'x-amz-target': `${JSON_TARGETS[service]}.${operation}`,
    });
    const text = await reply.text();
    if (reply.status >= 500) throw new Error(`moto failed at ${operation}: ${text}`);
    return reply.ok ? (JSON.parse(text || '{}') as T) : undefined;
  }

  async ask<Name extends keyof MotoHelpers>(name: Name, input: MotoHelpers[Name][0]): Promise<MotoHelpers[Name][1]> {
    const body = JSON.stringify({ ...input, account: this.accountId, region: this.region });
    const reply = await fetch(`${this.endpoint}${HELPER_PATH}${name}`, { method: 'POST', body });
    if (!reply.ok) throw new Error(`moto failed at ${name}: ${await reply.text()}`);
    return (await reply.json()) as MotoHelpers[Name][1];
  }

  private send(service: string, method: string, path: string, body?: string, headers = {}): Promise<Response> {
    // moto reads the service and region from the signature's scope, and checks nothing else of it.
    const scope = `SANDBOX/20000101/${this.region}/${service}/aws4_request`;
    const authorization = `AWS4-HMAC-SHA256 Credential=${scope}, SignedHeaders=host, Signature=0`;
    return fetch(`${this.endpoint}${path}`, {
      method,
      body,
      headers: { ...headers, authorization, [ACCOUNT_HEADER]: this.accountId },
    });
  }
}
