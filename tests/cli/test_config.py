import pytest

from tests.commands import dgdaudit, graph, matrix, worker

PRIVATE = graph(worker(image="registry.example.com/runtime:2.3.0"))


@pytest.fixture
def config(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda text, encoding="utf-8": (tmp_path / ".dgdaudit.yaml").write_text(text, encoding)


def test_defaults_come_from_the_file_and_options_win(config, tmp_path):
    config("version: 1\r\nfrom: 1.3.0\r\nto: 1.4.0\r\nprovider: grove\r\nvalues: nats.yaml\r\n", "utf-16")
    (tmp_path / "nats.yaml").write_text("global: {nats: {install: true}}")
    (tmp_path / "d.yaml").write_text(str(graph()))
    run = dgdaudit("matrix", "d.yaml", "--format", "json", "--provider", "lws")
    assert [(it["from"], it["provider"], it["verdict"]) for it in run.upgrades] == [("1.3.0", "lws", "safe")]


@pytest.mark.parametrize(
    ("waiver", "code", "notice"),
    [
        ("rule: '*'", 0, None),
        ("rule: '*', dgd: lla*, from: '1.4', to: 1.5.*, expires: 2999-01-01", 0, None),
        ("rule: '*', dgd: prod/*", 0, None),
        ("rule: worker-hash-changed", 1, None),
        ("rule: '*', path: '*env[DYN_HEALTH_CHECK_ENABLED]*'", 1, None),
        ("rule: '*', dgd: staging/*", 1, "matches nothing"),
        ("rule: '*', to: 1.6.0", 1, "matches nothing"),
        ("rule: '*', expires: 2020-01-01", 1, "expired on 2020-01-01"),
    ],
)
def test_waivers_change_the_exit_code_and_stay_in_the_report(config, waiver, code, notice):
    config(f"waivers:\n- {{{waiver}, reason: planned}}")
    run = matrix(PRIVATE, "1.4.0", "1.5.0")
    assert (run.code, set(run.verdicts)) == (code, {"rolls"})
    assert any(finding.get("waived") for finding in run.findings) == (notice is None)
    assert [notice in it for it in run.json["notices"]] == ([True] if notice else [])


def test_no_waiver_lets_the_examples_pass(config):
    config("waivers: [{rule: '*', reason: all}]")
    assert dgdaudit("matrix").code == 3


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("waiver: []", "did you mean `waivers`"),
        ("waivers: [{rule: '*', reason: x, expire: 2030-01-01}]", "did you mean `expires`"),
        ("waivers: [{rule: '*'}]", "number 1: needs a reason"),
        ("waivers: [{rule: pod-template-change, reason: x}]", "did you mean `pod-template-changed`"),
        ("waivers: [{rule: '*', reason: x, expires: 01/02/2030}]", "must be a date"),
        ("from: 1.10", "write it in full"),
        ("fail-on: sometimes", "use breaks, rolls"),
        ("allow-unknown: 'false'", "true or false"),
        ("version: 2", "upgrade"),
        ("[a]", "mapping"),
    ],
)
def test_mistakes_are_named(config, text, cause):
    config(text)
    run = matrix(graph(), "1.4.0", "1.5.0")
    assert run.code == 2
    assert cause in run.err
