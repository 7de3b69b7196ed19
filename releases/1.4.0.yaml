follows: "1.4-ref"
date: "2026-08-14"
commit: "03014943323e78feb5bd672ef08b72caea0918ac"
evidence: close
unconfirmed:
  - topology-may-cover-some-components
changes:
  grove-built-with-kubernetes-1-35:
    evidence: source
    summary: From alpha.10, Grove computes another hash from every pod template, and so replaces all running pods
      (https://github.com/ai-dynamo/grove/issues/709).
    affects: Every Grove DGD, at the moment when Grove moves between alpha.9 or earlier and alpha.10 or later.
    remedy: Upgrade Grove in a maintenance window. Nothing restarts if yours is already alpha.10 or later.

  gms-clients-must-exist:
    pr: 12580
    evidence: source
    summary: Each of gpuMemoryService.extraClientContainers must name a container of the pod.
    affects: DGDs that name another. Every update is refused until it is corrected.

  gms-clients-checked-on-reconcile:
    pr: 12580
    evidence: source
    summary: A DGD is no longer reconciled if a GPU memory service client is named twice or is no container
      of the pod.
    affects: Components with `gpuMemoryService.extraClientContainers`.
    remedy: List each client once, by the name of one of the pod's containers.

  grove-pod-gangs-migrated:
    evidence: notes
    summary: The paired Grove tracks its pod gangs in a new way. Graphs that were at zero during the upgrade have been reported not to come back when scaled up.
    affects: Disaggregated or multinode Grove DGDs with a worker component at zero replicas.
    remedy: Scale each such component above zero for the upgrade, or re-create the DGD afterwards.
