"1.3.0":
  layout_edits:
    # 1.3.0 pairs with Grove alpha.11, whose topology constraint has these.
    - {type: grove.TopologyPackConstraint, field: required, go: "string,omitempty"}
    - {type: grove.TopologyPackConstraint, field: preferred, go: "string,omitempty"}
    - {type: grove.TopologyConstraint, field: packDomain, go: "string,omitempty"}
    - {type: grove.TopologyConstraint, field: topologyName, go: "string,omitempty", before: packDomain}
    - {type: grove.TopologyConstraint, field: pack, go: "*grove.TopologyPackConstraint,omitempty", before: packDomain}
"1.5.0":
  layout_edits:
    # 14419, backported as 14488, moved the roles' overrides out of `multinode` before the release.
    - {type: [v1alpha1.MultinodeSpec, v1beta1.MultinodeSpec], field: leader, remove: true}
    - {type: [v1alpha1.MultinodeSpec, v1beta1.MultinodeSpec], field: worker, remove: true}
    - type: [v1alpha1.DynamoComponentDeploymentSharedSpec, v1beta1.DynamoComponentDeploymentSharedSpec]
      field: roles
      unmodelled: true
"1.6.0":
  layout_edits:
    - type: [v1alpha1.DynamoComponentDeploymentSharedSpec, v1beta1.DynamoComponentDeploymentSharedSpec]
      field: lpx
      unmodelled: true
