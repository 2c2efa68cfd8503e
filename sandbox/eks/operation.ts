import type { Caller } from '../aws/identities';
import { check, found } from './errors';
import type { Cluster, Eks } from './state';

export interface Context {
  readonly eks: Eks;
  readonly caller: Caller;
  readonly region: string;
}

/** One operation of the API. Its input joins the path's labels, the query and the body, as the SDK's shapes do. */
export interface Operation {
  readonly name: string;
  readonly method: string;
  readonly path: string;
  readonly handle: (context: Context, input: never) => object | Promise<object>;
}

/** `route` is a method and a path with labels, such as `GET /clusters/{name}`. */
export function operation(name: string, route: string, handle: Operation['handle']): Operation {
  const [method = '', path = ''] = route.split(' ');
  return { name, method, path, handle };
}

export function visibleClusters({ eks, caller, region }: Context): Cluster[] {
  return eks.clustersIn(caller.principal.accountId, region);
}

export function findCluster(context: Context, name?: string): Cluster {
  return found(
    visibleClusters(context).find((cluster) => cluster.name === name),
    `cluster found for name: ${name}`,
  );
}

/** A cluster that can take node groups, add-ons and access entries. */
export function usableCluster(context: Context, name?: string): Cluster {
  const cluster = findCluster(context, name);
  const { status } = cluster.description;
  check(['ACTIVE', 'UPDATING'].includes(status), `Cluster ${name} is ${status}.`, 'InvalidRequestException');
  return cluster;
}

export interface Paging {
  readonly maxResults?: number;
  readonly nextToken?: string;
}

/** One page of a list reply, with the items under `key`. */
export function page(
  { eks }: Context,
  key: string,
  items: Iterable<unknown>,
  { maxResults = 100, nextToken = '0' }: Paging,
): object {
  const all = [...items];
  const start = Number(nextToken);
  check(Number.isInteger(start) && start >= 0, 'The nextToken is not valid.');
  check(maxResults >= 1 && maxResults <= 100, 'maxResults must be from 1 to 100.');
  const end = start + Math.min(maxResults, eks.pageSize);
  return { [key]: all.slice(start, end), nextToken: end < all.length ? String(end) : undefined };
}
