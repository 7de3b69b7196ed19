"""Which engine a component runs."""

import re

from dgdaudit.model.objects import Json
from dgdaudit.rules.components import is_worker
from dgdaudit.rules.outcomes import ReconcileFailed
from dgdaudit.rules.pods.commands import PYTHON_CALL, SEPARATOR, command_line
from dgdaudit.rules.pods.component import main_container

ENGINES = ("vllm", "sglang", "trtllm")
NO_ENGINE = "noop"

_MODULE_FLAG = re.compile(r"-m[\t\n\f\r ]")


def backend_of(component: Json, declared: str | None) -> str:
    """The engine whose module the command runs, which must agree with the graph's `backendFramework`."""
    if not is_worker(component):
        return NO_ENGINE
    found = _engines_called(" ".join(command_line(main_container(component))))
    if len(found) == 1:
        if declared and declared not in found:
            raise ReconcileFailed(f"the command runs {found[0]}, but backendFramework is {declared}")
        return found[0]
    if found and not declared:
        raise ReconcileFailed(f"the command runs {' and '.join(found)}, and no backendFramework decides between them")
    return declared or NO_ENGINE


def _engines_called(script: str) -> list[str]:
    modules = " ".join(
        command[flag.end() :]
        for command in SEPARATOR.split(script)
        if (call := PYTHON_CALL.search(command)) and (flag := _MODULE_FLAG.search(command, call.end()))
    )
    return [engine for engine in ENGINES if f"dynamo.{engine}" in modules]
