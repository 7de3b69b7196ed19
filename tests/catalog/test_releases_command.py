from dgdaudit.catalog.releases import catalog
from tests.commands import dgdaudit


def test_list_leaves_out_reference_builds_unless_asked():
    listed = dgdaudit("releases", "list").out
    assert all(f"\n{release.name} " in listed for release in catalog().published())
    assert "-ref" not in listed
    assert "\n1.4-ref " in dgdaudit("releases", "list", "--all").out


def test_show_gives_the_pin_and_the_changes_since_the_previous_release():
    shown = dgdaudit("releases", "show", "v1.4").out
    assert catalog().release("1.4.0").commit in shown
    assert "1.3.1 -> 1.4.0" in shown
    assert "\nnats-off-by-default" in shown
    assert "->" not in dgdaudit("releases", "show", "1.0.0").out


def test_diff_says_whom_a_change_affects_and_that_a_downgrade_undoes_it():
    change = catalog().changes["nats-off-by-default"]
    assert change.affects in " ".join(dgdaudit("releases", "diff", "1.3", "1.5").out.split())
    assert f"{change.name} (undone" in dgdaudit("releases", "diff", "1.5", "1.3").out
    assert dgdaudit("releases", "diff", "1.5", "1.5.0").out == "1.5.0 -> 1.5.0: 0 known changes\n"
    assert "Only release notes are known of 1.7.0" in dgdaudit("releases", "diff", "1.6", "1.7").out


def test_an_unknown_release_names_the_known_ones():
    run = dgdaudit("releases", "show", "9.9")
    assert run.code == 2
    assert run.err.startswith("dgdaudit: unknown release")
    assert "1.5.0" in run.err
