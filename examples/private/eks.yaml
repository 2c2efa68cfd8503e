clusters:
  private:
    region: eu-central-1
    version: '1.36'
    # No route to the internet: nodes reach AWS through VPC endpoints, and pull images only from ECR.
    network: { cidr: 10.30.0.0/16, nat: none }
    # The platform stack must be deployed from this range, which needs a route into the VPC.
    endpoint: { public: false, privateCidrs: [10.0.0.0/16] }
    nodeGroups:
      default: { amiFamily: bottlerocket, ssm: true }
