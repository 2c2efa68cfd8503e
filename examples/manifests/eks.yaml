clusters:
  demo:
    region: us-east-1
    version: '1.36'
    nodeGroups:
      default: {}
    charts:
      hello: { path: ../charts/hello, namespace: hello }
    manifests:
      shop:
        path: k8s
        namespace: shop
        substitute:
          CLUSTER_NAME: demo
          API_KEY: { variable: shop_api_key }
        wait: true
        after: [charts.hello]
      priorities:
        objects:
          - { apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: { name: urgent }, value: 1000 }
