import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import * as path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Layout, readJson, writePrivate } from './layout';

/** Names one process for good: the system reuses a pid, but not together with its start time. */
export interface ProcessRecord {
  readonly pid: number;
  readonly started: string;
}

/** Undefined if no such process is running. */
export function identify(pid: number): ProcessRecord | undefined {
  if (process.platform !== 'linux') {
    const { stdout } = spawnSync('ps', ['-o', 'state=,lstart=', '-p', String(pid)], {
      encoding: 'utf8',
      env: { PATH: '/bin:/usr/bin', TZ: 'UTC' },
    });
    const [state, ...started] = stdout.trim().split(/\s+/);
    return !state || state.startsWith('Z') ? undefined : { pid, started: started.join(' ') };
  }
  try {
    const stat = fs.readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    const boot = fs.readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();
    return fields[0] === 'Z' ? undefined : { pid, started: `${boot} ${fields[19]}` };
  } catch {
    return undefined;
  }
}

export function isRunning(record: ProcessRecord): boolean {
  return identify(record.pid)?.started === record.started;
}

/** Kills outright: no server here holds anything that outlives the sandbox, and some take a minute to drain. */
async function kill(record: ProcessRecord): Promise<void> {
  if (!isRunning(record)) return;
  try {
    process.kill(record.pid, 'SIGKILL');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
  }
  const deadline = Date.now() + 10_000;
  while (isRunning(record)) {
    if (Date.now() > deadline) throw new Error(`Process ${record.pid} of the sandbox did not end.`);
    await sleep(20);
  }
}

function recordFile(layout: Layout, name: string): string {
  return path.join(layout.processes, `${name}.json`);
}

export function findProcess(layout: Layout, name: string): ProcessRecord | undefined {
  const record = readJson<ProcessRecord>(recordFile(layout, name));
  return record && isRunning(record) ? record : undefined;
}

export async function stopProcess(layout: Layout, name: string): Promise<void> {
  const record = findProcess(layout, name);
  if (record) await kill(record);
  fs.rmSync(recordFile(layout, name), { force: true });
}

export async function stopRecordedProcesses(layout: Layout, except?: string): Promise<void> {
  const files = fs.existsSync(layout.processes) ? fs.readdirSync(layout.processes) : [];
  const names = files.map((file) => path.basename(file, '.json')).filter((name) => name !== except);
  await Promise.all(names.map((name) => stopProcess(layout, name)));
}

/** A background process, recorded on disk so that it can be ended after its parent has crashed. */
export class Server {
  private readonly child: ChildProcess;
  private failure?: string;

  constructor(
    private readonly layout: Layout,
    private readonly name: string,
    [program, ...args]: readonly [string, ...string[]],
    env: NodeJS.ProcessEnv = {},
  ) {
    fs.mkdirSync(layout.logs, { recursive: true, mode: 0o700 });
    const log = fs.openSync(layout.log(name), 'a', 0o600);
    this.child = spawn(program, args, { env, cwd: layout.root, detached: true, stdio: ['ignore', log, log] });
    fs.closeSync(log);
    this.child.on('error', (error) => (this.failure = `could not start (${error.message})`));
    this.child.on('exit', (code, signal) => (this.failure = `ended with ${signal ?? `exit code ${code}`}`));
    this.child.unref();
    const record = this.child.pid === undefined ? undefined : identify(this.child.pid);
    if (record) writePrivate(recordFile(layout, name), JSON.stringify(record));
  }

  /** Resolves once `probe` is true. A probe that throws counts as false. */
  async ready(probe: () => Promise<boolean>, timeoutSeconds = 120): Promise<void> {
    const deadline = Date.now() + timeoutSeconds * 1000;
    while (!(await probe().catch(() => false))) {
      const problem = this.failure ?? (Date.now() > deadline && `was not ready after ${timeoutSeconds} s`);
      if (problem) {
        const tail = fs.readFileSync(this.layout.log(this.name), 'utf8').trim().split('\n').slice(-8).join('\n');
        throw new Error(`The sandbox's ${this.name} ${problem}. Its log ends:\n${tail}`);
      }
      await sleep(100);
    }
  }

  stop(): Promise<void> {
    return stopProcess(this.layout, this.name);
  }
}

const handedOut = new Set<number>();

/** A loopback port that is free now and that this process has not promised to another server. */
export async function freePort(): Promise<number> {
  const server = createServer();
  await new Promise<void>((resolve, reject) => server.once('error', reject).listen(0, '127.0.0.1', resolve));
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  if (handedOut.has(port)) return freePort();
  handedOut.add(port);
  return port;
}

/** The command that runs a module of this package, from source or compiled. */
export function nodeCommand(file: string): [string, ...string[]] {
  return [process.execPath, ...(file.endsWith('.ts') ? ['-r', require.resolve('../../register')] : []), file];
}
