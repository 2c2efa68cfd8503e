import { Release, type ReleaseConfig } from '@cdktf/provider-helm/lib/release';
import { TerraformAsset, TerraformStack, type ITerraformDependable } from 'cdktf';
import type { Construct } from 'constructs';
import type { ChartModel } from '../model/workloads/charts';
import { declare, nameFor } from '../terraform/addresses';
import { encode } from '../terraform/encode';
import { expression, text } from '../terraform/text';
import { ReleaseRecords } from './release-records';
import { sensitiveVariable } from './variables';

const MAX_HISTORY = 10;

/** A release's Terraform name comes from its namespace and name alone. */
export function addRelease(scope: Construct, chart: ChartModel, dependsOn: ITerraformDependable[]): Release {
  const { source, namespace, releaseName } = chart;
  const name = nameFor(['release', namespace, releaseName], `${namespace}/${releaseName}`);
  const records = new ReleaseRecords(scope, name, chart);
  const release = declare(scope, Release, name, {
    name: releaseName,
    namespace,
    createNamespace: true,
    ...sourceOf(scope, name, chart),
    // The provider does not look at a local chart's files, so their digest goes in as a comment.
    values: [encode(chart.values), ...('digest' in source ? [`# chart files: ${source.digest}`] : [])],
    // Without this, Helm keeps the old values when the last one is removed.
    resetValues: true,
    setSensitive: sensitiveValues(scope, chart),
    // A failed first install is in no state, and only an upgrade gets past what it left.
    upgradeInstall: true,
    wait: chart.wait,
    timeout: chart.timeoutSeconds,
    maxHistory: MAX_HISTORY,
    dependsOn: [...dependsOn, records.claim(), records.recover()],
    lifecycle: chart.bootstrapOnly ? { ignoreChanges: 'all' } : undefined,
  });
  if (chart.bootstrapOnly) records.installOnlyOnce(release);
  return release;
}

function sourceOf(
  scope: Construct,
  name: string,
  { source, bootstrapOnly }: ChartModel,
): Pick<ReleaseConfig, 'chart'> & Partial<ReleaseConfig> {
  if ('directory' in source) {
    // Copied beside the JSON under a fixed path, so that the output is the same in any folder.
    const stack = TerraformStack.of(scope);
    const existing = stack.node.tryFindChild(name) as TerraformAsset | undefined;
    const { path } = existing ?? new TerraformAsset(stack, name, { path: source.directory, assetHash: 'chart' });
    // The provider refuses a stored version that differs from the folder's, even where changes are ignored.
    return { chart: path, version: bootstrapOnly ? undefined : text(source.version) };
  }
  const { repository, chart, version, credentials } = source;
  const login = credentials && !repository.startsWith('oci://') ? credentials : undefined;
  return {
    repository: text(repository),
    chart,
    version,
    repositoryUsername: login && text(login.username),
    repositoryPassword: login && expression(sensitiveVariable(scope, login.password.variable)),
  };
}

/** Unlike `values`, these are hidden in the release's metadata too. They pass through Helm's `--set-string` syntax. */
function sensitiveValues(scope: Construct, chart: ChartModel): ReleaseConfig['setSensitive'] {
  const values = chart.sensitiveValues.map(([name, variable]) => ({
    name,
    type: 'string',
    value: expression(String.raw`replace(${sensitiveVariable(scope, variable)}, "/[\\\\,{]/", "\\$0")`),
  }));
  return values.length > 0 ? values : undefined;
}
