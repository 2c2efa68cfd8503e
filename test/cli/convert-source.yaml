# An eksctl file that uses most of what eksctl can say. Its account and ids are made up.
apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata:
  name: shop
  region: eu-west-1
  version: '1.36'
  tags: { team: web }
  annotations: { owner: web }
kubernetesNetworkConfig: { ipFamily: IPv4, serviceIPv4CIDR: 172.20.0.0/16 }
upgradePolicy: { supportType: STANDARD }
vpc:
  id: vpc-0123456789abcdef0
  cidr: 10.0.0.0/16
  subnets:
    private:
      eu-west-1a: { id: subnet-0000000a }
      eu-west-1b: { id: subnet-0000000b }
    public:
      edge: { id: subnet-0000000c, az: eu-west-1a }
  clusterEndpoints: { publicAccess: true, privateAccess: true }
  publicAccessCIDRs: [52.95.0.0/24]
  extraCIDRs: [10.9.0.0/16]
cloudWatch:
  clusterLogging: { enableTypes: ['*'], logRetentionInDays: 30 }
secretsEncryption: { keyARN: 'arn:aws:kms:eu-west-1:012345678901:key/1234' }
accessConfig:
  authenticationMode: API_AND_CONFIG_MAP
  bootstrapClusterCreatorAdminPermissions: false
  accessEntries:
    - principalARN: arn:aws:iam::012345678901:role/teams/dev
      kubernetesUsername: dev
      kubernetesGroups: [developers]
      accessPolicies:
        - policyARN: arn:aws:eks::aws:cluster-access-policy/AmazonEKSAdminViewPolicy
          accessScope: { type: namespace, namespaces: [dev-*] }
iamIdentityMappings:
  - { arn: 'arn:aws:iam::012345678901:user/dev', username: ops, groups: ['system:masters', auditors] }
  - { arn: 'arn:aws:iam::012345678901:role/old-nodes', groups: ['system:bootstrappers', 'system:nodes'] }
iam:
  withOIDC: true
  serviceRoleARN: arn:aws:iam::012345678901:role/control-plane
  serviceAccounts:
    - metadata: { name: reader, namespace: shop, labels: { app: shop }, annotations: { note: a } }
      roleName: reader
      attachPolicyARNs: ['arn:aws:iam::aws:policy/AmazonS3ReadOnlyAccess']
      attachPolicy:
        Version: 2012-10-17
        Statement:
          Effect: Deny
          Action: s3:*
          Resource: arn:aws:s3:::home/${aws:username}
          Condition: { StringNotEquals: { 'aws:SourceAccount': 012345678901 } }
    - metadata: { name: ebs-csi-controller-sa, namespace: kube-system }
      attachRoleARN: arn:aws:iam::012345678901:role/ebs
    - metadata: { name: builder }
      roleOnly: true
      wellKnownPolicies: { imageBuilder: true }
  podIdentityAssociations:
    - namespace: dns
      serviceAccountName: reader
      createServiceAccount: true
      wellKnownPolicies: { externalDNS: true, certManager: true }
addons:
  - name: vpc-cni
    version: latest
    configurationValues: '{"env": {"WARM_IP_TARGET": "5"}}'
  - name: coredns
    version: 1.14.7-eksbuild.22
    resolveConflicts: overwrite
    configurationValues: |
      replicaCount: 3
  - name: aws-ebs-csi-driver
    version: v1.50.0-eksbuild.1
managedNodeGroups:
  - name: general
    instanceTypes: [m6i.large, m6a.large]
    spot: true
    minSize: 1
    desiredCapacity: 3
    maxSize: 6
    privateNetworking: true
    availabilityZones: [eu-west-1b]
    volumeSize: 100
    volumeType: io2
    volumeIOPS: 4000
    additionalVolumes: [{ volumeName: /dev/xvdc, volumeThroughput: 250 }]
    maxPodsPerNode: 20
    preBootstrapCommands: ['echo "${HOSTNAME}" > /etc/motd']
    securityGroups: { attachIDs: [sg-0000000a] }
    ssh: { allow: true, publicKeyName: dev }
    labels: { tier: web }
    taints: [{ key: spot, value: 'true', effect: PreferNoSchedule }]
    tags: { cost: web }
    updateConfig: { maxUnavailablePercentage: 25 }
    nodeRepairConfig: { enabled: true, maxParallelNodesRepairedCount: 1 }
    iam:
      attachPolicyARNs:
        - arn:aws:iam::aws:policy/AmazonEKSWorkerNodePolicy
        - arn:aws:iam::012345678901:policy/nodes
nodeGroups:
  - name: edge
    amiFamily: Bottlerocket
    desiredCapacity: 4
    instancesDistribution:
      instanceTypes: [c6i.large, c6a.large]
      onDemandBaseCapacity: 1
      onDemandPercentageAboveBaseCapacity: 50
      spotAllocationStrategy: capacity-optimized
      maxPrice: 0.05
    taints: { edge: 'true:NoSchedule', bare: NoExecute }
    bottlerocket: { enableAdminContainer: true, settings: { motd: Hello } }
  - name: custom
    ami: ami-0123456789abcdef0
    amiFamily: AmazonLinux2023
    instanceType: m7g.large
    subnets: [eu-west-1a]
    kubeletExtraConfig: { maxPods: 25, kubeReserved: { cpu: 300m } }
    iam: { instanceRoleARN: 'arn:aws:iam::012345678901:role/nodes' }
fargateProfiles:
  - name: jobs
    podExecutionRoleARN: arn:aws:iam::012345678901:role/pods
    selectors: [{ namespace: jobs, labels: { on: fargate } }]
    subnets: [subnet-0000000a]
    tags: { cost: jobs }
