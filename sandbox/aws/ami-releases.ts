import type { IncomingMessage, ServerResponse } from 'node:http';
import { findRelease, hasAl2Image } from '../../lib/versions/releases';
import { readBody, sendJson } from '../http';

const AMAZON_LINUX =
  /^\/aws\/service\/eks\/optimized-ami\/(1\.\d+)\/amazon-linux-(2(?:-gpu|-arm64)?|2023\/(?:(?:x86_64|arm64)\/(?:standard|nvidia)|x86_64\/neuron))\/recommended\/release_version$/;
const BOTTLEROCKET =
  /^\/aws\/service\/bottlerocket\/aws-k8s-(1\.\d+)(?:-nvidia|-fips)?\/(?:x86_64|arm64)\/latest\/image_version$/;

/** Shaped like a real release and plainly not one: the sandbox has no list of those. */
export function madeUpRelease(amiType: string, version: string): string {
  return amiType.startsWith('BOTTLEROCKET') ? '1.0.0-00000000' : `${version}.0-20000101`;
}

/** The value of one of the public SSM parameters that name the newest AMI release. */
export function releaseParameter(name: string): string | undefined {
  const [, version = '', image] = AMAZON_LINUX.exec(name) ?? BOTTLEROCKET.exec(name) ?? [];
  if (!findRelease(version)) return undefined;
  if (!image) return madeUpRelease('BOTTLEROCKET', version);
  return image.startsWith('2023') || hasAl2Image(version) ? madeUpRelease('AL', version) : undefined;
}

/** Answers GetParameter for an AMI release, which moto lacks, and hands any other name to `forward`. */
export async function serveParameter(
  request: IncomingMessage,
  response: ServerResponse,
  forward: (body: string) => Promise<void>,
): Promise<void> {
  const body = await readBody(request);
  const { Name = '' } = JSON.parse(body) as { Name?: string };
  const Value = releaseParameter(Name);
  if (!Value) return forward(body);
  const Parameter = { Name, Value, Type: 'String', DataType: 'text', Version: 1 };
  sendJson(response, 200, { Parameter }, { 'content-type': 'application/x-amz-json-1.1' });
}
