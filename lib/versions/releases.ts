import { minorOf } from './kubernetes';

/** One Kubernetes minor on EKS. Dates are UTC; a phase ends at the start of its day. */
export interface Release {
  readonly version: string;
  readonly standardEnds: string;
  readonly extendedEnds: string;
}

export type SupportStatus = 'standard' | 'extended' | 'ended';

export const USD_PER_CLUSTER_HOUR = { standard: 0.1, extended: 0.6 } as const;

/** From the Amazon EKS User Guide; the extended dates of 1.21 and 1.22 are from endoflife.date. */
export const RELEASES: readonly Release[] = [
  { version: '1.21', standardEnds: '2023-02-15', extendedEnds: '2024-07-15' },
  { version: '1.22', standardEnds: '2023-06-04', extendedEnds: '2024-09-01' },
  { version: '1.23', standardEnds: '2023-10-11', extendedEnds: '2024-10-11' },
  { version: '1.24', standardEnds: '2024-01-31', extendedEnds: '2025-01-31' },
  { version: '1.25', standardEnds: '2024-05-01', extendedEnds: '2025-05-01' },
  { version: '1.26', standardEnds: '2024-06-11', extendedEnds: '2025-06-11' },
  { version: '1.27', standardEnds: '2024-07-24', extendedEnds: '2025-07-24' },
  { version: '1.28', standardEnds: '2024-11-26', extendedEnds: '2025-11-26' },
  { version: '1.29', standardEnds: '2025-03-23', extendedEnds: '2026-03-23' },
  { version: '1.30', standardEnds: '2025-07-23', extendedEnds: '2026-07-23' },
  { version: '1.31', standardEnds: '2025-11-26', extendedEnds: '2026-11-26' },
  { version: '1.32', standardEnds: '2026-03-23', extendedEnds: '2027-03-23' },
  { version: '1.33', standardEnds: '2026-07-29', extendedEnds: '2027-07-29' },
  { version: '1.34', standardEnds: '2026-12-02', extendedEnds: '2027-12-02' },
  { version: '1.35', standardEnds: '2027-03-27', extendedEnds: '2028-03-27' },
  { version: '1.36', standardEnds: '2027-08-02', extendedEnds: '2028-08-02' },
  { version: '1.37', standardEnds: '2027-12-01', extendedEnds: '2028-12-01' },
];

export const OLDEST_VERSION = '1.21';
export const NEWEST_VERSION = '1.37';

export function findRelease(version: string): Release | undefined {
  return RELEASES.find((release) => release.version === version);
}

export function supportStatus(release: Release, today: Date): SupportStatus {
  const day = today.toISOString().slice(0, 10);
  if (day < release.standardEnds) return 'standard';
  return day < release.extendedEnds ? 'extended' : 'ended';
}

/** Amazon Linux 2 images end with 1.32. */
export function hasAl2Image(version: string): boolean {
  return minorOf(version) <= 32;
}
