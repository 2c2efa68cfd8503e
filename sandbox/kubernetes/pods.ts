import type { Pod } from './objects';

const UNPULLABLE = /^[^/]*\.invalid(:\d+)?\//;

/** The status that a kubelet would report, or undefined if the pod needs none. */
export function nextPodStatus({ metadata, spec, status }: Pod, now: string): object | undefined {
  const reported = spec.containers.every(({ name, image }) =>
    status.containerStatuses?.some((container) => container.name === name && container.image === image),
  );
  if (!spec.nodeName || reported || ['Succeeded', 'Failed'].includes(status.phase)) return undefined;

  const stuck = [...spec.containers, ...(spec.initContainers ?? [])].some(({ image }) => UNPULLABLE.test(image));
  const phase = stuck ? 'Pending' : spec.restartPolicy === 'Always' ? 'Running' : 'Succeeded';
  const ready = phase === 'Running';
  const state = {
    Pending: { waiting: { reason: 'ImagePullBackOff', message: 'No image can be pulled from an .invalid host.' } },
    Running: { running: { startedAt: now } },
    Succeeded: { terminated: { exitCode: 0, reason: 'Completed', startedAt: now, finishedAt: now } },
  }[phase];
  const conditions = { PodScheduled: true, Initialized: true, ContainersReady: ready, Ready: ready };
  const podIP = `100.64.${parseInt(metadata.uid.slice(0, 2), 16)}.${parseInt(metadata.uid.slice(2, 4), 16)}`;
  return {
    phase,
    startTime: now,
    ...(!stuck && { podIP, podIPs: [{ ip: podIP }] }),
    conditions: Object.entries(conditions).map(([type, met]) => ({
      type,
      status: met ? 'True' : 'False',
      lastTransitionTime: now,
    })),
    containerStatuses: spec.containers.map(({ name, image }) => ({
      name,
      image,
      imageID: '',
      ready,
      started: ready,
      restartCount: 0,
      state,
    })),
  };
}
