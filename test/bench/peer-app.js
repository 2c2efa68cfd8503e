// The benchmark's workload for aws-cdk-lib, which NODE_PATH supplies. Arguments: clusters, and objects in each.
const { App, Stack, aws_ec2: ec2, aws_eks_v2: eks, aws_lambda: lambda } = require('aws-cdk-lib');

const [clusters, objects] = process.argv.slice(2).map(Number);
const app = new App();
for (let index = 0; index < clusters; index++) {
  const stack = new Stack(app, `c${index}`);
  const layer = 'arn:aws:lambda:us-east-1:111122223333:layer:kubectl:1';
  const cluster = new eks.Cluster(stack, 'Cluster', {
    version: eks.KubernetesVersion.of('1.36'),
    vpc: new ec2.Vpc(stack, 'Vpc'),
    defaultCapacityType: eks.DefaultCapacityType.NODEGROUP,
    defaultCapacity: 0,
    kubectlProviderOptions: { kubectlLayer: lambda.LayerVersion.fromLayerVersionArn(stack, 'Kubectl', layer) },
  });
  for (const name of ['general', 'batch']) cluster.addNodegroupCapacity(name);
  for (const addonName of ['vpc-cni', 'kube-proxy', 'coredns']) new eks.Addon(stack, addonName, { cluster, addonName });
  cluster.addHelmChart('argocd', {
    repository: 'https://argoproj.github.io/argo-helm',
    chart: 'argo-cd',
    version: '10.11.0',
    namespace: 'argocd',
  });
  for (let number = 0; number < objects; number++) {
    cluster.addManifest(`settings-${number}`, {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name: `settings-${number}`, namespace: 'default' },
      data: { value: `number ${number}` },
    });
  }
}
app.synth();
