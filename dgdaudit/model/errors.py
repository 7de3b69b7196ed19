"""Errors that reach the user as one message and exit code 2."""

from dgdaudit.model.words import located


class UserError(Exception):
    """Bad usage or bad input. The message names the cause and, where there is one, the way out."""


class FileError(UserError):
    def __init__(self, file: str, line: int | None, cause: str) -> None:
        super().__init__(file, line, cause)
        self.file, self.line, self.cause = file, line, cause

    def __str__(self) -> str:
        return f"{located(self.file, self.line)}: {self.cause}"
