/** The parts of Kubernetes objects that the sandbox reads. */
export interface Resource<Spec = object, Status = object> {
  readonly metadata: {
    readonly name: string;
    readonly namespace?: string;
    readonly uid: string;
    readonly labels?: Record<string, string>;
    readonly annotations?: Record<string, string>;
    readonly ownerReferences?: readonly { readonly kind: string }[];
    readonly deletionTimestamp?: string;
    readonly deletionGracePeriodSeconds?: number;
  };
  readonly spec: Spec;
  readonly status: Status;
}

export interface Container {
  readonly name: string;
  readonly image: string;
  readonly ports?: readonly { readonly hostPort?: number }[];
  readonly securityContext?: { readonly privileged?: boolean };
}

export type Pod = Resource<
  {
    nodeName?: string;
    restartPolicy: string;
    containers: Container[];
    initContainers?: Container[];
    hostNetwork?: boolean;
    nodeSelector?: Record<string, string>;
    tolerations?: Toleration[];
  },
  { containerStatuses?: Container[]; phase: string; conditions?: { reason?: string }[] }
>;

export interface Taint {
  readonly key: string;
  readonly value?: string;
  readonly effect: string;
}

export type Toleration = Partial<Taint> & { readonly operator?: string };

/** The label by which EKS marks the nodes of Fargate and of Auto Mode. */
export const COMPUTE_TYPE = 'eks.amazonaws.com/compute-type';

export function tolerates(tolerations: readonly Toleration[], taints: readonly Taint[]): boolean {
  const isTolerated = (taint: Taint): boolean =>
    tolerations.some(
      ({ key, operator, value = '', effect }) =>
        (!key || key === taint.key) &&
        (!effect || effect === taint.effect) &&
        (operator === 'Exists' || value === (taint.value ?? '')),
    );
  return taints.every((taint) => taint.effect === 'PreferNoSchedule' || isTolerated(taint));
}

/** The path of an object of the core API group. */
export function corePath(plural: string, { metadata: { namespace, name } }: Resource): string {
  return `/api/v1/${namespace ? `namespaces/${namespace}/` : ''}${plural}/${name}`;
}
