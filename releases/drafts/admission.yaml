"1.1.0":
  changes:
    replicas-default-to-one:
      pr: 6739
      evidence: recording
      summary: Admission writes replicas 1 into a component that gives none.
      affects: New DGDs that leave replicas out.
    discovery-mode-annotation-checked:
      pr: 8067
      evidence: source
      summary: The annotation nvidia.com/dynamo-kube-discovery-mode must be pod or container.
      affects: DGDs with another value there. Every update is refused until it is corrected.
    shared-memory-cannot-be-disabled:
      pr: 7309
      evidence: source
      summary: The CRD refuses a size on disabled shared memory, and the webhook always adds one.
      affects: New DGDs with sharedMemory.disabled, under 1.1 only.
      remedy: Give a small sharedMemory.size instead.
"1.2-ref":
  changes:
    nats-switch-is-global:
      pr: 9232
      evidence: source
      summary: The value global.nats.install replaces nats.enabled and dynamo-operator.nats.enabled.
      affects: Every DGD of an installation that had switched NATS off, whose pods would gain NATS_SERVER.
      remedy: Set global.nats.install to what dynamo-operator.nats.enabled was.
    chart-rejects-removed-values:
      pr: 9232
      evidence: source
      summary: The chart fails on values that it no longer reads, such as nats.enabled and grove.enabled.
      affects: Installations whose values still have them.
      remedy: Move them under global, or remove them.
    shared-memory-can-be-disabled:
      pr: 8414
      evidence: source
      summary: The CRD accepts disabled shared memory again, and otherwise demands a size above zero.
      affects: New DGDs that set sharedMemory.
    inter-pod-gms-admitted:
      pr: 7777
      evidence: source
      summary: Admission accepts the inter-pod mode of the GPU memory service.
      affects: DGDs that use that mode, which an earlier operator refuses to update.
    name-limit-only-with-grove:
      pr: 7777
      evidence: source
      summary: The limit of 45 characters on names applies only where the operator uses Grove.
      affects: DGDs with long names on installations without Grove.
    long-graph-names-admitted:
      pr: 8563
      evidence: recording
      summary: Admission counts at most 8 characters of the DGD's name, since the operator now shortens it for Grove.
      affects: DGDs whose name and component names exceed 45 characters, which an earlier operator refuses to update.
    gms-snapshot-gate:
      pr: 8829
      evidence: source
      summary: The value featureGates.gmsSnapshot lets a component use checkpoints with the GPU memory service.
      affects: DGDs that use both.
    grove-freezes-scheduler-and-claims:
      evidence: source
      summary: From alpha.8, Grove refuses changes to a clique's scheduler name and to shared resource claims.
      affects: Grove DGDs whose scheduler changes, as when KAI or Volcano is switched on with the upgrade.
      remedy: Keep the scheduler settings as they were, or re-create the DGD.
"1.3-ref":
  changes:
    admission-checks-v1beta1:
      pr: 10934
      evidence: recording
      summary: The webhooks default and check a DGD's v1beta1 form, whichever version it was written in.
      affects: v1alpha1 DGDs, which now pass through conversion when they are written.
    defaults-applied-on-update:
      pr: 10987
      evidence: recording
      summary: Admission applies its defaults on every update, the operator's own included.
      affects: DGDs created before a default existed.
    min-available-defaults-to-one:
      pr: 10532
      evidence: recording
      summary: Admission writes minAvailable 1 into each component of a Grove DGD.
      affects: Grove DGDs.
    restart-refused-on-create:
      pr: 10955
      evidence: source
      summary: A new DGD cannot carry spec.restart.
      affects: Manifests that keep the last restart request. They can be updated, but not re-created.
      remedy: Remove spec.restart from the manifest before re-creating it.
    checkpoint-identity-optional:
      pr: 10177
      evidence: source
      summary: A checkpoint no longer needs an identity or a checkpointRef.
      affects: DGDs with such a checkpoint, which an earlier operator refuses to create.
    pod-template-checked-by-crd:
      pr: 11126
      evidence: source
      summary: The v1beta1 CRD demands an image on sidecars and init containers, and a valid vLLM executor annotation.
      affects: v1beta1 manifests without them.
"1.4-ref":
  changes:
    nats-off-by-default:
      pr: 11951
      evidence: recording
      summary: The chart no longer installs NATS by default, so NATS_SERVER drops out of every pod.
      affects: Every DGD of an installation that relied on the bundled NATS.
      remedy: Upgrade with global.nats.install=true, or point dynamo-operator.natsAddr at the same address.
      remedy_values: {global: {nats: {install: true}}}
    chart-offers-volcano-scheduler:
      pr: 8225
      evidence: source
      summary: The chart reads global.volcano-scheduler.enabled, and refuses it together with KAI.
      affects: Grove DGDs of installations that set it.
    chart-isolates-restricted-operators:
      pr: 11597
      evidence: source
      summary: The chart refuses webhook.namespaceSelector, and a namespace-restricted operator that upgrades CRDs.
      affects: Namespace-restricted installations, and those with a selector of their own.
      remedy: Set dynamo-operator.upgradeCRD=false where restricted, and remove the selector.
    admission-served-as-v1beta1:
      pr: 11175
      evidence: recording
      summary: The webhooks are called in v1beta1, so the API server converts a v1alpha1 request there and back.
      affects: v1alpha1 DGDs.
    main-image-required:
      pr: 10494
      evidence: recording
      summary: Each component of a new DGD needs an image on its main container.
      affects: DGDs without one. They can be updated, but not re-created.
      remedy: Give the main container an image.
    runtime-version-required:
      pr: 10494
      evidence: recording
      summary: A component whose image tag is no semantic version needs runtimeVersionOverride.
      affects: DGDs with tags such as latest, or digests alone. Re-creating them or changing the image is refused.
      remedy: Set runtimeVersionOverride to the Dynamo version inside the image.
    checkpoint-needs-operator-setting:
      pr: 11765
      evidence: recording
      summary: An enabled checkpoint is refused, not ignored, where the operator has checkpoints switched off.
      affects: DGDs with a checkpoint on such an installation. Every update is refused, the operator's own included.
      remedy: Remove the checkpoint before upgrading, or set dynamo-operator.checkpoint.enabled=true.
    update-strategy-checked:
      pr: 11085
      evidence: source
      summary: The annotation nvidia.com/grove-update-strategy must be RollingRecreate or OnDelete.
      affects: DGDs with another value there. Every update is refused until it is corrected.
    created-pvc-needs-no-size:
      pr: 11090
      evidence: source
      summary: The webhook no longer checks that a claim to be created has a size.
      affects: v1alpha1 DGDs with such an entry in spec.pvcs.
    epp-config-checked-on-any-type:
      pr: 11090
      evidence: source
      summary: An eppConfig is checked even on a component that is no EPP.
      affects: v1alpha1 DGDs with an incomplete eppConfig on another component. Every update is refused.
      remedy: Remove that eppConfig.
"1.4.0":
  changes:
    gms-clients-must-exist:
      pr: 12580
      evidence: source
      summary: Each of gpuMemoryService.extraClientContainers must name a container of the pod.
      affects: DGDs that name another. Every update is refused until it is corrected.
  unconfirmed: [topology-may-cover-some-components]
"1.4.1":
  unconfirmed: [topology-may-cover-some-components]
"1.4.2":
  unconfirmed: [topology-may-cover-some-components]
"1.5-ref":
  changes:
    stored-as-v1beta1:
      pr: 11904
      evidence: recording
      summary: DGDs are stored as v1beta1.
      affects: Downgrades to 1.0 and 1.1, whose CRDs lack that version.
    topology-may-cover-some-components:
      pr: 12448
      evidence: source
      summary: Without a pack domain on the DGD, only some components need a topologyConstraint, not all.
      affects: DGDs that constrain some components, which an earlier operator refuses to update.
    checkpoint-allowed-with-intra-pod-gms:
      pr: 12685
      evidence: source
      summary: Checkpoints work with the intra-pod GPU memory service, and are refused with inter-pod mode or failover.
      affects: DGDs that combine them.
    power-limit-checked:
      pr: 12012
      evidence: source
      summary: The GPU power limit annotation must be a positive number, excludes resource claims, and cannot change.
      affects: DGDs whose pod templates have that annotation.
    elastic-ep-needs-command:
      pr: 12943
      evidence: source
      summary: A vLLM component with elastic expert parallelism on Ray needs an explicit command.
      affects: Such DGDs that give only args. Every update is refused, the operator's own included.
      remedy: Set the main container's command before upgrading.
"1.5.0":
  changes:
    epp-config-follows-runtime:
      pr: 11355
      evidence: source
      summary: An EPP needs eppConfig below runtime 1.5.0, and cannot have it from then on.
      affects: EPPs with eppConfig and a runtime of 1.5.0 or later. They can be updated, but not re-created.
      remedy: Remove eppConfig together with the move to a 1.5 image.
    component-type-frozen:
      pr: 13763
      evidence: notes
      summary: An update cannot change a component's type.
      affects: Edits of the type.
    chart-checks-kai-staleness:
      evidence: notes
      summary: The chart refuses bundled Grove with bundled KAI unless KAI's eviction of stale pod groups is off.
      affects: Installations that bundle both.
      remedy: Set kai-scheduler.scheduler.args.default-staleness-grace-period to "-1s".
    chart-gains-unmodelled-settings:
      evidence: notes
      summary: The chart and the operator read settings that dgdaudit does not model.
      affects: Installations that use a setting which dgdaudit does not know.
"1.6.0":
  changes:
    min-available-left-to-grove:
      pr: 15903
      evidence: source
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
  unconfirmed: [origin-cannot-be-supplied, checkpoint-allowed-with-failover]
"1.6.1":
  unconfirmed: [origin-cannot-be-supplied, checkpoint-allowed-with-failover]
"1.6.2":
  unconfirmed: [origin-cannot-be-supplied, checkpoint-allowed-with-failover]
"1.7.0":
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
