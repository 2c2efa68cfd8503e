defaults:
  region: eu-central-1
  version: '1.36'
  tags: { team: platform }
  nodeGroups:
    general: { instanceTypes: [m7g.large] }

presets:
  production:
    state: { s3: { bucket: acme-tfstate, region: eu-central-1 } }
    network: { nat: per-zone }
    nodeGroups:
      general: { minSize: 3, maxSize: 12 }

clusters:
  staging:
    version: '1.37'
    protect: false
    network: { cidr: 10.1.0.0/16, zones: 2 }
  prod-eu:
    extends: [production]
    clusterName: prod
    network: { cidr: 10.2.0.0/16 }
  prod-us:
    extends: [production]
    clusterName: prod
    region: us-east-2
    network: { cidr: 10.3.0.0/16 }
