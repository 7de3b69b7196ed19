# Known incidents, by the release that brings them. Each has a folder with dgd.yaml and near-miss.yaml.
# What is expected comes from upstream's threads, notes and source, never from dgdaudit's own output.
# The keys are the fields of Case in dgdaudit/catalog/cases.py.

discovery-labels:
  summary: Operator 1.1 adds two discovery labels to every pod, so every DGD rolls with its hash unchanged.
  link: https://github.com/ai-dynamo/dynamo/pull/8067
  options: --from 1.0.2 --to 1.1.1 --provider grove
  verdict: rolls
  rule: pod-template-changed
  change: discovery-labels-on-pods
  near_miss_options: --set global.etcd.install=true

three-node-clique:
  summary: On three or more nodes, operator 1.1 raises the worker clique's minAvailable, which Grove does not let
    change.
  link: https://github.com/ai-dynamo/dynamo/pull/7905
  options: --from 1.0.2 --to 1.1.1 --provider grove
  verdict: breaks
  rule: immutable-field
  change: multinode-needs-every-node
  near_miss_verdict: rolls

shared-memory-disabled:
  summary: Operator 1.1 refuses to create a DGD with sharedMemory.disabled, because its own webhook adds a size.
  link: https://github.com/ai-dynamo/dynamo/pull/7309
  options: --from 1.0.2 --to 1.1.1 --provider grove
  verdict: rolls
  rule: recreate-refused
  change: shared-memory-cannot-be-disabled
  near_miss_verdict: rolls

model-volume-dropped:
  summary: Operator 1.2 loses a service's volumeMounts where its main container has mounts too, so workers restart
    without their model volume.
  link: https://github.com/ai-dynamo/dynamo/pull/11263
  options: --from 1.1.1 --to 1.2.0 --provider grove
  verdict: rolls
  rule: pod-template-changed
  change: service-mounts-lost-in-conversion

inference-pool-selector:
  summary: From operator 1.2 the InferencePool selects a label that the running workers lack, so it matches none of
    them.
  link: https://github.com/ai-dynamo/dynamo/issues/9700
  options: --from 1.1.1 --to 1.2.0 --provider grove
  verdict: breaks
  rule: selector-mismatch
  change: pool-selects-worker-class

lws-per-replica:
  summary: Operator 1.2 keeps the first of a component's LeaderWorkerSets, and deletes those of the other replicas.
  link: https://github.com/ai-dynamo/dynamo/pull/5468
  options: --from 1.1.1 --to 1.2.0 --provider lws
  verdict: rolls
  rule: workload-removed
  change: one-lws-per-component

two-pull-secrets:
  summary: Up to 1.1 the operator lists several pull secrets for one registry in no fixed order, so pods may roll
    when it restarts.
  link: https://github.com/ai-dynamo/dynamo/pull/9826
  options: --from 1.1.1 --to 1.2.0 --provider deployment --pull-secret team=registry.example.com --pull-secret robot=registry.example.com
  verdict: unknown
  rule: not-checked

model-volume-restored:
  summary: Operator 1.3 brings back the volumeMounts that 1.2 lost, so the same workers roll again.
  link: https://github.com/ai-dynamo/dynamo/pull/11263
  options: --from 1.2.0 --to 1.3.0 --provider deployment
  verdict: rolls
  rule: pod-template-changed
  change: both-volume-mounts-converted

grove-upgrade:
  summary: Grove hashes a Go struct that Kubernetes 1.35 changed, so the 1.4 chart, where it installs Grove, replaces
    every one of its pods.
  link: https://github.com/ai-dynamo/grove/issues/709
  options: --from 1.3.0 --to 1.4.0 --provider grove --set global.nats.install=true,global.grove.install=true
  verdict: rolls
  rule: grove-replaces-pods
  change: grove-built-with-kubernetes-1-35
  near_miss_options: --provider deployment

topology-constraint:
  summary: Grove alpha.11 replaced packDomain, so operator 1.4 rewrites the topology constraint of a running PodCliqueSet.
  link: https://github.com/ai-dynamo/dynamo/issues/11399
  options: --from 1.3.0 --to 1.4.0 --provider grove --set global.nats.install=true,global.grove.install=true
  verdict: rolls
  rule: unclassified-difference
  change: topology-pack-required
  near_miss_verdict: rolls

nats-off:
  summary: The 1.4 chart no longer installs NATS by default, so NATS_SERVER drops out of every pod.
  link: https://github.com/ai-dynamo/dynamo/pull/11951
  options: --from 1.3.0 --to 1.4.0 --provider deployment
  verdict: rolls
  rule: pod-template-changed
  change: nats-off-by-default
  near_miss_options: --set global.nats.install=true

latest-tag:
  summary: From operator 1.4 a DGD whose image tag is no version keeps running, but cannot be re-created.
  link: https://github.com/ai-dynamo/dynamo/pull/10494
  options: --from 1.3.0 --to 1.4.0 --provider deployment --set global.nats.install=true
  verdict: warns
  rule: recreate-refused
  change: runtime-version-required

checkpoint-without-operator-support:
  summary: From 1.4 an operator with checkpoints switched off refuses every update of a DGD that enables one.
  link: https://github.com/ai-dynamo/dynamo/pull/11765
  options: --from 1.3.0 --to 1.4.0 --provider deployment --set global.nats.install=true
  verdict: breaks
  rule: update-refused
  change: checkpoint-needs-operator-setting

gms-client-missing:
  summary: From operator 1.4 each client of the GPU memory service must be a container of the pod.
  link: https://github.com/ai-dynamo/dynamo/pull/12580
  options: --from 1.3.0 --to 1.4.0 --provider deployment --set global.nats.install=true
  verdict: breaks
  rule: update-refused
  change: gms-clients-must-exist

grove-installed:
  summary: 'Up to 1.4 a DGD moves to Grove with no migration when Grove is installed: new pods start, and the old
    ones keep their GPUs.'
  link: https://github.com/ai-dynamo/dynamo/issues/12938
  options: --from 1.3.0 --to 1.4.0 --set global.nats.install=true --from-values {case}/without-grove.yaml --to-values
    {case}/with-grove.yaml
  verdict: rolls
  rule: workload-added

scaled-to-zero:
  summary: A multinode Grove DGD that is held at zero replicas through the upgrade may never come back. Only Grove's
    controller could show it.
  link: https://github.com/ai-dynamo/dynamo/issues/14278
  options: --from 1.3.0 --to 1.4.2 --provider grove --set global.nats.install=true,global.grove.install=true
  verdict: rolls
  rule: unmodelled-change
  change: grove-pod-gangs-migrated
  near_miss_verdict: rolls

runtime-ahead-of-operator:
  summary: Operator 1.5 hashes the runtime version from 1.5.0 on, so workers that already run it roll.
  link: https://github.com/ai-dynamo/dynamo/issues/16623
  options: --from 1.4.0 --to 1.5.0 --provider grove
  verdict: rolls
  rule: worker-hash-changed
  change: hash-runtime-version

private-image-numbering:
  summary: A private tag such as 2.3.0 reads as a runtime of 1.5.0 or later. The hash changes, and Grove workers gain
    it as a label and a suffix.
  link: https://github.com/ai-dynamo/dynamo/pull/12769
  options: --from 1.4.0 --to 1.5.0 --provider grove
  verdict: rolls
  rule: pod-template-changed
  change: grove-worker-hash-suffix

service-labels:
  summary: Operator 1.5 copies a v1alpha1 service's own labels into the pod template that it hashes, so its workers
    roll.
  link: https://github.com/ai-dynamo/dynamo/pull/14855
  options: --from 1.4.0 --to 1.5.0 --provider grove
  verdict: rolls
  rule: worker-hash-changed
  change: service-metadata-in-pod-template

sglang-nixl-ports:
  summary: Operator 1.5 gives SGLang workers with NIXL telemetry one port for each GPU.
  link: https://github.com/ai-dynamo/dynamo/pull/14284
  options: --from 1.4.0 --to 1.5.0 --provider grove
  verdict: rolls
  rule: pod-template-changed
  change: sglang-nixl-port-per-rank

epp-config:
  summary: Operator 1.5 takes the hf-cache volume from every endpoint picker that has an eppConfig.
  link: https://github.com/ai-dynamo/dynamo/pull/11355
  options: --from 1.4.0 --to 1.5.0 --provider grove
  verdict: rolls
  rule: pod-template-changed
  change: go-epp-without-model-cache

elastic-ep-ray-head:
  summary: Operator 1.5 starts a Ray head in a single pod that runs elastic expert parallelism.
  link: https://github.com/ai-dynamo/dynamo/pull/12943
  options: --from 1.4.0 --to 1.5.0 --provider grove
  verdict: rolls
  rule: pod-template-changed
  change: elastic-ep-single-pod-ray-head

elastic-ep-without-command:
  summary: From operator 1.5 elastic expert parallelism needs an explicit command, and every update without one is
    refused.
  link: https://github.com/ai-dynamo/dynamo/pull/12943
  options: --from 1.4.0 --to 1.5.0 --provider grove
  verdict: breaks
  rule: update-refused
  change: elastic-ep-needs-command

transport-tls:
  summary: Operator 1.5 passes its own TLS settings on to every Dynamo container.
  link: https://github.com/ai-dynamo/dynamo/pull/13689
  options: --from 1.4.0 --to 1.5.0 --provider grove --set dynamo-operator.tcpTLSCAPath=/etc/tls/ca.crt
  verdict: rolls
  rule: pod-template-changed
  change: transport-tls-env

mid-rollout:
  summary: A takeover in the middle of a rollout can delete the workers that serve.
  link: https://github.com/ai-dynamo/dynamo/pull/13450
  options: --from 1.4.0 --to 1.5.0 --provider deployment
  verdict: unknown
  rule: mid-rollout

rollback-past-storage:
  summary: Operator 1.5 stores DGDs as v1beta1, which the CRDs of 1.0 and 1.1 lack.
  link: https://github.com/ai-dynamo/dynamo/pull/11904
  options: --from 1.5.0 --to 1.1.1 --provider deployment
  verdict: breaks
  rule: step-refused
  change: stored-as-v1beta1
  near_miss_options: --to 1.4.0

default-cache-path:
  summary: Operator 1.6 leaves a spelled-out default out of the hash, so the workers roll though their pods would
    be the same.
  link: https://github.com/ai-dynamo/dynamo/pull/14721
  options: --from 1.5.0 --to 1.6.0 --provider grove
  verdict: rolls
  rule: worker-hash-changed
  change: hash-ignores-empty-settings

init-container-pull-secret:
  summary: Operator 1.6 also attaches the pull secrets for the images of init containers.
  link: https://github.com/ai-dynamo/dynamo/pull/14922
  options: --from 1.5.0 --to 1.6.0 --provider grove --pull-secret team=registry.example.com
  verdict: rolls
  rule: pod-template-changed
  change: pull-secrets-for-init-containers

init-container-named-runtime:
  summary: Operator 1.6 takes any init container named runtime for its own sidecar, and refuses every update.
  link: https://github.com/ai-dynamo/dynamo/pull/14927
  options: --from 1.5.0 --to 1.6.0 --provider grove --pull-secret none
  verdict: breaks
  rule: update-refused
  change: runtime-container-name-reserved

frontend-command-only:
  summary: Operator 1.6 no longer adds the default args to a frontend that sets only a command.
  link: https://github.com/ai-dynamo/dynamo/pull/16814
  options: --from 1.5.0 --to 1.6.0 --provider grove
  verdict: rolls
  rule: pod-template-changed
  change: frontend-command-drops-default-args

frontend-sidecar-name:
  summary: In container discovery mode, operator 1.6 gives a frontend sidecar its own CONTAINER_NAME, so the workers
    roll.
  options: --from 1.5.0 --to 1.6.0 --provider grove
  verdict: rolls
  rule: pod-template-changed
  change: frontend-sidecar-own-container-name

frontend-ahead-of-operator:
  summary: Operator 1.6 gives a strict namespace prefix to a frontend that already runs 1.6.
  link: https://github.com/ai-dynamo/dynamo/pull/15561
  options: --from 1.5.0 --to 1.6.0 --provider grove
  verdict: rolls
  rule: pod-template-changed
  change: strict-namespace-prefix

vllm-short-flag:
  summary: Operator 1.6 understands every spelling of vLLM's parallelism flags, so a multinode launch that it used
    to leave alone changes.
  link: https://github.com/ai-dynamo/dynamo/pull/15028
  options: --from 1.5.0 --to 1.6.0 --provider grove
  verdict: rolls
  rule: pod-template-changed
  change: vllm-flag-spellings

multinode-without-worker-type:
  summary: From operator 1.6 a multinode component that is no worker keeps running, but cannot be re-created.
  link: https://github.com/ai-dynamo/dynamo/pull/14533
  options: --from 1.5.0 --to 1.6.0 --provider grove
  verdict: warns
  rule: recreate-refused
  change: multinode-only-for-workers

long-dynamo-namespace:
  summary: A namespace and name of more than 63 characters together make an invalid label, until operator 1.6 shortens
    it in every pod template.
  link: https://github.com/ai-dynamo/dynamo/pull/16414
  options: --from 1.5.0 --to 1.6.0 --provider grove
  verdict: rolls
  rule: pod-template-changed
  change: long-dynamo-namespace-shortened

probe-without-handler:
  summary: From operator 1.7 a sidecar probe that only sets timings cannot be re-created. 1.7 is known from its notes
    only, so nothing is safe there.
  options: --from 1.6.0 --to 1.7.0 --provider grove
  verdict: unknown
  rule: recreate-refused
  change: probes-need-one-handler
  near_miss_verdict: unknown

trtllm-ssh-secret:
  summary: Operator 1.7 gives each DGD its own SSH key, and its notes do not say what that does to running multinode
    TensorRT-LLM.
  link: https://github.com/ai-dynamo/dynamo/pull/16292
  options: --from 1.6.0 --to 1.7.0 --provider grove
  verdict: unknown
  rule: unmodelled-change
  change: ssh-secret-per-graph
  near_miss_verdict: unknown

skipped-minor:
  summary: From 1.7 the chart's preflight refuses to skip a minor release.
  link: https://github.com/ai-dynamo/dynamo/pull/16651
  options: --from 1.5.0 --to 1.7.0 --provider grove --direct
  verdict: breaks
  rule: step-refused
  change: chart-checks-upgrade-path
  near_miss_options: --to 1.6.0
