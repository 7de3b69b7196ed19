# The kube-rs operator of NVIDIA/OpenShell#2139 (crate openshell-operator).
#
#   dgdaudit handoff runtimes.yaml --subject openshell.yaml --from-source OLD --to-source NEW
#
# OLD and NEW are folders that each hold the crate's two programs, openshell-operator and openshell-crd-gen.
resource:
  group: openshell.io
  kind: SandboxRuntime

proof:
  began: '"message":"reconciling SandboxRuntime","name":"(?P<name>[^"]+)","namespace":"(?P<namespace>[^"]+)"'
  reconciled: '"message":"reconciled","name":"(?P<name>[^"]+)","namespace":"(?P<namespace>[^"]+)"'
  failed: 'reconciler for object SandboxRuntime\.[^/]+/(?P<name>\S+)\.(?P<namespace>[^.\s]+) failed'

failure:
  field: status.phase
  equals: Error
  message: status.message

both:
  crds:
    - command: ["${source}/openshell-crd-gen"]
  # Its listeners default to every interface.
  command:
    - ${source}/openshell-operator
    - --metrics-addr=127.0.0.1:${free_port}
    - --webhook-addr=127.0.0.1:${webhook_port}
    - --tls-cert=${cert_dir}/tls.crt
    - --tls-key=${cert_dir}/tls.key
  # The crate serves these two paths, and ships no registration for them.
  webhooks:
    - apiVersion: admissionregistration.k8s.io/v1
      kind: MutatingWebhookConfiguration
      metadata: {name: openshell}
      webhooks:
        - &webhook
          name: sandboxruntimes.openshell.io
          clientConfig: {service: {path: /mutate}}
          admissionReviewVersions: [v1]
          sideEffects: None
          rules:
            - {apiGroups: [openshell.io], apiVersions: [v1alpha1], resources: [sandboxruntimes], operations: [CREATE, UPDATE]}
    - apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingWebhookConfiguration
      metadata: {name: openshell}
      webhooks:
        - <<: *webhook
          clientConfig: {service: {path: /validate}}
