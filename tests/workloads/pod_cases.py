"""Pod specs, and what kube-apiserver 1.34 does with a Deployment of each."""

HTTP = {"httpGet": {"port": 80}}
HARD = "requiredDuringSchedulingIgnoredDuringExecution"
SOFT = "preferredDuringSchedulingIgnoredDuringExecution"
SIDECAR = {"name": "side", "image": "side:1", "resources": {}}
SPREAD = {"maxSkew": 1, "topologyKey": "zone", "whenUnsatisfiable": "ScheduleAnyway"}


def pod(main=None, **fields):
    container = {"name": "main", "image": "app:1", "resources": {}, **(main or {})}
    return {"containers": [container], "volumes": [{"name": "data", "emptyDir": {}}], **fields}


def main(**fields):
    return pod(fields)


def volume(**source):
    return pod(volumes=[{"name": "data", **source}])


def mount(**fields):
    return main(volumeMounts=[{"name": "data", "mountPath": "/data", **fields}])


def resources(**fields):
    return main(resources=fields)


def value_from(**source):
    return main(env=[{"name": "A", "valueFrom": source}])


def on_nodes(**expression):
    terms = {"nodeSelectorTerms": [{"matchExpressions": [{"key": "gpu", **expression}]}]}
    return pod(affinity={"nodeAffinity": {HARD: terms}})


def near(**term):
    return pod(affinity={"podAffinity": {HARD: [{"topologyKey": "zone", **term}]}})


def deployment(spec):
    labels = {"app": "a"}
    template = {"metadata": {"labels": labels}, "spec": spec}
    return {
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": {"name": "app", "namespace": "default"},
        "spec": {"selector": {"matchLabels": labels}, "template": template},
    }


# Each with a part of the path that the refusal names.
REFUSED = [
    ("image", pod(containers=[{"name": "main", "resources": {}}])),
    ("containers[0].name", main(name="Main")),
    ("initContainers[0].name", pod(initContainers=[{**SIDECAR, "name": "main"}])),
    ("initContainers[0].readinessProbe", pod(initContainers=[{**SIDECAR, "readinessProbe": HTTP}])),
    ("imagePullPolicy", main(imagePullPolicy="always")),
    ("ports[1].name", main(ports=[{"name": "a", "containerPort": 1}, {"name": "a", "containerPort": 2}])),
    ("ports[0].name", main(ports=[{"name": "a-very-long-port", "containerPort": 1}])),
    ("ports[0].name", main(ports=[{"name": "80", "containerPort": 1}])),
    ("containerPort", main(ports=[{"containerPort": 70000}])),
    ("protocol", main(ports=[{"containerPort": 1, "protocol": "HTTP"}])),
    ("ports", main(ports=[{"containerPort": 1, "hostPort": 9}, {"containerPort": 2, "hostPort": 9}])),
    ("hostPort", pod({"ports": [{"containerPort": 1, "hostPort": 9}]}, hostNetwork=True)),
    ("env[0].name", main(env=[{"name": "A=B"}])),
    ("valueFrom", main(env=[{"name": "A", "value": "1", "valueFrom": {"fieldRef": {"fieldPath": "spec.nodeName"}}}])),
    ("valueFrom", value_from()),
    ("fieldPath", value_from(fieldRef={"fieldPath": "status.phase"})),
    ("fieldPath", value_from(fieldRef={"fieldPath": "metadata.labels"})),
    ("resource", value_from(resourceFieldRef={"resource": "limits.nvidia.com/gpu", "divisor": "0"})),
    ("secretKeyRef.name", value_from(secretKeyRef={"name": "${SECRET}", "key": "k"})),
    ("secretKeyRef.key", value_from(secretKeyRef={"name": "s", "key": "a/b"})),
    ("secretRef.name", main(envFrom=[{"secretRef": {}}])),
    ("volumeMounts[0].name", mount(name="missing")),
    ("volumeMounts[1].mountPath", main(volumeMounts=[{"name": "data", "mountPath": "/data"}] * 2)),
    ("subPath", mount(subPath="../up")),
    ("subPathExpr", mount(subPath="a", subPathExpr="b")),
    ("mountPropagation", mount(mountPropagation="Bidirectional")),
    ("recursiveReadOnly", mount(recursiveReadOnly="Enabled")),
    ("volumeDevices[0]", main(volumeDevices=[{"name": "data", "devicePath": "/dev/x"}])),
    ("requests", resources(limits={"memory": "1Gi"}, requests={"memory": "1100M"})),
    ("requests", resources(limits={"nvidia.com/gpu": "2"}, requests={"nvidia.com/gpu": "1"})),
    ("limits", resources(requests={"nvidia.com/gpu": "1"})),
    ("limits[nvidia.com/gpu]", resources(limits={"nvidia.com/gpu": "500m"})),
    ("limits[gpu]", resources(limits={"gpu": "1"})),
    ("limits[cpu]", resources(limits={"cpu": "-1"})),
    ("resources", resources(limits={"hugepages-2Mi": "4Mi"})),
    ("limits[hugepages-2Mi]", resources(limits={"hugepages-2Mi": "3Mi", "cpu": "1"})),
    ("claims[0]", resources(claims=[{"name": "gpu"}])),
    ("livenessProbe", main(livenessProbe={**HTTP, "exec": {"command": ["true"]}})),
    ("readinessProbe", main(readinessProbe={"periodSeconds": 5})),
    ("exec.command", main(livenessProbe={"exec": {}})),
    ("successThreshold", main(startupProbe={**HTTP, "successThreshold": 2})),
    ("timeoutSeconds", main(startupProbe={**HTTP, "timeoutSeconds": -1})),
    ("terminationGracePeriodSeconds", main(readinessProbe={**HTTP, "terminationGracePeriodSeconds": 5})),
    ("httpGet.port", main(livenessProbe={"httpGet": {"port": "8000"}})),
    ("httpGet.scheme", main(livenessProbe={"httpGet": {"port": 80, "scheme": "http"}})),
    ("preStop", main(lifecycle={"preStop": {}})),
    ("preStop.sleep", main(lifecycle={"preStop": {"sleep": {"seconds": 31}}})),
    ("runAsUser", main(securityContext={"runAsUser": -1})),
    ("securityContext", main(securityContext={"privileged": True, "allowPrivilegeEscalation": False})),
    ("localhostProfile", pod(securityContext={"seccompProfile": {"type": "Localhost"}})),
    ("volumes[1].name", pod(volumes=[{"name": "data"}] * 2)),
    ("volumes[0].name", volume(name="Model_Cache")),
    ("volumes[0]", volume(emptyDir={}, secret={"secretName": "s"})),
    ("claimName", volume(persistentVolumeClaim={"claimName": ""})),
    ("hostPath.path", volume(hostPath={"path": "/a/../b"})),
    ("hostPath.type", volume(hostPath={"path": "/a", "type": "Folder"})),
    ("nfs.path", volume(nfs={"server": "s", "path": "relative"})),
    ("defaultMode", volume(configMap={"name": "c", "defaultMode": 755})),
    ("items[0].path", volume(secret={"secretName": "s", "items": [{"key": "k", "path": "/k"}]})),
    ("fieldPath", volume(downwardAPI={"items": [{"path": "p", "fieldRef": {"fieldPath": "spec.nodeName"}}]})),
    (
        "expirationSeconds",
        volume(projected={"sources": [{"serviceAccountToken": {"path": "t", "expirationSeconds": 5}}]}),
    ),
    ("accessModes", volume(ephemeral={"volumeClaimTemplate": {"metadata": {}, "spec": {"resources": {}}}})),
    ("restartPolicy", pod(restartPolicy="Never")),
    ("activeDeadlineSeconds", pod(activeDeadlineSeconds=5)),
    ("serviceAccountName", pod(serviceAccountName="Admin")),
    ("dnsConfig", pod(dnsPolicy="None")),
    ("nameservers", pod(dnsConfig={"nameservers": ["dns.example"]})),
    ("hostAliases[0].ip", pod(hostAliases=[{"ip": "host"}])),
    ("shareProcessNamespace", pod(hostPID=True, shareProcessNamespace=True)),
    ("resourceClaims[0]", pod(resourceClaims=[{"name": "gpu"}])),
    ("nodeSelector", pod(nodeSelector={"gpu": "${GPU}"})),
    ("tolerations[0].operator", pod(tolerations=[{"key": "gpu", "operator": "Exists", "value": "a"}])),
    ("tolerations[0].operator", pod(tolerations=[{"effect": "NoSchedule"}])),
    ("tolerations[0].effect", pod(tolerations=[{"key": "gpu", "tolerationSeconds": 5}])),
    ("values", on_nodes(operator="In")),
    ("values", on_nodes(operator="In", values=["a b"])),
    ("operator", on_nodes(operator="Equals", values=["a"])),
    ("weight", pod(affinity={"nodeAffinity": {SOFT: [{"weight": 0, "preference": {}}]}})),
    ("matchLabels", near(labelSelector={"matchLabels": {"graph": "${NAME}"}})),
    ("topologyKey", near(topologyKey="")),
    ("matchLabelKeys", near(matchLabelKeys=["app"])),
    ("maxSkew", pod(topologySpreadConstraints=[{**SPREAD, "maxSkew": 0}])),
    ("minDomains", pod(topologySpreadConstraints=[{**SPREAD, "minDomains": 2}])),
    ("topologySpreadConstraints", pod(topologySpreadConstraints=[SPREAD, SPREAD])),
]

ACCEPTED = [
    main(ports=[{"containerPort": 1}, {"containerPort": 1}]),
    main(env=[{"name": "a.b-c 1"}, {"name": "A"}, {"name": "A"}]),
    main(envFrom=[{"prefix": "1-", "configMapRef": {"name": "settings-"}}]),
    main(readinessProbe={"grpc": {"port": 9, "service": None}, "successThreshold": 2}),
    main(lifecycle={"preStop": {"sleep": {"seconds": 0}}, "postStart": HTTP}),
    value_from(fieldRef={"fieldPath": "metadata.annotations['Example.com/A']"}),
    value_from(resourceFieldRef={"resource": "limits.cpu", "divisor": "0"}),
    mount(subPath="a..b", readOnly=True, recursiveReadOnly="IfPossible"),
    resources(limits={"memory": "1Gi", "cpu": "1500u"}, requests={"memory": "1G", "ephemeral-storage": "1Gi"}),
    resources(limits={"hugepages-2Mi": "4Mi", "cpu": "1", "rdma/ib": "1"}, requests={"rdma/ib": "1"}),
    pod(initContainers=[{**SIDECAR, "restartPolicy": "Always", "startupProbe": HTTP}]),
    pod({"ports": [{"containerPort": 1}]}, hostNetwork=True, serviceAccount="old"),
    pod(tolerations=[{"operator": "Exists"}], topologySpreadConstraints=[SPREAD]),
    pod(affinity={"nodeAffinity": {SOFT: [{"weight": 1, "preference": {}}]}}),
    on_nodes(operator="Gt", values=["1"]),
    volume(),
    volume(hostPath={"path": "/a"}),
    volume(rbd={"monitors": ["m"], "image": "i"}),
    volume(projected={"sources": [{"serviceAccountToken": {"path": "t"}}, {"configMap": {"name": "c"}}]}),
    volume(downwardAPI={"items": [{"path": "p", "fieldRef": {"fieldPath": "metadata.labels"}}]}),
]

PULL_POLICIES = {
    "app": "Always",
    "app:latest": "Always",
    "registry.example:5000/team/app": "Always",
    f"app:latest@sha256:{'a' * 64}": "Always",
    "app:1": "IfNotPresent",
    f"app@sha256:{'a' * 64}": "IfNotPresent",
    "<your-registry>/app:latest": "IfNotPresent",
    "registry.example/App": "IfNotPresent",
    "${IMAGE}": "IfNotPresent",
}
