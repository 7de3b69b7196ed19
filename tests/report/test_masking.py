import json
import re
import shlex
import string
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dgdaudit.audit.results import ABSENT, Difference, Finding, HashCell, Verdict
from dgdaudit.report.formats import Format, render
from dgdaudit.report.masking import mask, mask_text
from tests.report.reports import dgd, everything, report, result, upgrade

SECRET = "hf_Zq81LmNo77xy"
MAIN = "spec.template.spec.containers[main]"


def shown(body, path, value, component="Decode", **fields):
    """What a finding's value looks like once masked, with the tokens' numbers left out."""
    finding = Finding("pod-template-changed", Verdict.ROLLS, "Changed.", component, path=path, new=value)
    masked = mask(report(result(body, upgrade(finding)), **fields)).results[0].upgrades[0].findings[0]
    assert masked.old is ABSENT
    return json.loads(re.sub(r"<masked-\d+>", "#", json.dumps(masked.new)))


def env(**values):
    return [{"name": name, "value": value} for name, value in values.items()]


@pytest.mark.parametrize(
    ("path", "value", "expected"),
    [
        (f"{MAIN}.env[MINE].value", "1", "#"),
        (f"{MAIN}.env[MINE]", {"name": "MINE", "value": "1"}, {"name": "MINE", "value": "#"}),
        (f"{MAIN}.env[MINE#2].value", "1", "#"),
        (f"{MAIN}.env", ["MINE", "THEIRS"], ["MINE", "THEIRS"]),
        ("spec.template.metadata.labels.env", "prod", "prod"),
        (f"{MAIN}.env[3].value", "true", "#"),
        (f"{MAIN}.env[THEIRS].value", "1", "1"),
        (f"{MAIN}.env[DYN_HEALTH_CHECK_ENABLED].value", "true", "true"),
        (f"{MAIN}.env[DYN_DISCOVERY_BACKEND].value", "kubernetes", "kubernetes"),
        (f"{MAIN}.env[COPIED].value", f"x-{SECRET}", "x-#"),
        (f"{MAIN}.env[TOKEN].value", "an earlier one", "#"),
        (f"{MAIN}.env", env(MINE="1", THEIRS="1"), env(MINE="#", THEIRS="1")),
        (f"{MAIN}.livenessProbe.failureThreshold", 1, 1),
        (f"{MAIN}.livenessProbe.httpGet.httpHeaders[X-Pin].value", "42", "#"),
        (f"{MAIN}.lifecycle", {"preStop": {"exec": {"command": ["drain"]}}}, {"preStop": {"exec": {"command": ["#"]}}}),
        ("spec.template.metadata.annotations.example.com/on", "yes", "#"),
        ("spec.template.metadata.annotations[example.com/on]", "yes", "#"),
        ("metadata.annotations", {"example.com/on": "yes", "theirs": "yes"}, {"example.com/on": "#", "theirs": "yes"}),
        ("metadata.annotations[nvidia.com/dcd-spec]", '{"a":1}', "#"),
        ("metadata.annotations[kubectl.kubernetes.io/last-applied-configuration]", "{}", "#"),
        ("metadata.annotations[nvidia.com/current-worker-hash-v2]", "7be83b1f", "7be83b1f"),
        ("metadata.labels", {"command": "go", "env": "prod"}, {"command": "go", "env": "prod"}),
        (f"{MAIN}.env[NATS].value", "nats://bob:pa/s@s@nats:4222", "nats://#@nats:4222"),
        (f"{MAIN}.livenessProbe.httpGet.path", "/live?token=abc", "/live?token=#"),
        (f"{MAIN}.env[URL].value", "https://h/p?page=2&sig=abc", "https://h/p?page=2&sig=#"),
        (f"{MAIN}.image", "oci://h:5000/i@sha256:ab", "oci://h:5000/i@sha256:ab"),
    ],
)
def test_only_what_the_user_wrote_is_masked(path, value, expected):
    body = dgd(
        annotations={"example.com/on": "yes", "nvidia.com/current-worker-hash-v2": "7be83b1f"},
        env=env(MINE="1", FLAG="true", BACKEND="kubernetes", TOKEN=SECRET),
        livenessProbe={"httpGet": {"httpHeaders": [{"name": "X-Pin", "value": "42"}]}},
        lifecycle={"preStop": {"exec": {"command": ["drain"]}}},
    )
    assert shown(body, path, value) == expected


def test_a_common_value_is_the_users_only_in_the_component_that_sets_it():
    body = dgd(env=env(DYN_HEALTH_CHECK_ENABLED="false"))
    body["spec"]["components"].append({"name": "Prefill"})
    path = f"{MAIN}.env[DYN_HEALTH_CHECK_ENABLED].value"
    assert (shown(body, path, "false", "Decode"), shown(body, path, "false", "Prefill")) == ("#", "false")


@pytest.mark.parametrize(
    ("written", "rendered", "expected"),
    [
        (["--tp", "2"], ["--tp", "2", "--nnodes", "2"], ["#", "#", "--nnodes", "2"]),
        (["--tp", "2"], ["python3 -m dynamo.vllm --tp 2 --nnodes 2"], ["python3 -m dynamo.vllm # --nnodes 2"]),
        (["run --pin 12 | tee x"], ["run --pin 12 --node-rank 0 | tee x"], ["# --node-rank 0 | #"]),
        (["--key", "it's $a b"], ['ray start && --key "it\'"\'"\'s \\$a b" --mp'], ['ray start && #" --mp']),
        (["--with", "ray", "-n", "0"], ["ray start; i=0; --with ray -n 0"], ["ray start; i=0; #"]),
        (["1234"], ["exec 1234 --headless"], ["exec # --headless"]),
        (["--key=YWJj=="], ["exec --key=YWJj== --headless"], ["exec # --headless"]),
    ],
)
def test_a_rewritten_command_shows_what_the_operator_added(written, rendered, expected):
    assert shown(dgd(args=written), f"{MAIN}.args", rendered) == expected


def test_a_word_that_the_operator_edited_loses_its_secret():
    assert shown(dgd(args=[f"tcp://{SECRET}:80"]), f"{MAIN}.args", [f"tcp://{SECRET}:81"]) == ["tcp://#:81"]


def test_what_was_edited_in_the_cluster_is_masked_though_no_manifest_has_it():
    drifted = Finding("not-reproduced", Verdict.UNKNOWN, "m", path=f"{MAIN}.args", old=["--key", SECRET])
    undone = Finding("pod-template-changed", Verdict.ROLLS, "m", path=f"{MAIN}.env[HAND]", old=env(HAND=SECRET)[0])
    assert SECRET not in render(mask(report(result(dgd(), upgrade(drifted, undone)))), Format.JSON)


def test_values_kept_in_a_conversion_annotation_are_known():
    body = dgd()
    body["metadata"]["annotations"] = {"nvidia.com/dgd-spec": json.dumps({"spec": {"envs": env(HIDDEN="abc")}})}
    assert shown(body, f"{MAIN}.env[HIDDEN].value", "abc") == "#"


def test_helm_values_are_masked_where_they_reach_pods_and_in_the_repeat_command():
    values = ({"dynamo-operator": {"natsAddr": "nats://inner:4222", "on": True}},)
    assert shown(dgd(), f"{MAIN}.env[NATS_SERVER].value", "nats://inner:4222", values=values) == "#"
    assert shown(dgd(), f"{MAIN}.env[DYN_SYSTEM_ENABLED].value", "true", values=values) == "true"
    arguments = ("matrix", "--set", r"a.b=x,c={y,z},d=p\,q=r", "--set=e=x", "--to-chart", "https://u:p@host/c.tgz")
    assert mask(report(arguments=arguments)).arguments == (
        *("matrix", "--set", "a.b=<masked-1>,c=<masked-2>,d=<masked-3>", "--set=e=<masked-1>"),
        *("--to-chart", "https://<masked-4>@host/c.tgz"),
    )


def test_equal_values_get_equal_tokens_that_do_not_depend_on_the_value():
    def tokens(*secrets):
        results = [
            result(dgd(env=env(A=secret)), upgrade(Finding("r", Verdict.ROLLS, "m", path="env[A].value", new=secret)))
            for secret in secrets
        ]
        return [finding.new for finding in mask(report(*results)).all_findings()]

    assert tokens("one", "two", "one") == tokens("x", SECRET, "x") == ["<masked-1>", "<masked-2>", "<masked-1>"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 of 12 pods of the worker container in 1.4.0", "1 of 12 pods of the worker container in 1.4.0"),
        ('Invalid value: "pods"', 'Invalid value: "<masked-1>"'),
        ('{"msg":"Invalid value: \\"pods\\""}', '{"msg":"Invalid value: \\"<masked-1>\\""}'),
        (f"cannot parse\\n{SECRET}.", "cannot parse\\n<masked-1>."),
        ("it can't be 'etcd'. Got: 'pods'", "it can't be 'etcd'. Got: '<masked-1>'"),
        ('DGD "llama-70b" failed', 'DGD "llama-70b" failed'),
    ],
)
def test_messages_stay_readable(text, expected):
    body = dgd("llama-70b", env=env(A="1", B="pods", C="container", D=SECRET, E="llama-70b"))
    assert mask_text(text, [body]) == expected


def test_a_hash_input_is_exact_until_it_holds_a_value_and_then_says_so():
    def table(hashed):
        hashes = {"1.4.0": HashCell("7be83b1f", "v2", hashed=hashed)}
        return render(mask(report(result(dgd(args=["--x"]), hashes=hashes))), Format.TABLE)

    exact = '{"b":"\\u003c","a":1.50}'
    assert f"\n{exact}\n" in table(exact)
    assert "exact bytes" not in table(exact)
    assert '\n{"args":["<masked-1>"]}\n' in table('{"args":["--x"]}')
    assert "--show-values for the exact bytes" in table('{"args":["--x"]}')


def test_a_handoff_masks_one_dgds_value_in_the_log_quoted_for_another():
    quoting = result(dgd("other"), upgrade(Finding("failed", Verdict.BREAKS, f"The log ends: {SECRET}")))
    handoff = report(result(dgd(args=[SECRET])), quoting, command="handoff")
    assert SECRET in render(handoff, Format.JSON)
    assert SECRET not in render(mask(handoff), Format.JSON)


def bash_quoted(text):
    return '"' + re.sub(r'([\\"$`])', r"\\\1", text).replace("'", "'\"'\"'") + '"'


CORES = st.text(string.ascii_letters + string.digits, min_size=4, max_size=12).map(lambda text: f"Zq7{text}")
NOISE = st.text(" \t\n'\"\\$`|&;=,:/<>{}()é#@%", max_size=4)
PLACES = {
    "env": lambda value: {"env": env(A=value)},
    "args": lambda value: {"args": ["--key", value]},
    "command": lambda value: {"command": ["sh", "-c", f"run {value}"]},
    "annotation": lambda value: {"annotations": {"a/b": value}},
    "probe": lambda value: {"startupProbe": {"exec": {"command": [value]}}},
    "header": lambda value: {"readinessProbe": {"httpGet": {"httpHeaders": env(Authorization=value)}}},
    "hook": lambda value: {"lifecycle": {"postStart": {"exec": {"command": [value]}}}},
    "helm": lambda value: {},
}


@settings(max_examples=120)
@given(st.lists(CORES, min_size=2, max_size=2), st.tuples(NOISE, NOISE, NOISE), st.sampled_from(sorted(PLACES)))
def test_masking_leaks_nothing(cores, noise, place):
    value = noise[0] + cores[0] + noise[1] + cores[1] + noise[2]
    body = dgd(**PLACES[place](value))
    spellings = [value, shlex.quote(value), bash_quoted(value), json.dumps(value), " ".join(value.split())]
    said = " and ".join(spellings)
    findings = [
        Finding("r", Verdict.ROLLS, said, path="spec", new=body["spec"], remedy=said),
        Finding("r", Verdict.ROLLS, "m", path=f"{MAIN}.args", old=value.split(), new=[f"ray start && {said} --x 1"]),
        Finding("r", Verdict.ROLLS, "m", path=f"{MAIN}.env[NEW].value", new=value),
    ]
    cell = HashCell("0", "v2", said, True, (Difference("Decode", body["spec"]),), json.dumps(body))
    full = everything()
    leaky = replace(
        full,
        results=(replace(result(body, upgrade(*findings), hashes={"1.5.0": cell}), notes=(said,)),),
        findings=tuple(findings),
        notices=(said,),
        outages=(replace(full.outages[0], error=said),),
        witnesses=(replace(full.witnesses[0], dgd=body),),
        values=({"a": [value]},) if place == "helm" else (),
    )
    masked = mask(leaky)
    for format in Format:
        text = render(masked, format)
        assert not any(core in text for core in cores), format
    assert all(core in render(leaky, Format.JSON) for core in cores)
