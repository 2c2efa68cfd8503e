import * as fs from 'node:fs';
import * as path from 'node:path';

/** The files of one sandbox. */
export class Layout {
  /** Marks the folder as one that may be emptied. */
  readonly marker: string;
  readonly address: string;
  readonly processes: string;
  readonly logs: string;
  readonly clusters: string;
  readonly bin: string;
  readonly home: string;
  readonly awsConfig: string;
  readonly awsCredentials: string;
  readonly kubeconfig: string;
  readonly output: string;

  constructor(readonly root: string) {
    this.marker = path.join(root, '.eks-kit-sandbox');
    this.address = path.join(root, 'daemon.json');
    this.processes = path.join(root, 'processes');
    this.logs = path.join(root, 'logs');
    this.clusters = path.join(root, 'clusters');
    this.bin = path.join(root, 'bin');
    this.home = path.join(root, 'home');
    this.awsConfig = path.join(this.home, '.aws', 'config');
    this.awsCredentials = path.join(this.home, '.aws', 'credentials');
    this.kubeconfig = path.join(this.home, '.kube', 'config');
    this.output = path.join(root, 'cdktf.out');
  }

  log(name: string): string {
    return path.join(this.logs, `${name}.log`);
  }
}

/** Writes a file that only its owner can read, and that no reader sees half written. */
export function writePrivate(file: string, content: string, mode = 0o600): void {
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  const draft = `${file}.${process.pid}.tmp`;
  fs.writeFileSync(draft, content, { mode });
  fs.renameSync(draft, file);
}

export function readJson<T>(file: string): T | undefined {
  try {
    return JSON.parse(fs.readFileSync(file, 'utf8')) as T;
  } catch {
    return undefined;
  }
}
