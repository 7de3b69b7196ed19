"""Finds a Go package's source on this machine, as `go build` would. Nothing is downloaded or run."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from dgdaudit.model.errors import UserError


class Modules:
    def __init__(self, root: Path, named: Mapping[str, Path]) -> None:
        self.root = root
        lines = list(_directives((root / "go.mod").read_text(encoding="utf-8")))
        self.main = next((words[1] for words in lines if words[0] == "module"), "")
        self.versions = {words[1]: words[2] for words in lines if words[0] == "require"}
        self._replaced = {words[1]: words[words.index("=>") + 1 :] for words in lines if "=>" in words}
        self._named = {self.main: root, **named}
        if stray := named.keys() - self.versions.keys():
            raise UserError(f"{root / 'go.mod'} requires no module named {', '.join(sorted(stray))}")

    def owner(self, package: str) -> str | None:
        owners = (module for module in (self.main, *self.versions) if f"{package}/".startswith(f"{module}/"))
        return max(owners, key=len, default=None)

    def folder(self, package: str) -> Path:
        module = self.owner(package)
        if module is None:
            raise UserError(f"{self.root / 'go.mod'} requires no module that holds the package {package}")
        places = [place / package.removeprefix(module).lstrip("/") for place in self._places(module)]
        if found := next((place for place in places if place.is_dir()), None):
            return found
        raise UserError(
            f"the source of {package} is not in {' or '.join(map(str, places))}. Run `go mod download` in "
            f"{self.root}, or name the module's folder with --module {module}=FOLDER"
        )

    def _places(self, module: str) -> list[Path]:
        if module in self._named:
            return [self._named[module]]
        path, *version = self._replaced.get(module, [module, self.versions[module]])
        if not version:
            return [self.root / "vendor" / module, self.root / path]
        # The cache writes a capital letter as "!" and its lower case.
        escaped = re.sub(r"[A-Z]", lambda letter: f"!{letter[0].lower()}", f"{path}@{version[0]}")
        return [self.root / "vendor" / module, _module_cache() / escaped]


def _module_cache() -> Path:
    go_path = os.environ.get("GOPATH", "").split(os.pathsep)[0] or Path.home() / "go"
    return Path(os.environ.get("GOMODCACHE") or Path(go_path, "pkg", "mod"))


def _directives(go_mod: str) -> Iterator[list[str]]:
    """Each line as its words, with the verb of an enclosing block put in front."""
    block: list[str] = []
    for line in go_mod.splitlines():
        words = line.partition("//")[0].replace('"', "").split()
        if words[-1:] in (["("], [")"]):
            block = words[:-1]
        elif words:
            yield block + words
