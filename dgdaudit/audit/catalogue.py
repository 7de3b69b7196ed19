"""All rules, of DGDs and of charts."""

from dgdaudit.audit.chart.rules import CHART_RULES
from dgdaudit.audit.rule import Rule
from dgdaudit.audit.rules import RULES

ALL_RULES: dict[str, Rule] = RULES | CHART_RULES
