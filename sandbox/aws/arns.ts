export interface Principal {
  readonly arn: string;
  readonly partition: string;
  readonly accountId: string;
  readonly type: 'role' | 'user';
  /** With a slash at both ends. */
  readonly path: string;
  readonly name: string;
}

const PRINCIPAL = /^arn:(aws(?:-cn|-us-gov)?):iam::(\d{12}):(role|user)(\/(?:[!-~]*\/)?)([\w+=,.@-]{1,64})$/;

/** Undefined unless `arn` names an IAM role or user. */
export function parsePrincipal(arn: string): Principal | undefined {
  const [, partition, accountId, type, path, name] = PRINCIPAL.exec(arn) ?? [];
  if (!partition || !accountId || !path || !name) return undefined;
  return { arn, partition, accountId, type: type as Principal['type'], path, name };
}

export function partitionOf(region: string): string {
  if (region.startsWith('cn-')) return 'aws-cn';
  return region.startsWith('us-gov-') ? 'aws-us-gov' : 'aws';
}

/** A region through which to reach a partition's IAM. */
export function homeRegion(partition: string): string {
  return { 'aws-cn': 'cn-north-1', 'aws-us-gov': 'us-gov-west-1' }[partition] ?? 'us-east-1';
}

/** The ARN that STS reports for a caller. A role loses its path here. */
export function sessionArn({ arn, type, partition, accountId, name }: Principal, sessionName: string): string {
  return type === 'user' ? arn : `arn:${partition}:sts::${accountId}:assumed-role/${name}/${sessionName}`;
}
