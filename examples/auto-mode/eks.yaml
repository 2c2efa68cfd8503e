clusters:
  auto:
    region: us-east-1
    version: '1.36'
    autoMode: true
