# yaml-language-server: $schema=eks.schema.json
clusters:
  demo:
    region: us-east-1
    version: '1.36'
    nodeGroups:
      default: {}
    addons:
      vpc-cni: { prefixDelegation: true }
    charts:
      hello:
        path: examples/charts/hello
        namespace: hello
        values: { greeting: Hello from eks.yaml }
