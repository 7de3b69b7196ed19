follows: "1.6.2"
date: "2026-11-23"
evidence: notes
grove: "v0.2.0-beta1"
unconfirmed:
  - frontend-sidecar-own-runtime
changes:
  probes-need-one-handler:
    evidence: notes
    summary: The CRD demands exactly one handler in every probe.
    affects: DGDs with a probe that only sets timings. Re-creating them or editing that container is refused.
    remedy: Write the probe out in full, or remove it.

  runtime-version-optional-without-role:
    pr: 17306
    evidence: source
    summary: A component with no Dynamo type needs no runtimeVersionOverride.
    affects: Such components with an image tag that is no semantic version.

  chart-checks-upgrade-path:
    pr: 16651
    evidence: notes
    summary: A preflight job refuses to skip a minor release, up or down.
    affects: Every installation that would jump to 1.7 or later.
    remedy: Go through each minor release.

  grove-stored-as-v1beta1:
    pr: 17851
    evidence: notes
    summary: The paired Grove stores its objects as v1beta1, which earlier Grove versions cannot read.
    affects: Downgrades to 1.6 with bundled Grove.
    remedy: Run Grove's downgrade migration first.

  frontend-startup-probe:
    pr: 17182
    evidence: source
    summary: Frontends whose runtime is 1.6.0 or later get a startup probe.
    affects: Frontends and frontend sidecars of DGDs first created under 1.7.0 or later.

  frontend-sidecar-probes-replace-defaults:
    pr: 15581
    evidence: source
    summary: A probe on the frontend sidecar replaces the default, where the two used to be merged field by
      field.
    affects: Frontend sidecars with probes, in DGDs first created under 1.7.0 or later.

  frontend-sidecar-own-runtime:
    evidence: source
    summary: The frontend sidecar's defaults follow the version of its own image, not that of its worker.
    affects: Workers whose frontend sidecar is on the other side of runtime 1.6.0.

  trtllm-ranks-by-node:
    pr: 18787
    evidence: notes
    summary: mpirun places one rank per GPU on each node. The exact flag is inferred from Open MPI's syntax.
    affects: Multinode TensorRT-LLM components of DGDs first created under 1.7.0 or later.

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

  ssh-secret-per-graph:
    pr: 16292
    evidence: notes
    summary: Each DGD gets an SSH key and Secret of its own. Whether existing pods are pointed at it is not known.
    affects: Multinode TensorRT-LLM components.

  lws-detected-without-volcano:
    pr: 17070
    evidence: notes
    summary: The operator uses LeaderWorkerSet wherever it is installed, where it used to need Volcano as well.
    affects: Multinode DGDs on a cluster with LeaderWorkerSet but neither Grove nor Volcano, whose pods then start.

  disaggregated-set-provider:
    pr: 12625
    evidence: notes
    summary: A new DGD can ask to run as a DisaggregatedSet.
    affects: DGDs annotated with nvidia.com/enable-disaggregatedset that are created, or re-created, without Grove.
