clusters:
  serverless:
    region: us-east-1
    version: '1.36'
    fargateProfiles:
      # CoreDNS needs a profile too.
      system:
        selectors: [{ namespace: kube-system }]
      apps:
        selectors:
          - { namespace: default }
          - { namespace: 'team-*', labels: { compute: fargate } }
