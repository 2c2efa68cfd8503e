# Three clusters in two accounts. Pull requests plan with one role and merges deploy with another: see docs/ci.md.
defaults:
  region: eu-central-1
  version: '1.36'
  tags: { team: platform }
  state:
    s3:
      bucket: acme-tfstate
      region: eu-central-1
      roleArn: arn:aws:iam::111122223333:role/state-write
      planRoleArn: arn:aws:iam::111122223333:role/state-read
  nodeGroups:
    general: { instanceTypes: [m7g.large] }

presets:
  production:
    aws:
      roleArn: arn:aws:iam::444455556666:role/eks-deploy
      planRoleArn: arn:aws:iam::444455556666:role/eks-plan
    network: { nat: per-zone }
    nodeGroups:
      general: { minSize: 3, maxSize: 12 }

clusters:
  staging:
    version: '1.37'
    protect: false
    aws:
      roleArn: arn:aws:iam::111122223333:role/eks-deploy
      planRoleArn: arn:aws:iam::111122223333:role/eks-plan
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
