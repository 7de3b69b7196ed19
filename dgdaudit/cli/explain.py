"""`dgdaudit explain`: what a rule or a named change means."""

from difflib import get_close_matches
from typing import Annotated

import typer

from dgdaudit.audit.catalogue import ALL_RULES
from dgdaudit.audit.results import Verdict
from dgdaudit.audit.rule import Rule
from dgdaudit.catalog.cases import cases
from dgdaudit.catalog.releases import catalog
from dgdaudit.cli.text import print_fact
from dgdaudit.model.errors import UserError
from dgdaudit.model.release import Change


def explain(
    name: Annotated[
        str | None, typer.Argument(metavar="[RULE_OR_CHANGE]", help="As a report names it. Without one, list all.")
    ] = None,
) -> None:
    """Explain a rule, or a named change of the operator."""
    changes = catalog().changes
    if name is None:
        print("Rules:", *(f"  {rule.id} ({_label(rule)})" for rule in ALL_RULES.values()), sep="\n")
        print("Changes:", *(f"  {it.name} ({catalog().first_with(it).name})" for it in changes.values()), sep="\n")
    elif name in ALL_RULES:
        _rule(ALL_RULES[name])
    elif name in changes:
        _change(changes[name])
    else:
        known = [*ALL_RULES, *changes]
        close = get_close_matches(name, known) or [other for other in known if name.lower() in other][:5]
        hint = f"Did you mean {' or '.join(close)}?" if close else "`dgdaudit explain` lists them."
        raise UserError(f"{name!r} is neither a rule nor a change. {hint}")
    for case in cases():
        if name == case.rule or (name and name == case.change):
            print_fact("Example", f"{case.name} (see `dgdaudit cases`)")


def _label(rule: Rule) -> str:
    return "note" if rule.verdict is Verdict.SAFE else rule.verdict


def _rule(rule: Rule) -> None:
    print_fact("Rule", f"{rule.id} ({_label(rule)})")
    print_fact("Meaning", f"{rule.summary} {rule.explanation}")
    if rule.remedy:
        print_fact("Remedy", rule.remedy)


def _change(change: Change) -> None:
    print_fact("Change", change.name)
    print_fact("Since", catalog().first_with(change).name)
    if doubtful := [release.name for release in catalog().published() if change.name in release.unconfirmed]:
        print_fact("Unconfirmed", ", ".join(doubtful))
    print_fact("What", change.summary)
    print_fact("Affects", change.affects)
    if change.remedy:
        print_fact("Remedy", change.remedy)
    print_fact("Evidence", f"{change.evidence}, {change.link}" if change.link else change.evidence)
