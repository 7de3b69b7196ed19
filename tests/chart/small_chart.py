"""A small chart in the shape of dynamo-platform: a local operator subchart, and remote NATS and Grove."""

import json

from dgdaudit.live.registry import REPOSITORY
from tests.chart.local_registry import archive

OPERATOR = "components/operator"
DGD_CRD = "dynamographdeployments.nvidia.com"

DEPLOYMENT = """
apiVersion: apps/v1
kind: Deployment
metadata:
  name: manager
spec:
  replicas: {{ .Values.replicas }}
  strategy: {{ toJson .Values.strategy }}
  selector:
    matchLabels: {app: manager}
  template:
    metadata:
      labels: {{ toJson (merge (dict "app" "manager") .Values.podLabels) }}
    spec:
      {{- if .Values.upgradeCRD }}
      initContainers: [{name: crd-apply, image: crd-apply}]
      {{- end }}
      containers:
        - name: manager
          {{- with .Values.controllerManager.manager.image }}
          image: {{ .repository }}:{{ .tag | default $.Chart.AppVersion }}
          {{- end }}
          args:
            - --operator-version={{ .Chart.AppVersion }}
"""
CONFIG = """
apiVersion: v1
kind: ConfigMap
metadata:
  name: config
data:
  config.yaml: |
    apiVersion: operator.config.dynamo.nvidia.com/v1alpha1
    kind: OperatorConfiguration
    {{- if .Values.natsAddr }}
    infrastructure: {natsAddress: {{ quote .Values.natsAddr }}}
    {{- else if .Values.global.nats.install }}
    infrastructure: {natsAddress: "nats://{{ .Release.Name }}-nats.{{ .Release.Namespace }}:4222"}
    {{- end }}
    {{- with .Values.settings }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
"""
WEBHOOK = """
apiVersion: v1
kind: Service
metadata:
  name: webhook
spec:
  selector: {app: manager}
  ports: [{port: 443}]
{{- if .Values.failurePolicy }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: validating
webhooks:
  - name: dgd.nvidia.com
    failurePolicy: {{ .Values.failurePolicy }}
    sideEffects: None
    admissionReviewVersions: [v1]
    clientConfig:
      service: {name: webhook, namespace: {{ .Release.Namespace }}}
    rules:
      - {apiGroups: [nvidia.com], apiVersions: ["*"], operations: [UPDATE], resources: [dynamographdeployments]}
{{- end }}
"""


def crd(schema=None, versions=None, kind="DynamoGraphDeployment", **spec):
    root = {"type": "object", "properties": {"spec": schema or {"type": "object"}}}
    plural = f"{kind.lower()}s"
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.nvidia.com"},
        "spec": {
            "group": "nvidia.com",
            "names": {"kind": kind, "plural": plural},
            "scope": "Namespaced",
            "versions": [
                {"name": name, "served": True, "storage": False, "schema": {"openAPIV3Schema": root}, **facts}
                for name, facts in (versions or {"v1alpha1": {"storage": True}}).items()
            ],
            **spec,
        },
    }


def chart_files(version="1.3.0", nats=False, crds=None, files=(), **defaults):
    """`defaults` are the operator's values."""
    dependencies = [
        {"name": "dynamo-operator", "version": version, "repository": f"file://{OPERATOR}"},
        {
            "name": "nats",
            "version": "1.3.2",
            "repository": "https://charts.invalid",
            "condition": "global.nats.install",
        },
        {"name": "grove-charts", "alias": "grove", "version": "v0.1.0", "repository": "oci://charts.invalid"}
        | {"condition": "global.grove.install"},
    ]
    values = {
        **{"replicas": 1, "strategy": {"type": "Recreate"}, "failurePolicy": "Fail", "upgradeCRD": True},
        **{"natsAddr": "", "podLabels": {}, "settings": {}},
        "controllerManager": {"manager": {"image": {"repository": REPOSITORY, "tag": ""}}},
    }
    facts = {"apiVersion": "v2", "version": version}
    documents = {
        "Chart.yaml": facts | {"name": "dynamo-platform", "dependencies": dependencies},
        "values.yaml": {"global": {"nats": {"install": nats}, "grove": {"install": False}}},
        f"{OPERATOR}/Chart.yaml": facts | {"name": "dynamo-operator", "appVersion": version},
        f"{OPERATOR}/values.yaml": values | defaults,
        **{f"{OPERATOR}/crds/{index}.yaml": each for index, each in enumerate([crd()] if crds is None else crds)},
    }
    return {
        **{name: json.dumps(document) for name, document in documents.items()},
        f"{OPERATOR}/templates/deployment.yaml": DEPLOYMENT,
        f"{OPERATOR}/templates/config.yaml": CONFIG,
        f"{OPERATOR}/templates/webhook.yaml": WEBHOOK,
        **dict(files),
    }


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def small_chart(folder, *arguments, **options):
    return write(folder, chart_files(*arguments, **options))


def packaged(*arguments, **options):
    """As `helm package` lays it out."""
    files = chart_files(*arguments, **options)
    return archive(
        {f"dynamo-platform/{name.replace(OPERATOR, 'charts/dynamo-operator')}": text for name, text in files.items()}
    )


def subchart(name, version, **templates):
    facts = json.dumps({"apiVersion": "v2", "name": name, "version": version})
    files = {f"{name}/templates/{title}.yaml": text for title, text in templates.items()}
    return {f"charts/{name}-{version}.tgz": archive({f"{name}/Chart.yaml": facts, **files})}
