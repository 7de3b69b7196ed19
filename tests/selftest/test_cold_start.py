"""Seen on the real managers of 1.0.2 and 1.1.1: they may render pods before they have read the pull secrets."""

import pytest

from tests.commands import matrix
from tests.live.stand_ins import dgd


def rules_of(manifest, old, new, secret):
    return matrix(manifest, old, new, "--provider", "lws", "--pull-secret", secret).rules


@pytest.mark.parametrize(
    ("secret", "at_risk"), [("s=images.invalid", True), ("s=other.invalid", False), ("none", False)]
)
def test_only_a_pod_that_is_given_a_secret_may_lose_it(secret, at_risk):
    assert ("pull-secrets-dropped" in rules_of(dgd("a"), "1.1.0", "1.1.1", secret)) is at_risk


def test_a_listed_secret_is_never_lost():
    manifest = dgd("a")
    manifest["spec"]["services"]["Worker"]["extraPodSpec"]["imagePullSecrets"] = [{"name": "s"}]
    assert "pull-secrets-dropped" not in rules_of(manifest, "1.1.0", "1.1.1", "s=images.invalid")


@pytest.mark.change("pull-secrets-indexed-at-start")
def test_later_operators_read_them_first():
    assert "pull-secrets-dropped" not in rules_of(dgd("a"), "1.2.0", "1.2.1", "s=images.invalid")
