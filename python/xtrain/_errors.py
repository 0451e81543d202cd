"""The exceptions, which carry the program's messages."""

TYPE_CHECKING = False  # The `xtrain` command loads this file, and `typing` is slow to import.
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ._run import Run


class Error(Exception):
    """The program failed. The message is the one that the command prints."""

    __module__ = "xtrain"

    status: int = 1
    """The command's exit status."""
    runs: "Sequence[Run]" = ()
    """From `run`: all the experiments, those that succeeded too."""


class InputError(Error, ValueError):
    """The usage, the config or the data is wrong."""

    __module__ = "xtrain"

    status = 2


def error_for(status: int, report: str) -> Error:
    """The exception for an exit status, and for what the program said about it."""
    message = report.strip().removeprefix("error: ")
    if status > 128:
        hint = ", perhaps for lack of memory" if status == 128 + 9 else ""
        message = f"xtrain was ended by signal {status - 128}{hint}\n{message}".strip()
    kind = InputError if status == InputError.status else Error
    error = kind(message or f"xtrain ended with status {status}")
    error.status = status
    return error
