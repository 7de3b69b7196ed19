"""What the generator needs to know beyond the schemas, which accept much that a pod or a webhook does not.

Keys are a field's name, or "Type.field" where the name alone is ambiguous.
"""

from typing import Any

QUANTITIES = ("1", 2, "500m", "0.5", "1000m", "1.5Gi", "1024Mi", "16Gi", "2e3", "10G")
WORDS = ("alpha", "beta", "cache", "edge", "models", "team-a", "x1")
TEXTS = (*WORDS, "", "true", "8000", "a b", "<a&b>", "caf\u00e9 \u2603", '{"k": "v"}', "$(POD_NAME)", "two\nlines")

_PORTS = (8000, 8080, 9090, "http", "system")
_PATHS = ("/data", "/models", "/opt/cache", "/var/run/x", "/tmp/work")
_ENV_NAMES = (
    *("HF_HOME", "HF_TOKEN", "MODEL_PATH", "A", "zeta", "DYN_LOG", "DYN_NAMESPACE", "DYN_SYSTEM_PORT", "DYN_HTTP_PORT"),
    *("DYN_HEALTH_CHECK_ENABLED", "DYN_DISCOVERY_BACKEND", "NATS_SERVER", "ETCD_ENDPOINTS", "VLLM_CACHE_ROOT"),
    *("NIXL_TELEMETRY_ENABLE", "POD_NAME", "NCCL_DEBUG", "CUDA_VISIBLE_DEVICES"),
)
_LIMITS: tuple[Any, ...] = (
    {"cpu": "8", "memory": "64Gi"},
    {"cpu": 16, "memory": "32768Mi", "ephemeral-storage": "0.1Ti"},
    {},
)
_REQUESTS = ({"cpu": "0.5"}, {"cpu": "1000m", "memory": "1.5Gi"}, {"memory": "1e9"})

SAMPLES: dict[str, tuple[Any, ...]] = {
    "EnvVar.name": _ENV_NAMES,
    "EnvVar.value": TEXTS,
    "HTTPHeader.value": TEXTS[:10],
    "ContainerPort.name": ("http", "system", "metrics", "grpc"),
    "GRPCAction.port": (9000, 9003),
    "HTTPGetAction.path": ("/live", "/health", "/v1/models"),
    "HostPathVolumeSource.path": _PATHS,
    "HostPathVolumeSource.type": ("Directory", "DirectoryOrCreate", ""),
    "NFSVolumeSource.path": _PATHS,
    "ResourceRequirements.limits": _LIMITS,
    "ResourceRequirements.requests": _REQUESTS,
    "Resources.limits": ({"cpu": "8", "memory": "64Gi"}, {"custom": {"rdma/ib": "1"}}, {}),
    "Resources.requests": _REQUESTS,
    "PodSpec.restartPolicy": ("Always",),
    "ExtraPodSpec.restartPolicy": ("Always",),
    "SeccompProfile.type": ("RuntimeDefault", "Unconfined"),
    "AppArmorProfile.type": ("RuntimeDefault", "Unconfined"),
    "ModelReference.name": ("Qwen/Qwen3-0.6B", "llama-3", "meta-llama/Llama-3.3-70B-Instruct"),
    "Toleration.operator": ("Equal",),
    "ResourceFieldSelector.resource": ("limits.cpu", "requests.memory"),
    "ObjectFieldSelector.apiVersion": ("v1",),
    "DynamoCheckpointIdentity.backendFramework": ("vllm",),
    **dict.fromkeys(("mountPath", "mountPoint", "workingDir", "terminationMessagePath"), _PATHS),
    **dict.fromkeys(("nodeAffinityPolicy", "nodeTaintsPolicy"), ("Honor", "Ignore")),
    **dict.fromkeys(("add", "drop"), (["IPC_LOCK"], ["SYS_PTRACE", "NET_RAW"])),
    **dict.fromkeys(("defaultMode", "KeyToPath.mode", "DownwardAPIVolumeFile.mode"), (256, 420, 511)),
    **dict.fromkeys(("containerPort", "hostPort"), (8000, 8081, 9090, 9400)),
    "allowPrivilegeEscalation": (True,),
    "accessModes": (["ReadWriteOnce"],),
    "divisor": ("1",),
    "dnsPolicy": ("ClusterFirst", "ClusterFirstWithHostNet", "Default"),
    "effect": ("NoExecute",),
    "expirationSeconds": (3600,),
    "fieldPath": ("metadata.name", "metadata.namespace", "metadata.labels['app']"),
    "fsGroupChangePolicy": ("OnRootMismatch", "Always"),
    "image": ("busybox:1.36", "registry.example.com/tools/agent:2", "nvcr.io/nvidia/cuda:12.8.0-base"),
    "imagePullPolicy": ("Always", "IfNotPresent", "Never"),
    "ip": ("10.0.0.7",),
    "medium": ("Memory", ""),
    "mountPropagation": ("None", "HostToContainer"),
    "nameservers": (["10.0.0.10"],),
    "operator": ("In", "NotIn"),
    "overhead": _REQUESTS,
    "port": _PORTS,
    "preemptionPolicy": ("Never", "PreemptLowerPriority"),
    "protocol": ("TCP", "TCP", "UDP"),
    "pvcName": ("compiled", "jit-cache"),
    "pullPolicy": ("Always", "IfNotPresent"),
    "scheme": ("HTTP", "HTTPS"),
    "seLinuxChangePolicy": ("Recursive",),
    "sharedMemory": ({"disabled": True}, {"size": "16Gi"}, {"size": "0.5Gi", "disabled": False}, {"size": "2048Mi"}),
    "successThreshold": (1,),
    "supplementalGroupsPolicy": ("Merge", "Strict"),
    "terminationMessagePolicy": ("File", "FallbackToLogsOnError"),
    "volumeAccessMode": ("ReadWriteOnce", "ReadWriteMany"),
    "whenUnsatisfiable": ("DoNotSchedule", "ScheduleAnyway"),
}

ONE_OF = {
    "Probe": ("exec", "tcpSocket", "grpc", *["httpGet"] * 9),
    "LifecycleHandler": ("exec", "httpGet", "sleep"),
    "EnvVar": ("value", "value", "value", "valueFrom"),
    "EnvVarSource": ("fieldRef", "resourceFieldRef", "configMapKeyRef", "secretKeyRef"),
    "EnvFromSource": ("configMapRef", "secretRef"),
    "VolumeProjection": ("secret", "configMap", "downwardAPI", "serviceAccountToken"),
    "Volume": (
        *("emptyDir", "emptyDir", "hostPath", "secret", "configMap", "persistentVolumeClaim", "persistentVolumeClaim"),
        *("projected", "downwardAPI", "nfs", "csi"),
    ),
}
"""Exactly one of these is set. A volume or a projection has nothing else but a name."""

NEEDED = frozenset(
    {
        *("name", "key", "values", "command", "image", "secretName", "hostnames", "fieldRef", "matchExpressions"),
        *("CompilationCacheConfig.mountPath", "effect", "sources", "mountPoint", "storageClass"),
        *("volumeAccessMode", "PVC.size", "IngressSpec.host"),
    }
)
"""Optional in the schema, but refused later when missing."""

NEVER = frozenset(
    {
        # These hold only together with something else, which the generator sets up itself or not at all.
        *("volumeMounts", "volumeDevices", "claims", "resourceClaims", "containers", "mainContainer", "extraPodSpec"),
        *(
            "podTemplate",
            "services",
            "components",
            "pvcs",
            "componentType",
            "subComponentType",
            "runtimeVersionOverride",
        ),
        *("DynamoComponentDeploymentSharedSpec.type", "replicas", "minAvailable", "multinode", "backendFramework"),
        *("eppConfig", "frontendSidecar", "gpuMemoryService", "failover", "checkpoint", "experimental", "restart"),
        *("topologyConstraint", "providerOverride", "Container.restartPolicy", "restartPolicyRules", "resizePolicy"),
        *("localhostProfile", "subPathExpr", "recursiveReadOnly", "minDomains", "matchLabelKeys", "mismatchLabelKeys"),
        *("DownwardAPIVolumeFile.resourceFieldRef", "matchFields", "hostIP", "hostPort", "hostPID", "hostUsers"),
        # A Deployment may not have these, or needs a feature gate for them.
        *("ephemeralContainers", "activeDeadlineSeconds", "os", "windowsOptions", "procMount", "stopSignal", "sysctls"),
        *("PodSpec.resources", "ExtraPodSpec.resources", "hostnameOverride", "schedulingGroup", "workloadRef"),
        *("Probe.terminationGracePeriodSeconds", "ObjectMeta.finalizers", "ObjectMeta.namespace", "ObjectMeta.name"),
    }
)

ANNOTATIONS = {
    "nvidia.com/enable-metrics": ("true", "false"),
    "nvidia.com/disable-image-pull-secret-discovery": ("true", "false"),
    "nvidia.com/dynamo-discovery-backend": ("kubernetes", "etcd"),
    "nvidia.com/dynamo-kube-discovery-mode": ("pod", "container"),
    "nvidia.com/vllm-distributed-executor-backend": ("mp", "ray"),
    "nvidia.com/deployment-strategy": ("Recreate", "RollingUpdate"),
    "nvidia.com/deployment-rolling-update-max-surge": ("1", "50%"),
    "nvidia.com/deployment-rolling-update-max-unavailable": ("1", "25%"),
    "sidecar.istio.io/inject": ("true", "false"),
    "example.com/note": TEXTS,
}
GRAPH_ANNOTATIONS = {
    **ANNOTATIONS,
    "nvidia.com/enable-grove": ("false", "true", "False"),
    "nvidia.com/kai-scheduler-queue": ("dynamo",),
    "nvidia.com/grove-update-strategy": ("OnDelete", "RollingRecreate"),
}
