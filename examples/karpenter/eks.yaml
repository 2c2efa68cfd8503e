clusters:
  elastic:
    region: eu-west-1
    version: '1.36'
    # Karpenter runs on these two, and launches every other node.
    nodeGroups:
      system: { instanceTypes: [m7g.large], minSize: 2 }
    catalog:
      karpenter:
        defaultNodePool:
          amiAlias: al2023@v20260724
          architectures: [amd64, arm64]
          capacityTypes: [spot, on-demand]
          cpuLimit: 200
