"""Counts, lists and places in a sentence."""

from collections.abc import Sequence


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some(items: Sequence[str], limit: int | None) -> str:
    shown = items[:limit]
    left = len(items) - len(shown)
    return ", ".join(shown) + (f" and {left:,} more" if left else "")


def located(file: str, line: int | None) -> str:
    return f"{file}:{line}" if line else file


def capitalized(text: str) -> str:
    """Unlike str.capitalize, it leaves the other letters alone."""
    return text[:1].upper() + text[1:]
