"""What stands for an operator. Apart from the rest, so that `--help` imports no live engine."""

from enum import StrEnum


class OperatorChoice(StrEnum):
    AUTO = "auto"
    IMAGE = "image"
    RULES = "rules"
