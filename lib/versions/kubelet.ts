const FIELDS_BY_KIND = {
  number: `
    containerLogMaxFiles containerLogMaxWorkers eventBurst eventRecordQPS evictionMaxPodGracePeriod healthzPort
    imageGCHighThresholdPercent imageGCLowThresholdPercent iptablesDropBit iptablesMasqueradeBit kubeAPIBurst
    kubeAPIQPS maxOpenFiles maxParallelImagePulls maxPods memoryThrottlingFactor nodeLeaseDurationSeconds
    nodeStatusMaxImages oomScoreAdj podPidsLimit podsPerCore port readOnlyPort registryBurst registryPullQPS`,
  boolean: `
    cgroupsPerQOS cpuCFSQuota enableContentionProfiling enableControllerAttachDetach enableDebugFlagsHandler
    enableDebuggingHandlers enableProfilingHandler enableServer enableSystemLogHandler enableSystemLogQuery
    failCgroupV1 failSwapOn kernelMemcgNotification localStorageCapacityIsolation makeIPTablesUtilChains
    mergeDefaultEvictionSettings protectKernelDefaults registerNode rotateCertificates runOnce seccompDefault
    serializeImagePulls serverTLSBootstrap singleProcessOOMKill`,
  text: `
    address cgroupDriver cgroupRoot clusterDomain configMapAndSecretChangeDetectionStrategy containerLogMaxSize
    containerLogMonitorInterval containerRuntimeEndpoint contentType cpuCFSQuotaPeriod cpuManagerPolicy
    cpuManagerReconcilePeriod evictionPressureTransitionPeriod fileCheckFrequency hairpinMode healthzBindAddress
    httpCheckFrequency imageMaximumGCAge imageMinimumGCAge imagePullCredentialsVerificationPolicy imageServiceEndpoint
    kubeReservedCgroup kubeletCgroups memoryManagerPolicy memoryReservationPolicy nodeStatusReportFrequency
    nodeStatusUpdateFrequency podCIDR podLogsDir providerID reservedSystemCPUs resolvConf runtimeRequestTimeout
    showHiddenMetricsForVersion shutdownGracePeriod shutdownGracePeriodCriticalPods staticPodPath staticPodURL
    streamingConnectionIdleTimeout syncFrequency systemCgroups systemReservedCgroup tlsCertFile tlsMinVersion
    tlsPrivateKeyFile topologyManagerPolicy topologyManagerScope volumePluginDir volumeStatsAggPeriod`,
  list: `
    allowedUnsafeSysctls clusterDNS enforceNodeAllocatable preloadedImagesVerificationAllowlist registerWithTaints
    reservedMemory shutdownGracePeriodByPodPriority tlsCipherSuites tlsCurvePreferences`,
  map: `
    authentication authorization cpuManagerPolicyOptions crashLoopBackOff evictionHard evictionMinimumReclaim
    evictionSoft evictionSoftGracePeriod featureGates kubeReserved logging memorySwap qosReserved staticPodURLHeader
    systemReserved topologyManagerPolicyOptions tracing userNamespaces`,
};

export type FieldKind = keyof typeof FIELDS_BY_KIND;

/** The fields of KubeletConfiguration v1beta1 in Kubernetes 1.36. The kubelet ignores any other. */
export const KUBELET_FIELDS = new Map(
  Object.entries(FIELDS_BY_KIND).flatMap(([kind, fields]) =>
    fields
      .trim()
      .split(/\s+/)
      .map((field) => [field, kind as FieldKind]),
  ),
);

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
