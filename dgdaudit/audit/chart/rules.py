"""Every rule about a chart. A finding may be milder or worse than its rule, by what it touches."""

from dgdaudit.audit.results import Verdict
from dgdaudit.audit.rule import Rule

BREAKS, ROLLS, UNKNOWN, WARNS, NOTE = Verdict

CHART_REFUSED = Rule(
    "chart-refused",
    BREAKS,
    "Helm refuses the new chart with your values.",
    "`helm upgrade` fails in the same way, before it changes anything.",
    "Correct the values, and audit again.",
)
CHART_IMMUTABLE_FIELD = Rule(
    "chart-immutable-field",
    BREAKS,
    "A field of one of the chart's objects changes that cannot be updated.",
    "The API server refuses that object, so `helm upgrade` fails partway.",
    "Keep the old value, or delete the object just before the upgrade.",
)
CRD_VERSION_REMOVED = Rule(
    "crd-version-removed",
    BREAKS,
    "An API version is no longer served.",
    "It breaks if objects are stored in it or a given DGD is written in it, and otherwise warns.",
    "Move manifests and clients to the stored version.",
)
DEPENDENCY_REMOVED = Rule(
    "dependency-removed",
    ROLLS,
    "A dependency is no longer installed.",
    "Helm deletes its objects. It only warns where the operator points pods at another server.",
    "Switch it on in your values.",
)
SETTING_CHANGED = Rule(
    "setting-changed",
    ROLLS,
    "The operator's configuration changes.",
    "A setting that reaches pods replaces them, with no change of hash. Other settings warn or are notes, and"
    " one that dgdaudit does not know is unknown.",
    "Set the Helm value behind it, so that it stays as it was.",
)
CRD_FIELD_REMOVED = Rule(
    "crd-field-removed",
    ROLLS,
    "A field leaves a CRD's schema.",
    "The API server drops it from stored objects when they are read. It rolls for a given DGD that has it.",
    "Move off the field before the upgrade.",
)
CRDS_NOT_FOUND = Rule(
    "crds-not-found",
    UNKNOWN,
    "The operator's CRDs were not compared.",
    "From 1.4 on they are in the image and the checkout, and not in the chart.",
    "Audit the chart inside its checkout, or give --from-crds and --to-crds.",
)
CRD_NOT_CHECKED = Rule(
    "crd-not-checked",
    UNKNOWN,
    "Some DGDs could not be checked against a changed schema.",
    "They could not be converted to that API version.",
    "`dgdaudit matrix` tells what becomes of each DGD.",
)
DEPENDENCY_NOT_RENDERED = Rule(
    "dependency-not-rendered",
    UNKNOWN,
    "An enabled dependency was not at hand.",
    "A checkout lacks its remote dependencies. It is a note where the version and values stay the same, except"
    " for Grove.",
    "Run `helm dependency update` on the chart, or audit a published one.",
)
WEBHOOK_UNSERVED = Rule(
    "webhook-unserved",
    UNKNOWN,
    "No pod of the chart answers a fail-closed webhook.",
    "Its availability cannot be judged, and if nothing answers, every matching write is refused.",
    "Check what serves the Service or URL that it names.",
)
WEBHOOK_OUTAGE = Rule(
    "webhook-outage",
    WARNS,
    "Fail-closed webhooks can be left with no pod.",
    "With one replica or the Recreate strategy, writes are refused while the pod is replaced. Running pods"
    " keep serving.",
    "Run two replicas with a rolling update, or pause deployments and autoscalers for the upgrade.",
)
CONVERSION_OUTAGE = Rule(
    "conversion-outage",
    WARNS,
    "The conversion webhook can be left with no pod.",
    "It has no failure policy, so requests for a version other than the stored one fail meanwhile.",
    "Run two replicas with a rolling update.",
)
BUDGET_MISSING = Rule(
    "budget-missing",
    WARNS,
    "No disruption budget covers the pods of fail-closed webhooks.",
    "A node drain can take all of them at once.",
    "Run two replicas, and add a budget with maxUnavailable: 1.",
)
BUDGET_BLOCKS_DRAIN = Rule(
    "budget-blocks-drain",
    WARNS,
    "A disruption budget allows no eviction.",
    "`kubectl drain` and node upgrades hang on its pods.",
    "Raise the replicas, or use maxUnavailable: 1.",
)
BUDGET_SELECTS_OTHERS = Rule(
    "budget-selects-others",
    WARNS,
    "A disruption budget selects pods that the chart does not install.",
    "It can hold up the eviction of pods that belong to something else.",
    "Render it only together with its workload.",
)
IMAGE_PINNED = Rule(
    "image-pinned",
    WARNS,
    "The operator's image is not of the chart's release.",
    "It breaks where the chart passes the old manager a flag that it did not get before.",
    "Remove the tag from your values.",
)
VALUE_IGNORED = Rule(
    "value-ignored",
    WARNS,
    "The new chart ignores a value that the old one reads.",
    "Altering the value changes what the old chart renders, and nothing that the new one does.",
    "Look for its successor in the new chart's values.yaml.",
)
CHART_OBJECT_REMOVED = Rule(
    "chart-object-removed",
    WARNS,
    "The new chart drops an object.",
    "Helm deletes it. It rolls if a given DGD names it, and breaks if it is a CRD.",
)
DEPENDENCY_RESTARTS = Rule(
    "dependency-restarts",
    WARNS,
    "A workload of the chart other than the operator is restarted.",
    "What depends on it, as workers do on NATS or etcd, loses its connections meanwhile.",
)
HOOK_NOT_RUN = Rule(
    "hook-not-run",
    WARNS,
    "A hook runs before the upgrade and can refuse it.",
    "Rendering does not run hooks.",
    "`dgdaudit handoff --kind` runs them.",
)
RBAC_GAINED = Rule(
    "rbac-gained",
    WARNS,
    "An account or role gains permissions.",
    "Whoever runs `helm upgrade` must hold them too. A permission that only moves between roles is not listed.",
)
RBAC_LOST = Rule(
    "rbac-lost",
    WARNS,
    "An account or role loses permissions.",
    "An older image, or anything else that uses the account, may still need them.",
)
CRD_REMOVED = Rule(
    "crd-removed",
    WARNS,
    "The new release no longer ships a CRD.",
    "Nothing deletes it, and its objects stay unreconciled.",
)
CRDS_NOT_APPLIED = Rule(
    "crds-not-applied",
    WARNS,
    "The CRDs change, but nothing applies them.",
    "Helm never upgrades a crds/ folder, and the operator's init container is off.",
    "Apply the new CRDs before the upgrade.",
)
CRD_STORAGE_VERSION = Rule(
    "crd-storage-version",
    WARNS,
    "Objects are stored in another API version.",
    "The finding says whether the old CRD can still read them.",
)
CRD_ROLLBACK = Rule(
    "crd-rollback",
    WARNS,
    "A rollback cannot read what is stored.",
    "The old CRD lacks the new storage version, so the API server refuses it.",
    "Export the objects before the upgrade.",
)
CRD_CONVERSION = Rule(
    "crd-conversion",
    WARNS,
    "Conversion between API versions changes.",
    "With a webhook, reads depend on the operator being up. Without one, fields are lost between versions.",
)
CRD_SUBRESOURCE_CHANGED = Rule(
    "crd-subresource-changed",
    WARNS,
    "A status or scale subresource is removed or changed.",
    "Autoscalers and other clients that use it may fail.",
)
CRD_VALIDATION_TIGHTENED = Rule(
    "crd-validation-tightened",
    WARNS,
    "A CRD's validation is stricter.",
    "Stored values stay, but are refused when edited or re-created.",
    "Correct the manifests before the upgrade.",
)
CRD_DEFAULT_CHANGED = Rule(
    "crd-default-changed",
    WARNS,
    "A CRD's default is new, changed or gone.",
    "A new default is filled into stored objects when they are read, so it is unknown for a given DGD that it reaches.",
    "`dgdaudit matrix` tells what becomes of each DGD.",
)
CRD_CORE_TYPES = Rule(
    "crd-core-types",
    NOTE,
    "Kubernetes' own types change inside a CRD.",
    "One finding for each CRD. It warns if something is removed or stricter and no DGD was checked against it.",
)
CRD_ADDED = Rule("crd-added", NOTE, "The new release adds a CRD.", "No stored object is touched.")
CRD_VERSION_ADDED = Rule("crd-version-added", NOTE, "An API version is now served.", "No stored object is touched.")
CRD_VERSION_DEPRECATED = Rule(
    "crd-version-deprecated", NOTE, "An API version is deprecated.", "It is still served, with a warning."
)
CRD_FIELD_ADDED = Rule("crd-field-added", NOTE, "A CRD has new fields.", "A rollback drops them from stored objects.")
CRD_VALIDATION_LOOSENED = Rule(
    "crd-validation-loosened",
    NOTE,
    "A CRD's validation is looser.",
    "What it newly accepts may be refused after a rollback.",
)
DEPENDENCY_CHANGED = Rule(
    "dependency-changed", NOTE, "A dependency is new, or changes version.", "Its objects are audited with the rest."
)
CHART_OBJECT_ADDED = Rule("chart-object-added", NOTE, "The new chart adds objects.", "Helm creates them.")
CHART_OBJECT_CHANGED = Rule(
    "chart-object-changed",
    NOTE,
    "One of the chart's objects changes.",
    "Only the paths are shown, since the values may be secrets.",
)
VALUE_IDLE = Rule(
    "value-idle",
    NOTE,
    "Some values change nothing that either chart renders.",
    "They may be misspelt, or belong to a feature that is off.",
)

CHART_RULES: dict[str, Rule] = {rule.id: rule for rule in list(globals().values()) if isinstance(rule, Rule)}
