import { AsyncLocalStorage } from 'node:async_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Fault } from '../types';
import { check } from './errors';

/** The fault of the call being served, for the job that the call starts. */
const current = new AsyncLocalStorage<Fault | undefined>();

/** What the EKS API has been told to get wrong. */
export class Faults {
  private pending: { readonly fault: Fault; left: number }[] = [];

  add(fault: Fault): void {
    this.pending.push({ fault, left: fault.times ?? 1 });
  }

  clear(): void {
    this.pending = [];
  }

  /** Serves a call under the first fault that matches it. */
  apply<T>(operation: string, resource: string | undefined, serve: () => T): T {
    const match = this.pending.find(
      ({ fault, left }) =>
        left > 0 && fault.operation === operation && (resource ?? '').startsWith(fault.resource ?? ''),
    );
    if (match) match.left--;
    const effect = match?.fault.effect;
    check(effect !== 'throttle', 'Rate exceeded.', 'ThrottlingException');
    check(effect !== 'deny', `The sandbox was told to deny ${operation}.`, 'AccessDeniedException');
    return current.run(match?.fault, serve);
  }
}

/** Delays or fails a job, if the call that started it has such a fault. */
export async function sufferFault(): Promise<void> {
  const fault = current.getStore();
  if (fault?.effect === 'stall') await sleep((fault.seconds ?? 10) * 1000);
  if (fault?.effect === 'fail') throw new Error(`The sandbox was told to fail ${fault.operation}.`);
}
