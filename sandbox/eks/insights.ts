import type * as sdk from '@aws-sdk/client-eks';
import { minorOf, versionOf, withinSkew } from '../../lib/versions/kubernetes';
import { found } from './errors';
import { type Context, findCluster, operation, page } from './operation';
import type { Cluster } from './state';

const INSIGHTS = '/clusters/{clusterName}/insights';

export const insightOperations = [
  operation('ListInsights', `POST ${INSIGHTS}`, listInsights),
  operation('DescribeInsight', `GET ${INSIGHTS}/{id}`, (context, { clusterName, id }: sdk.DescribeInsightRequest) => ({
    insight: found(
      insightsOf(findCluster(context, clusterName)).find((insight) => insight.id === id),
      `insight found for ID: ${id}`,
    ),
  })),
];

function listInsights(context: Context, input: sdk.ListInsightsRequest): object {
  const { categories, kubernetesVersions, statuses } = input.filter ?? {};
  const allows = (list: readonly string[] | undefined, value = ''): boolean => list?.includes(value) ?? true;
  const summaries = insightsOf(findCluster(context, input.clusterName))
    .filter(
      ({ category, kubernetesVersion, insightStatus }) =>
        allows(categories, category) &&
        allows(kubernetesVersions, kubernetesVersion) &&
        allows(statuses, insightStatus?.status),
    )
    .map((insight) => ({ ...insight, recommendation: undefined }));
  return page(context, 'insights', summaries, input);
}

/** The one that the sandbox works out itself, and those it was given. All are about the next minor. */
function insightsOf(cluster: Cluster): sdk.Insight[] {
  const kubernetesVersion = versionOf(minorOf(cluster.description.version) + 1);
  const fit = [...cluster.nodeGroups.values()].every((group) =>
    withinSkew(group.description.version, kubernetesVersion),
  );
  const skew = {
    name: 'Kubelet version skew',
    status: fit ? 'PASSING' : 'ERROR',
    reason: `Node groups ${fit ? 'can' : 'cannot'} serve ${kubernetesVersion}.`,
    recommendation: "Update the node groups to the control plane's version.",
  } as const;
  return [skew, ...(cluster.insights ?? [])].map(({ name, status, reason, recommendation }, index) => ({
    id: `${cluster.id}-${index}`,
    name,
    category: 'UPGRADE_READINESS',
    kubernetesVersion,
    lastRefreshTime: new Date(),
    insightStatus: { status, reason },
    recommendation,
  }));
}
