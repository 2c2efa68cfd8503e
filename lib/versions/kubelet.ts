/** The fields of KubeletConfiguration v1beta1 in Kubernetes 1.36. The kubelet ignores any other. */
export const KUBELET_FIELDS = `
  address allowedUnsafeSysctls authentication authorization cgroupDriver cgroupRoot cgroupsPerQOS clusterDNS
  clusterDomain configMapAndSecretChangeDetectionStrategy containerLogMaxFiles containerLogMaxSize
  containerLogMaxWorkers containerLogMonitorInterval containerRuntimeEndpoint contentType cpuCFSQuota
  cpuCFSQuotaPeriod cpuManagerPolicy cpuManagerPolicyOptions cpuManagerReconcilePeriod crashLoopBackOff
  enableContentionProfiling enableControllerAttachDetach enableDebugFlagsHandler enableDebuggingHandlers
  enableProfilingHandler enableServer enableSystemLogHandler enableSystemLogQuery enforceNodeAllocatable eventBurst
  eventRecordQPS evictionHard evictionMaxPodGracePeriod evictionMinimumReclaim evictionPressureTransitionPeriod
  evictionSoft evictionSoftGracePeriod failCgroupV1 failSwapOn featureGates fileCheckFrequency hairpinMode
  healthzBindAddress healthzPort httpCheckFrequency imageGCHighThresholdPercent imageGCLowThresholdPercent
  imageMaximumGCAge imageMinimumGCAge imagePullCredentialsVerificationPolicy imageServiceEndpoint iptablesDropBit
  iptablesMasqueradeBit kernelMemcgNotification kubeAPIBurst kubeAPIQPS kubeReserved kubeReservedCgroup
  kubeletCgroups localStorageCapacityIsolation logging makeIPTablesUtilChains maxOpenFiles maxParallelImagePulls
  maxPods memoryManagerPolicy memoryReservationPolicy memorySwap memoryThrottlingFactor mergeDefaultEvictionSettings
  nodeLeaseDurationSeconds nodeStatusMaxImages nodeStatusReportFrequency nodeStatusUpdateFrequency oomScoreAdj
  podCIDR podLogsDir podPidsLimit podsPerCore port preloadedImagesVerificationAllowlist protectKernelDefaults
  providerID qosReserved readOnlyPort registerNode registerWithTaints registryBurst registryPullQPS reservedMemory
  reservedSystemCPUs resolvConf rotateCertificates runOnce runtimeRequestTimeout seccompDefault serializeImagePulls
  serverTLSBootstrap showHiddenMetricsForVersion shutdownGracePeriod shutdownGracePeriodByPodPriority
  shutdownGracePeriodCriticalPods singleProcessOOMKill staticPodPath staticPodURL staticPodURLHeader
  streamingConnectionIdleTimeout syncFrequency systemCgroups systemReserved systemReservedCgroup tlsCertFile
  tlsCipherSuites tlsCurvePreferences tlsMinVersion tlsPrivateKeyFile topologyManagerPolicy
  topologyManagerPolicyOptions topologyManagerScope tracing userNamespaces volumePluginDir volumeStatsAggPeriod
`
  .trim()
  .split(/\s+/);

/** The fields for which Bottlerocket has a setting of the same form, under `settings.kubernetes`. */
export const BOTTLEROCKET_KUBELET_SETTINGS = new Map([
  ['allowedUnsafeSysctls', 'allowed-unsafe-sysctls'],
  ['clusterDNS', 'cluster-dns-ip'],
  ['clusterDomain', 'cluster-domain'],
  ['containerLogMaxFiles', 'container-log-max-files'],
  ['containerLogMaxSize', 'container-log-max-size'],
  ['containerLogMaxWorkers', 'container-log-max-workers'],
  ['containerLogMonitorInterval', 'container-log-monitor-interval'],
  ['cpuCFSQuota', 'cpu-cfs-quota-enforced'],
  ['cpuManagerPolicy', 'cpu-manager-policy'],
  ['cpuManagerReconcilePeriod', 'cpu-manager-reconcile-period'],
  ['eventBurst', 'event-burst'],
  ['eventRecordQPS', 'event-qps'],
  ['evictionHard', 'eviction-hard'],
  ['evictionMaxPodGracePeriod', 'eviction-max-pod-grace-period'],
  ['evictionSoft', 'eviction-soft'],
  ['evictionSoftGracePeriod', 'eviction-soft-grace-period'],
  ['imageGCHighThresholdPercent', 'image-gc-high-threshold-percent'],
  ['imageGCLowThresholdPercent', 'image-gc-low-threshold-percent'],
  ['imageMaximumGCAge', 'image-maximum-gc-age'],
  ['imageMinimumGCAge', 'image-minimum-gc-age'],
  ['kubeAPIBurst', 'kube-api-burst'],
  ['kubeAPIQPS', 'kube-api-qps'],
  ['kubeReserved', 'kube-reserved'],
  ['maxParallelImagePulls', 'max-parallel-image-pulls'],
  ['memoryManagerPolicy', 'memory-manager-policy'],
  ['podPidsLimit', 'pod-pids-limit'],
  ['registryBurst', 'registry-burst'],
  ['registryPullQPS', 'registry-qps'],
  ['reservedSystemCPUs', 'reserved-cpus'],
  ['seccompDefault', 'seccomp-default'],
  ['serverTLSBootstrap', 'server-tls-bootstrap'],
  ['shutdownGracePeriod', 'shutdown-grace-period'],
  ['shutdownGracePeriodCriticalPods', 'shutdown-grace-period-for-critical-pods'],
  ['singleProcessOOMKill', 'single-process-oom-kill'],
  ['systemReserved', 'system-reserved'],
  ['topologyManagerPolicy', 'topology-manager-policy'],
  ['topologyManagerScope', 'topology-manager-scope'],
]);
