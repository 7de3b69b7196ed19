"""Reading a log while it is being written."""

from pathlib import Path


class LogFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._position = 0

    def new_lines(self) -> list[str]:
        """The whole lines written since the last call."""
        with self.path.open("rb") as file:
            file.seek(self._position)
            whole, newline, _ = file.read().rpartition(b"\n")
        self._position += len(whole) + len(newline)
        return whole.decode(errors="replace").split("\n") if newline else []

    def text(self) -> str:
        return self.path.read_text(errors="replace")


def tail(log: str, lines: int = 6, width: int = 400) -> str:
    return "\n".join(line[:width] for line in log.strip().splitlines()[-lines:])
