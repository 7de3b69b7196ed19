import copy
import re

import pytest

from dgdaudit.catalog.releases import catalog
from dgdaudit.rules.outcomes import ReconcileFailed
from dgdaudit.rules.workloads.sync import synced
from tests.workloads import pod_cases
from tests.workloads.pod_cases import HTTP, main, resources, value_from, volume

RELEASE = catalog().release("1.4.0")


def stored_pod(spec):
    return synced(pod_cases.deployment(spec), {}, RELEASE)["spec"]["template"]["spec"]


def stored_container(spec):
    return stored_pod(spec)["containers"][0]


@pytest.mark.parametrize(("path", "spec"), pod_cases.REFUSED, ids=[path for path, _ in pod_cases.REFUSED])
def test_refusals_name_the_field(path, spec):
    with pytest.raises(ReconcileFailed, match=rf'Deployment "app" is invalid: .*\.{re.escape(path)}'):
        stored_pod(spec)


@pytest.mark.parametrize("spec", pod_cases.ACCEPTED)
def test_defaulting_is_idempotent_and_leaves_its_input_alone(spec):
    given = copy.deepcopy(spec)
    once = stored_pod(given)
    assert given == spec
    assert stored_pod(once) == once != spec


@pytest.mark.parametrize(("image", "policy"), pod_cases.PULL_POLICIES.items())
def test_the_pull_policy_follows_the_tag(image, policy):
    assert stored_container(main(image=image))["imagePullPolicy"] == policy


def test_the_defaults_of_a_pod():
    assert stored_pod(pod_cases.pod(serviceAccountName="a", volumes=[{"name": "v"}])) == {
        "containers": [
            {
                "name": "main",
                "image": "app:1",
                "imagePullPolicy": "IfNotPresent",
                "resources": {},
                "terminationMessagePath": "/dev/termination-log",
                "terminationMessagePolicy": "File",
            }
        ],
        "volumes": [{"name": "v", "emptyDir": {}}],
        "serviceAccountName": "a",
        "serviceAccount": "a",
        "restartPolicy": "Always",
        "terminationGracePeriodSeconds": 30,
        "dnsPolicy": "ClusterFirst",
        "securityContext": {},
        "schedulerName": "default-scheduler",
    }


def test_the_defaults_inside_a_container():
    assert stored_container(main(livenessProbe=HTTP))["livenessProbe"] == {
        "httpGet": {"path": "/", "port": 80, "scheme": "HTTP"},
        "timeoutSeconds": 1,
        "periodSeconds": 10,
        "successThreshold": 1,
        "failureThreshold": 3,
    }
    (variable,) = stored_container(value_from(fieldRef={"fieldPath": "status.podIP"}))["env"]
    assert variable["valueFrom"]["fieldRef"]["apiVersion"] == "v1"
    assert stored_container(resources(limits={"cpu": "1500u"}))["resources"] == {"limits": {"cpu": "2m"}}


def test_the_defaults_inside_a_volume():
    (stored,) = stored_pod(volume(projected={"sources": [{"serviceAccountToken": {"path": "t"}}]}))["volumes"]
    token = {"path": "t", "expirationSeconds": 3600}
    assert stored["projected"] == {"defaultMode": 420, "sources": [{"serviceAccountToken": token}]}
