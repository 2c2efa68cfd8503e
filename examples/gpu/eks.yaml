clusters:
  ml:
    region: us-east-1
    version: '1.36'
    nodeGroups:
      system: {}
      # The instance types choose the NVIDIA image.
      gpu:
        instanceTypes: [g6.xlarge, g5.xlarge]
        minSize: 1
        maxSize: 4
        diskSizeGiB: 200
        volumes: { /dev/xvda: { throughputMiBps: 500 } }
        taints: [{ key: nvidia.com/gpu, effect: NoSchedule }]
        nodeRepair: true
    catalog:
      nvidia-device-plugin: {}
