import { stringify } from 'yaml';
import { crd } from './objects';

// It takes the service account from where the real charts do, and shows the values that it got.
const TEMPLATE = `{{- $account := .Values.serviceAccount | default (.Values.rbac).serviceAccount }}
{{- if ($account).name }}
apiVersion: v1
kind: ServiceAccount
metadata: { name: {{ $account.name }}, annotations: {{ $account.annotations | toJson }} }
---
{{- end }}
apiVersion: v1
kind: ConfigMap
metadata: { name: {{ .Release.Name }}-values }
data: { values: {{ .Values | toJson | quote }} }
`;

export const chartFiles = (name, template = TEMPLATE) => ({
  [`charts/${name}/Chart.yaml`]: { apiVersion: 'v2', name, version: '1.0.0' },
  [`charts/${name}/templates/all.yaml`]: template,
});

export const documents = (...objects) => objects.map((object) => stringify(object)).join('---\n');

const ec2NodeClass = crd('EC2NodeClass', { group: 'karpenter.k8s.aws', scope: 'Cluster' });
ec2NodeClass.spec.names.plural = 'ec2nodeclasses';
ec2NodeClass.metadata.name = 'ec2nodeclasses.karpenter.k8s.aws';

/** Small charts that stand in for those of the catalogue, whose repositories cannot be reached. */
export const STAND_INS = {
  ...chartFiles('any'),
  ...chartFiles('karpenter-crd', documents(crd('NodePool', { group: 'karpenter.sh', scope: 'Cluster' }), ec2NodeClass)),
};
