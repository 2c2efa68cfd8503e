export type { KubernetesClient, KubernetesResponse } from './kubernetes/client';
export { Sandbox } from './sandbox';
export type { ToolName } from './tools/catalog';
export { ensureTools, toolDirectory } from './tools/install';
export { toolEnvironment } from './host/environment';
export type * from './types';
