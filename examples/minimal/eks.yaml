clusters:
  demo:
    region: us-east-1
    version: '1.36'
    nodeGroups:
      default: {}
