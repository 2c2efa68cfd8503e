# A cluster that something else made. "eks-kit upgrade legacy --to 1.36 --check" tells which word each adopt needs.
clusters:
  legacy:
    existing: true
    region: eu-west-1
    version: '1.36'
    addons:
      vpc-cni: { adopt: self-managed, prefixDelegation: true }
      kube-proxy: { adopt: self-managed }
      coredns: { adopt: managed, configuration: { replicaCount: 3 } }
