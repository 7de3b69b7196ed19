"""Every rule about a DGD. docs/rules.md is generated from these."""

from dgdaudit.audit.results import Verdict
from dgdaudit.audit.rule import Rule

BREAKS, ROLLS, UNKNOWN, WARNS, NOTE = Verdict

RECONCILE_FAILS = Rule(
    "reconcile-fails",
    BREAKS,
    "The new operator cannot reconcile it.",
    "Running pods stay for now, but no edit, scale or repair reaches them until the cause is gone.",
    "Correct the manifest before the upgrade.",
)
UPDATE_REFUSED = Rule(
    "update-refused",
    BREAKS,
    "An update that changes nothing is refused.",
    "The stored object fails the new release's admission, so `kubectl apply` and GitOps syncs fail.",
    "Correct the manifest before the upgrade, while the old operator still accepts edits.",
)
SCALE_REFUSED = Rule(
    "scale-refused",
    BREAKS,
    "Adding a replica is refused.",
    "The old release allowed it. Autoscalers and the planner fail in the same way.",
    "Correct the manifest before the upgrade.",
)
SELECTOR_MISMATCH = Rule(
    "selector-mismatch",
    BREAKS,
    "The new selector does not match the running pods.",
    "The Service or InferencePool loses its endpoints at once, and gets them back only as new pods become ready.",
    "Upgrade in a maintenance window, or shift traffic away first.",
)
IMMUTABLE_FIELD = Rule(
    "immutable-field",
    BREAKS,
    "A field changes that cannot be updated.",
    "Kubernetes, or the webhook of Grove or LeaderWorkerSet, refuses the operator's update of the whole object.",
    "Delete and re-create the DGD after the upgrade.",
)
STEP_REFUSED = Rule(
    "step-refused",
    BREAKS,
    "This step between releases cannot be made.",
    "The chart's preflight refuses it, or the release cannot read what is stored.",
    "Move one minor at a time.",
)

HASH_CHANGED = Rule(
    "worker-hash-changed",
    ROLLS,
    "The stored worker hash changes.",
    "The operator takes the same spec for a new generation of all workers. It is only a note where the release"
    " replaces no pod for it, as Grove does not before 1.5.",
)
TEMPLATE_CHANGED = Rule(
    "pod-template-changed",
    ROLLS,
    "The pod template changes.",
    "Any difference in a template, its order and its labels included, makes the workload replace its pods.",
)
WORKLOAD_RENAMED = Rule(
    "workload-renamed",
    ROLLS,
    "The workload is replaced by one of another name.",
    "The operator starts new pods and deletes the old ones. With a surge, both need GPUs for a while.",
)
WORKLOAD_REMOVED = Rule(
    "workload-removed",
    ROLLS,
    "Its pods are deleted.",
    "The new release does not render this workload or clique, or renders it as another kind.",
)
WORKLOAD_RECREATED = Rule(
    "workload-recreated",
    ROLLS,
    "The workload was deleted and created again.",
    "Its UID changed during a handoff, so all its pods are replaced whatever its template.",
)
GROVE_UPGRADED = Rule(
    "grove-replaces-pods",
    ROLLS,
    "The chart upgrades Grove, which replaces every pod.",
    "The two Grove versions compute different hashes from the same pod template, so the new one starts a rolling"
    " update at once.",
)
REPLICAS_CHANGED = Rule(
    "pod-count-changed",
    ROLLS,
    "The number of pods changes.",
    "The new release asks for other replica counts from the same spec. More pods only warn.",
)

UNCLASSIFIED = Rule(
    "unclassified-difference",
    UNKNOWN,
    "This differs, and no rule says what follows from it.",
    "It is outside the pod templates, but may still matter to whatever runs the object.",
    "Read the difference, and waive it if it is harmless to you.",
)
NOT_CHECKED = Rule(
    "not-checked",
    UNKNOWN,
    "It could not be checked.",
    "The rules do not cover something that it uses, a fact was out of reach, or a real operator gave no proof.",
)
NOT_ADMITTED = Rule(
    "not-admitted",
    UNKNOWN,
    "Neither the old release nor any before it admits it.",
    "Such a DGD cannot be running, so the manifest is probably not the one that was applied.",
    "Audit the manifest as it was applied, or read the cluster with --cluster.",
)
UNCONFIRMED_CHANGE = Rule(
    "unconfirmed-change",
    UNKNOWN,
    "The outcome depends on a change that this release may or may not have.",
    "The takeover was replayed with and without the change, and the two differ.",
)
UNMODELLED_CHANGE = Rule(
    "unmodelled-change",
    UNKNOWN,
    "It uses something that upstream changed in a way that the rules do not model.",
    "The change is known from release notes, but not exactly enough to render it.",
)
UNMODELLED_SETTING = Rule(
    "unmodelled-setting",
    UNKNOWN,
    "An operator setting reaches pods and is not modelled.",
    "The two releases may apply it differently.",
)
RELEASE_UNVERIFIED = Rule(
    "release-unverified",
    UNKNOWN,
    "The rules know this release from its notes only.",
    "Notes have left out changes that roll pods before, so finding nothing proves nothing.",
)
PULL_SECRETS_UNKNOWN = Rule(
    "pull-secrets-unknown",
    UNKNOWN,
    "It rolls if its namespace holds a pull secret for one of its registries.",
    "The two releases attach pull secrets differently, and nothing says which exist.",
    "Give --pull-secret NAME=REGISTRY, or --pull-secret none.",
)
PULL_SECRETS_DROPPED = Rule(
    "pull-secrets-dropped",
    UNKNOWN,
    "It may roll as the new operator starts, and lose the pull secrets that it does not list.",
    "Before 1.2.0, an operator may reconcile before it has read the namespace's pull secrets. It is a race, at "
    "every start, so a handoff that shows no change does not settle it.",
    "List the secrets under imagePullSecrets first. That edit replaces the workers once, at a time of your choosing.",
)
NOT_REPRODUCED = Rule(
    "not-reproduced",
    UNKNOWN,
    "The rules do not reproduce what the installed operator stored.",
    "Something shapes this object that dgdaudit does not know of, so the prediction may be wrong too.",
)
MID_ROLLOUT = Rule(
    "mid-rollout",
    UNKNOWN,
    "A rollout is in progress.",
    "Releases track a rollout differently, and a takeover in the middle of one can delete serving workers.",
    "Let the rollout finish, then audit again.",
)
SPEC_CHANGED = Rule(
    "resource-changed",
    UNKNOWN,
    "The resource itself did not stay the same during the handoff.",
    "A takeover must keep its UID and spec; otherwise the two sides cannot be compared.",
)
RULES_DISAGREE = Rule(
    "rules-disagree",
    WARNS,
    "The real operator did something other than the rules predict. This is a bug in dgdaudit.",
    "The verdict of this handoff stands, since it comes from the real operator. `matrix` is wrong for this DGD.",
    "Run it again with --bundle bug.zip, and attach that to a dgdaudit issue.",
)
EXAMPLES_ONLY = Rule(
    "examples-only",
    UNKNOWN,
    "No PATH was given, so none of your DGDs was checked.",
    "An empty variable must not pass CI.",
    "Give the files or folders that hold your DGDs.",
)

RECREATE_REFUSED = Rule(
    "recreate-refused",
    WARNS,
    "Creating it afresh is refused.",
    "The stored object keeps running, but it cannot be restored from this manifest or applied to a new cluster.",
    "Correct the manifest; `dgdaudit fix` does so for images that need runtimeVersionOverride.",
)
FAILS_ALREADY = Rule(
    "fails-already",
    WARNS,
    "It fails under the old release too.",
    "The upgrade is not the cause.",
)
ORPHANED = Rule(
    "object-orphaned",
    WARNS,
    "It stays in the cluster, but the operator no longer maintains it.",
    "Its pods keep their GPUs until someone deletes it.",
    "Delete it after the upgrade.",
)
WORKLOAD_ADDED = Rule(
    "workload-added",
    WARNS,
    "New pods are started.",
    "The new release renders a workload or clique that the old one did not.",
)
OBJECT_REMOVED = Rule(
    "object-removed",
    WARNS,
    "It is deleted.",
    "No pod restarts for it, but whatever refers to it by name stops working.",
)
GROVE_UPGRADE_NEEDED = Rule(
    "grove-upgrade-needed",
    WARNS,
    "The release needs another Grove, and that separate upgrade replaces every pod.",
    "The chart does not install your Grove, so these pods are not counted. They stay if your Grove is already past"
    " the change.",
)
RUNTIME_UNSUPPORTED = Rule(
    "runtime-unsupported",
    WARNS,
    "The runtime is outside the operator's support window.",
    "An operator supports runtimes of its own minor and of the two before.",
    "Upgrade the runtime image, or state its real version in runtimeVersionOverride.",
)

OBJECT_ADDED = Rule("object-added", NOTE, "It is created.", "It makes no pods.")
OBJECT_RENAMED = Rule("object-renamed", NOTE, "It is renamed.", "It follows the name of its workload.")
HARMLESS_CHANGE = Rule(
    "harmless-change",
    NOTE,
    "This changes, and no pod restarts for it.",
    "Component deployments, the metadata of objects other than pods, RBAC, and selectors that still match.",
)

RULES: dict[str, Rule] = {rule.id: rule for rule in list(globals().values()) if isinstance(rule, Rule)}
