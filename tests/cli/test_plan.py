import json

from tests.commands import dgdaudit, graph, worker


def plan(dgd, old, new, *options):
    return dgdaudit("plan", "-", "--from", old, "--to", new, *options, stdin=json.dumps(dgd).encode()).out


def test_each_hop_has_its_command_grove_restarts_outage_and_rollback():
    dgd = graph(worker(image="nvcr.io/nvidia/ai-dynamo/vllm-runtime:1.5.0"))
    opening, before, first, second, _ = plan(dgd, "1.3.0", "1.5.0", "--provider", "grove").split("\n## ")
    assert "Restarts: 6 GPUs, 3 pods" in opening
    assert "nats:\n    install: true" in before
    assert "dynamo-platform-1.4.0.tgz" in first
    assert "--values dgdaudit-values.yaml" in first
    assert first.index("`grove-upgrade-needed` in `prod/llama`") < first.index("helm upgrade")
    assert "**Restarts:** none." in first
    assert "Grove moves from v0.1.0-alpha.12-rc1 to v0.1.0-alpha.13" in second
    assert "| `prod/llama` | 6 | 3 |" in second
    assert "Write outage" in second
    assert "replaces pods of 1 DGD" in second


def test_fixes_come_first_and_are_counted_in():
    text = plan(graph(worker(image="r.example.com/x:2.3.0")), "1.4.0", "1.5.0", "--runtime-version", "1.4.0")
    assert "With step 1 done: **safe**" in text
    assert "dgdaudit fix PATH --from 1.4.0 --to 1.5.0 --runtime-version 1.4.0 --write" in text


def test_rollback_ends_where_it_cannot_be_checked():
    assert "rollback works: 1.6.0.** Going back from 1.7.0 could not be checked" in plan(graph(), "1.5.0", "1.7.0")


def test_helm_is_always_told_what_to_do_with_the_installed_values(tmp_path):
    """Given no values and no flag, Helm 3 and 4 keep the old ones, which --from-values says are dropped."""
    (tmp_path / "old.yaml").write_text("global: {nats: {install: true}}")
    assert " --reset-values" in plan(graph(), "1.4.0", "1.5.0", "--from-values", tmp_path / "old.yaml")
    assert " --reset-then-reuse-values" in plan(graph(), "1.4.0", "1.5.0")


def test_every_key_of_a_masked_assignment_stays_in_the_command():
    text = plan(graph(), "1.4.0", "1.5.0", "--set", r"a.b=x\,secret=1,c[0]={secret,d=2},e=3")
    assert "--set 'a.b=<your value>,c[0]=<your value>,e=<your value>'" in text
    assert "secret" not in text.partition("helm upgrade")[2].partition("\n")[0]


def test_set_values_are_not_printed():
    assert "hunter2" not in plan(graph(), "1.4.0", "1.5.0", "--set", "dynamo-operator.natsAddr=nats://hunter2")


def test_an_unreadable_file_is_named_even_when_the_runbook_goes_to_a_file(tmp_path):
    arguments = "-", "gone.yaml", "--from=1.4.0", "--to=1.5.0", "--output", tmp_path / "r.md"
    run = dgdaudit("plan", *arguments, stdin=json.dumps(graph()).encode())
    assert (run.code, "dgdaudit: gone.yaml: " in run.err) == (2, True)


def test_a_refusal_and_its_remedy_are_two_sentences():
    assert "under 1.1.1. Audit the manifest" in plan(graph(), "1.1.1", "1.2.0")
