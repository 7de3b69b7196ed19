"1.1.0":
  changes:
    discovery-labels-on-pods:
      pr: 8067
      evidence: recording
      summary: Pods get two labels that mark them for Kubernetes discovery.
      affects: Every DGD that uses the kubernetes discovery backend, which is the default.
    multinode-needs-every-node:
      pr: 7905
      evidence: recording
      summary: The worker clique of a multinode component needs all of its pods to be available, and no longer just one.
      affects: Grove DGDs with a nodeCount of 3 or more. Grove refuses to change minAvailable on an existing PodCliqueSet.
      remedy: Delete the DGD and create it again under the new operator.
    routing-labels-pinned:
      pr: 7309
      evidence: source
      summary: A component can no longer override the graph name, component type and Dynamo namespace labels of its pods.
      affects: DGDs that set one of these labels themselves.
    grove-replicas-optional:
      pr: 6739
      evidence: recording
      summary: A component without replicas gets one pod, where the operator used to panic.
      affects: Grove DGDs with a single-node component that omits replicas.
    checkpoint-hash-label-dropped:
      pr: 7309
      evidence: source
      summary: Cliques are no longer labelled with the hash of their checkpoint's identity.
      affects: Grove DGDs with an enabled checkpoint that has an identity.
    snapshot-metadata-reserved:
      evidence: source
      summary: The operator removes the labels and annotations that mark a snapshot's source or target from pods that are neither.
      affects: DGDs that set nvidia.com/snapshot-* labels or annotations themselves.
"1.2-ref":
  changes:
    clique-set-name-shortened:
      pr: 8563
      evidence: source
      summary: A PodCliqueSet's name is cut and given a hash where it would make Grove's pod names too long.
      affects: Grove DGDs whose name and longest component name together pass 45 characters.
    clique-set-graph-label:
      pr: 8563
      evidence: recording
      summary: A new PodCliqueSet is labelled with the name of its DGD.
      affects: Grove DGDs, when they are created. No pod gets the label from this.
    worker-class-label:
      pr: 9235
      evidence: recording
      summary: The worker cliques of a graph with an endpoint picker get the label nvidia.com/dynamo-component-class.
      affects: Grove DGDs with an epp component.
    pool-selects-worker-class:
      pr: 9235
      evidence: recording
      summary: The InferencePool selects workers by nvidia.com/dynamo-component-class instead of their component type.
      affects: DGDs with an epp component. The pool matches no pod until the workers have restarted with the new label.
    legacy-worker-type-kept:
      pr: 9235
      evidence: recording
      summary: A prefill or decode worker that already runs with the component type `worker` keeps it, in labels and selectors.
      affects: DGDs created up to 1.1 with a subComponentType of prefill or decode.
    identity-labels-pinned:
      pr: 9235
      evidence: source
      summary: A component can no longer override the selector, component and sub-component type labels of its pods.
      affects: DGDs that set one of these labels themselves.
    graph-annotations-override-service:
      pr: 9235
      evidence: source
      summary: On a clique, the DGD's metrics, discovery and executor annotations win over those of a v1alpha1 service.
      affects: Grove DGDs that give one of these annotations different values in two places.
    annotations-reach-component-pods:
      pr: 9235
      evidence: recording
      summary: The annotations of the graph and the service, and the base model's name, are copied to the pods of Deployments and LeaderWorkerSets.
      affects: DGDs without Grove that have such annotations or a modelRef.
    grove-replicas-kept:
      pr: 9773
      evidence: source
      summary: A PodCliqueSet keeps the replica counts that it was created with, and only Grove's own objects are scaled.
      affects: Grove DGDs that were scaled after they were created.
    one-lws-per-component:
      pr: 5468
      evidence: recording
      summary: A multinode component has one LeaderWorkerSet with many replicas, where it had one for each replica.
      affects: Multinode DGDs on LeaderWorkerSet. The first set is updated, and the others are deleted.
    lws-without-volcano-scheduler:
      pr: 5468
      evidence: recording
      summary: The operator no longer puts the pods of a LeaderWorkerSet under the Volcano scheduler and in a PodGroup.
      affects: Multinode DGDs on LeaderWorkerSet.
    lws-legacy-worker-labels:
      pr: 9738
      evidence: source
      summary: The pods of a LeaderWorkerSet keep the component type `worker` for as long as their Service selects it.
      affects: Multinode prefill and decode workers on LeaderWorkerSet, created up to 1.1, that carry a type label of their own.
    snapshot-storage-annotations-reserved:
      evidence: source
      summary: The operator removes the annotations for a snapshot's storage and target containers from pods that restore none.
      affects: DGDs that set nvidia.com/snapshot-storage-* or nvidia.com/snapshot-target-containers themselves.
"1.2.0":
  unconfirmed: [lws-legacy-worker-labels, grove-replicas-kept, gms-claim-names-normalized]
"1.2.1":
  unconfirmed: [lws-legacy-worker-labels, grove-replicas-kept, gms-claim-names-normalized]
"1.3-ref":
  changes:
    gms-claim-names-normalized:
      pr: 9829
      evidence: source
      summary: The GPU claims of an inter-pod GPU memory service are named in lower case.
      affects: Grove DGDs with an inter-pod GPU memory service on a component whose name has capitals or dots.
    annotations-reach-grove-services:
      pr: 10814
      evidence: recording
      summary: The annotations of the graph and the component are copied to their Services. No pod changes.
      affects: Grove DGDs with such annotations.
    restore-candidate-annotations-reserved:
      pr: 10179
      evidence: source
      summary: The operator removes the annotations that ask for a checkpoint restore from pods that have no checkpoint.
      affects: DGDs that set nvidia.com/dynamo-checkpoint-* annotations themselves.
"1.3.0":
  # The bug was filed against this release's branch and fixed on main before it shipped.
  restores: [topology-pack-required]
  unconfirmed: [topology-pack-required, lws-gpu-limit-optional, grove-update-strategy]
"1.3.1":
  unconfirmed: [topology-pack-required, lws-gpu-limit-optional, grove-update-strategy]
"1.4-ref":
  changes:
    topology-pack-required:
      pr: 11405
      evidence: source
      summary: Topology constraints are written as topologyName and pack.required, and existing ones are migrated in place.
      affects: Grove DGDs with a topologyConstraint.
    grove-update-strategy:
      pr: 11085
      evidence: source
      summary: The annotation nvidia.com/grove-update-strategy sets the update strategy of the PodCliqueSet.
      affects: Grove DGDs with that annotation.
    lws-gpu-limit-optional:
      pr: 11115
      evidence: source
      summary: A multinode component on LeaderWorkerSet no longer needs a limit of nvidia.com/gpu.
      affects: Multinode DGDs on LeaderWorkerSet without that limit, which failed to reconcile.
    discovery-account-label-shortened:
      pr: 11709
      evidence: source
      summary: The label on the ServiceAccount for Kubernetes discovery is shortened where it would pass 63 characters.
      affects: DGDs with a name of more than 41 characters, which failed to reconcile.
"1.5-ref":
  changes:
    grove-worker-hash-suffix:
      pr: 12769
      evidence: recording
      summary: Grove workers get their hash as the label nvidia.com/dynamo-worker-hash and as DYN_NAMESPACE_WORKER_SUFFIX.
      affects: New Grove DGDs, and existing ones from the first change of their worker hash.
      remedy: Keep the worker hash from changing in the upgrade, and the workers get neither.
    ray-head-service:
      pr: 13178
      evidence: source
      summary: A single pod that runs elastic expert parallelism on Ray gets a headless Service. No pod changes.
      affects: Grove DGDs with one replica of a single-node component that passes --enable-elastic-ep and the Ray backend.
"1.7.0":
  changes:
    legacy-lws-cleanup-dropped:
      pr: 17070
      evidence: notes
      summary: The operator no longer deletes the extra LeaderWorkerSets that 1.0 and 1.1 made for each replica.
      affects: Multinode DGDs on LeaderWorkerSet with several replicas that come straight from 1.1 or older.
      remedy: Let a release from 1.2 to 1.6 reconcile the DGD first.
    long-lws-names-fixed:
      pr: 18322
      evidence: notes
      summary: The operator fixes the names of LeaderWorkerSets that were too long for their pods' labels.
      affects: Multinode DGDs on LeaderWorkerSet whose set has a name of about 50 characters or more.
