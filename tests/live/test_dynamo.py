import pytest

from dgdaudit.live.dynamo import dynamo_subject, stand_ins, topologies
from dgdaudit.live.submitting import as_manifest
from dgdaudit.model.inputs import PullSecret
from dgdaudit.model.objects import is_exported, reference_to
from tests.live.stand_ins import dgd

ALWAYS = {"DeviceClass/gpu.nvidia.com", "Queue/dynamo"}


def test_what_the_dgd_names_gets_a_stand_in_but_not_what_the_operator_creates():
    volumes = [{"persistentVolumeClaim": {"claimName": name}} for name in ("mounted", "created")]
    spec = {
        "pvcs": [{"name": "existing"}, {"name": "created", "create": True}],
        "services": {"a": {"extraPodSpec": {"volumes": volumes}, "gpuMemoryService": {"deviceClassName": "mine"}}},
    }
    secrets = [
        PullSecret("everywhere", ("a",)),
        PullSecret("here", ("a",), "models"),
        PullSecret("there", ("a",), "other"),
    ]
    assert set(map(reference_to, stand_ins(dgd("a") | {"spec": spec}, secrets))) == ALWAYS | {
        *("PersistentVolumeClaim/mounted", "PersistentVolumeClaim/existing", "DeviceClass/mine"),
        *("Secret/everywhere", "Secret/here"),
    }


@pytest.mark.parametrize("spec", [None, {"pvcs": 3}, {"pvcs": ["a", {"name": []}]}, {"services": {"claimName": 1}}])
def test_a_malformed_dgd_is_left_for_the_server_to_refuse(spec):
    assert set(map(reference_to, stand_ins(dgd("a") | {"spec": spec}))) == ALWAYS


def test_a_scale_leaves_out_what_no_user_may_scale():
    components = [{"replicas": 2}, {}, {"scalingAdapter": {}, "replicas": 1}, {"type": "epp", "replicas": 1}]
    scaled = dynamo_subject([]).scaled({"spec": {"components": components}})
    assert [component["replicas"] for component in scaled["spec"]["components"]] == [3, 2, 1, 1]


def test_a_failure_that_only_the_status_reports_is_found():
    status = {"state": "failed", "conditions": [{"type": "Other", "message": "a"}, {"type": "Ready", "message": "b"}]}
    assert dynamo_subject([]).failure({"status": status}) == "b"
    assert dynamo_subject([]).failure({"status": status | {"state": "pending"}}) is None


def test_an_export_loses_only_what_binds_it_to_its_cluster():
    kept = {"annotations": {"a": "b"}, "labels": {"c": "d"}}
    exported = dgd("a", uid="1", resourceVersion="2", ownerReferences=[{"uid": "3"}], **kept) | {"status": {}}
    assert is_exported(exported)
    assert as_manifest(exported) == dgd("a", **kept)
    assert not is_exported(dgd("a", creationTimestamp=None))


def test_a_shared_topology_suits_every_dgd_that_names_it():
    def constrained(outer, inner):
        services = {"a": {"topologyConstraint": {"packDomain": inner}}}
        return {"spec": {"topologyConstraint": {"topologyProfile": "site", "packDomain": outer}, "services": services}}

    found = list(topologies([constrained("rack", "slot"), constrained("wing", "zone"), dgd("a")]))
    assert list(map(reference_to, found)) == ["ClusterTopology/site", "ClusterTopologyBinding/site"]
    assert [level["domain"] for level in found[0]["spec"]["levels"]] == ["wing", "zone", "rack", "slot"]
