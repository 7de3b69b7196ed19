follows: "1.5.1"
date: "2026-10-22"
commit: "701da25292ecca8f64d770cc0b17d389200019a1"
evidence: close
grove: "v0.1.0-alpha.14"
unconfirmed:
  - origin-cannot-be-supplied
  - checkpoint-allowed-with-failover
  - frontend-sidecar-own-runtime
layout_edits:
  - type: [v1alpha1.DynamoComponentDeploymentSharedSpec, v1beta1.DynamoComponentDeploymentSharedSpec]
    field: lpx
    unmodelled: true
changes:
  min-available-left-to-grove:
    pr: 15903
    evidence: fixture
    summary: Admission no longer writes minAvailable into DGDs of origin 1.6.0 or later that set none.
    affects: Grove DGDs created, or re-created, under 1.6 or later.

  origin-cannot-be-supplied:
    evidence: source
    summary: A new DGD's origin annotation is always the operator's version, whatever the manifest says.
    affects: Manifests that carry the annotation, such as exports and backups, when they are re-created.

  multinode-only-for-workers:
    pr: 14533
    evidence: notes
    summary: Only worker, prefill and decode components may be multinode.
    affects: DGDs with another multinode component. They can be updated, but not re-created.
    remedy: Give the component a worker type, or remove multinode.

  runtime-container-name-reserved:
    pr: 14927
    evidence: source
    summary: An init container named runtime selects sidecar mode, and is refused unless it suits that mode.
    affects: DGDs with an unrelated init container of that name. Every update is refused.
    remedy: Rename the init container before upgrading.

  checkpoint-needs-python-command:
    pr: 15791
    evidence: source
    summary: A checkpoint's target container must run python -m directly.
    affects: Checkpointed workers started by a shell. They can be updated, but not re-created.
    remedy: Write the command as python3 -m MODULE, with the rest in args.

  checkpoint-allowed-with-failover:
    evidence: source
    summary: Admission accepts some checkpoints on components with intra-pod failover.
    affects: DGDs that combine the two.

  chart-checks-grove-version:
    pr: 16891
    evidence: notes
    summary: A preflight job refuses a separately installed Grove that is older than the chart's.
    affects: Installations with global.grove.enabled and no bundled Grove.
    remedy: Upgrade Grove and its CRDs first.

  strict-namespace-prefix:
    pr: 15561
    evidence: fixture
    summary: Frontends and Rust endpoint pickers whose runtime is 1.6.0 or later get DYN_NAMESPACE_PREFIX_STRICT=true.
    affects: Frontends, frontend sidecars and endpoint pickers that already run 1.6.0 or later.

  frontend-command-drops-default-args:
    pr: 16814
    evidence: fixture
    summary: A frontend that sets command but no args no longer gets the default args.
    affects: Frontends and frontend sidecars that set only command.
    remedy: Add the args that it gets today, -m and dynamo.frontend.

  frontend-sidecar-own-container-name:
    evidence: source
    summary: The frontend sidecar's CONTAINER_NAME is its own name, where it used to be main.
    affects: Workers with a frontend sidecar in container discovery mode.
    remedy: Set CONTAINER_NAME on the sidecar.

  multinode-rank-env:
    pr: 15374
    evidence: fixture
    summary: Multinode pods get DYNAMO_RANK and DYNAMO_LEADER_ADDRESS, and the SGLang and vLLM multiprocessing
      flags use them.
    affects: Multinode components of DGDs first created under 1.6.0 or later.

  pull-secrets-for-init-containers:
    pr: 14922
    evidence: source
    summary: Pull secrets are discovered for the images of init containers too.
    affects: Components with an init container from a registry that a Docker-config Secret of the namespace
      covers.
    remedy: List the secret under imagePullSecrets.
    needs_pull_secrets: true

  vllm-flag-spellings:
    pr: 15028
    evidence: source
    summary: The operator reads vLLM's parallelism flags in their short, underscore and --flag=value forms too.
    affects: Multinode or elastic vLLM components that write such a flag in one of those forms.

  vllm-last-flag-wins:
    pr: 15224
    evidence: source
    summary: Of a repeated vLLM flag the operator reads the last, where it used to read the first.
    affects: Multinode or elastic vLLM components that repeat a parallelism flag with different values.
    remedy: Write the flag once.

  long-dynamo-namespace-shortened:
    pr: 16414
    evidence: fixture
    summary: A Dynamo namespace of more than 63 characters is cut to a prefix and a hash.
    affects: DGDs whose namespace and name together exceed 63 characters.

  runtime-sidecar-mode:
    pr: 14927
    evidence: fixture
    summary: An init container named runtime becomes the Dynamo sidecar and takes the defaults from main; unless
      it is a worker's and restartable, reconciling fails.
    affects: Components with an init container named runtime.
    remedy: Rename the init container.

  both-env-sources-converted:
    pr: 16966
    evidence: notes
    summary: Conversion no longer drops `envFromSecret` when the main container has `envFrom` as well.
    affects: v1alpha1 services with both, when they are applied. What is already stored as v1beta1 stays as
      it is.
    remedy: List the secret in the main container's `envFrom`.

  hash-ignores-empty-settings:
    pr: 14721
    evidence: source
    summary: Settings that mean the same as leaving them out no longer enter the worker hash, so workers that
      have them roll once.
    affects: Workers with an empty `experimental` or `experimental.grove`, a disabled checkpoint, or the default
      cache path spelled out.

  rust-epp-may-scale:
    pr: 14758
    evidence: notes
    summary: An endpoint picker without eppConfig may have any number of replicas.
    affects: DGDs with such a picker, which an earlier operator refuses to update.

  grove-coherent-updates:
    pr: 15903
    evidence: notes
    summary: The annotation nvidia.com/grove-update-strategy also accepts Coherent.
    affects: DGDs with that value, which an earlier operator refuses to update.

  failover-reworked-for-snapshots:
    pr: 15924
    evidence: notes
    summary: Failover within a pod was extended to snapshots and to SGLang. Whether existing engines render as before is not known.
    affects: Components with intra-pod failover.

  origin-pinned-in-components:
    evidence: source
    summary: The DGD's origin annotation replaces any that a component carries, which can move the worker hash and the behaviour that depends on origin.
    affects: DGDs that set another nvidia.com/dynamo-operator-origin-version in `spec.annotations`, on a service or on a pod template.
    remedy: Remove the annotation from those places beforehand, at a time that suits you.
