import type { CatalogEntry } from '../entry';
import { needsEc2Nodes } from './needs';

export const amazonCloudwatchObservability: CatalogEntry = {
  namespace: 'amazon-cloudwatch',
  endpoints: () => ['ec2', 'logs', 'monitoring', 'xray'],
  check: (context) => needsEc2Nodes(context, "Add a node group, or use Fargate's own log router."),
};
