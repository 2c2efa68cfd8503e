/** 36 for "1.36" and for "v1.36.0-eksbuild.58". */
export function minorOf(version: string): number {
  return Number(version.split('.')[1]);
}

export function versionOf(minor: number): string {
  return `1.${minor}`;
}

/** Whether a kubelet or kube-proxy may serve an API server, by Kubernetes' version skew policy. */
export function withinSkew(componentVersion: string, clusterVersion: string): boolean {
  const lag = minorOf(clusterVersion) - minorOf(componentVersion);
  return lag >= 0 && lag <= (minorOf(componentVersion) < 25 ? 2 : 3);
}
