# All that `dgdaudit matrix --cluster` and `dgdaudit export` ask of a cluster.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: dgdaudit
rules:
  - apiGroups: [nvidia.com]
    resources: [dynamographdeployments, dynamocomponentdeployments, dynamographdeploymentrequests]
    verbs: [list]
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [list]
  - apiGroups: [""]
    resources: [services]
    verbs: [list]
  - apiGroups: [grove.io]
    resources: [podcliquesets]
    verbs: [list]
  - apiGroups: [leaderworkerset.x-k8s.io]
    resources: [leaderworkersets]
    verbs: [list]
  - apiGroups: [inference.networking.k8s.io]
    resources: [inferencepools]
    verbs: [list]
  # The operator's configuration. The name starts with that of the Helm release.
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [dynamo-platform-dynamo-operator-config]
    verbs: [get]
---
# Optional. dgdaudit lists only Docker-config Secrets and keeps only their registries, but RBAC cannot tell Secrets
# apart by type, so this role reads them all. Without it, name your pull secrets with --pull-secret.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: dgdaudit-pull-secrets
rules:
  - apiGroups: [""]
    resources: [secrets]
    verbs: [list]
