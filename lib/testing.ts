import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { App } from 'cdktf';
import { DETECT_KEY } from './auth/detection';
import { withoutTokenTraces } from './terraform/token-traces';

/**
 * Synthesizes an app for a snapshot test, and returns each stack's Terraform JSON by stack name. It runs every check,
 * starts no token CLI (`auto` counts as `aws`), and leaves out CDKTF's metadata, so it is the same on any machine and day.
 */
export function snapshot(define: (app: App) => unknown): Record<string, Record<string, unknown>> {
  const outdir = mkdtempSync(join(tmpdir(), 'eks-kit-'));
  try {
    const app = new App({ outdir, stackTraces: false, context: { [DETECT_KEY]: false } });
    withoutTokenTraces(() => {
      define(app);
      app.synth();
    });
    const stacks = Object.values(app.manifest.stacks).map(({ name, synthesizedStackPath }) => {
      const json = readFileSync(join(outdir, synthesizedStackPath), 'utf8');
      return [name, JSON.parse(json, withoutMetadata) as Record<string, unknown>] as const;
    });
    return Object.fromEntries(stacks);
  } finally {
    rmSync(outdir, { recursive: true, force: true });
  }
}

function withoutMetadata(key: string, value: unknown): unknown {
  return key === '//' && typeof value === 'object' ? undefined : value;
}
