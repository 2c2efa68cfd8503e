clusters:
  shared:
    region: eu-west-1
    version: '1.36'
    network:
      vpcId: vpc-0123456789abcdef0
      subnetIds: [subnet-0123456789abcdef1, subnet-0123456789abcdef2]
      serviceCidr: 172.20.0.0/16
    nodeGroups:
      default: { minSize: 2, maxSize: 4 }
