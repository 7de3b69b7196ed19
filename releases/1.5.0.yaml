follows: "1.5-ref"
date: "2026-09-18"
commit: "b83b1d9304ebfc624709ac46db32b1b6f1ff1615"
evidence: close
grove: "v0.1.0-alpha.13"
restores:
  - grove-pod-gangs-migrated
layout_edits:
  # 14419, backported as 14488, moved the roles' overrides out of `multinode` before the release.
  - {type: [v1alpha1.MultinodeSpec, v1beta1.MultinodeSpec], field: leader, remove: true}
  - {type: [v1alpha1.MultinodeSpec, v1beta1.MultinodeSpec], field: worker, remove: true}
  - type: [v1alpha1.DynamoComponentDeploymentSharedSpec, v1beta1.DynamoComponentDeploymentSharedSpec]
    field: roles
    unmodelled: true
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

  worker-canary-health-check:
    pr: 11083
    evidence: fixture
    summary: DYN_HEALTH_CHECK_ENABLED defaults to true for workers whose runtime is 1.5.0 or later.
    affects: Workers whose image tag or runtimeVersionOverride reads as 1.5.0 or later.
    remedy: Set DYN_HEALTH_CHECK_ENABLED on the component.

  worker-liveness-threshold:
    pr: 13512
    evidence: fixture
    summary: The default liveness probe allows three failures in place of one for workers whose runtime is 1.5.0
      or later.
    affects: Workers without a liveness probe of their own whose image tag or runtimeVersionOverride reads as
      1.5.0 or later.
    remedy: Write the liveness probe on the component.

  sglang-nixl-port-per-rank:
    pr: 14284
    evidence: source
    summary: SGLang workers with NIXL telemetry declare one exporter port for each GPU.
    affects: SGLang workers with NIXL_TELEMETRY_ENABLE set to y or taken from a reference.

  transport-tls-env:
    pr: 13689
    evidence: source
    summary: The operator's TLS settings for NATS and TCP reach every Dynamo container as variables.
    affects: Every DGD, under an operator with such settings.

  native-epp-launch:
    pr: 11355
    evidence: source
    summary: An endpoint picker without eppConfig is launched as the Rust picker, with no flags, no config volume
      and HOME set.
    affects: Endpoint pickers without eppConfig.

  go-epp-without-model-cache:
    pr: 11355
    evidence: source
    summary: An endpoint picker with eppConfig loses the hf-cache volume and its mount.
    affects: Endpoint pickers with eppConfig.

  service-metadata-in-pod-template:
    pr: 14855
    evidence: source
    summary: A v1alpha1 service's own labels and annotations are copied into its pod template, so they enter the worker hash anew and steer how its pods are rendered.
    affects: v1alpha1 DGDs with `labels` or `annotations` on a worker service, or with the operator's own annotations on any service.
    remedy: Move them under `extraPodMetadata` beforehand, at a time that suits you.

  spec-annotations-override-metadata:
    pr: 14855
    evidence: source
    summary: In component deployments and the worker hash, `spec.annotations` wins over the DGD's own annotation of the same name, where it used to lose.
    affects: DGDs that give a metrics, discovery or executor annotation different values in the two places.
    remedy: Remove the annotation from `spec.annotations`, where it has no effect today.
