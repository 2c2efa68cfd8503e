/** The parts of Kubernetes objects that the sandbox reads. */
export interface Resource<Spec = object, Status = object> {
  readonly metadata: {
    readonly name: string;
    readonly namespace?: string;
    readonly uid: string;
    readonly labels?: Record<string, string>;
    readonly deletionTimestamp?: string;
    readonly deletionGracePeriodSeconds?: number;
  };
  readonly spec: Spec;
  readonly status: Status;
}

export interface Container {
  readonly name: string;
  readonly image: string;
}

export type Pod = Resource<
  { nodeName?: string; restartPolicy: string; containers: Container[]; initContainers?: Container[] },
  { containerStatuses?: Container[]; phase: string }
>;

export interface Taint {
  readonly key: string;
  readonly value?: string;
  readonly effect: string;
}

/** The path of an object of the core API group. */
export function corePath(plural: string, { metadata: { namespace, name } }: Resource): string {
  return `/api/v1/${namespace ? `namespaces/${namespace}/` : ''}${plural}/${name}`;
}
