"""What the backend's parts share."""

import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class BuildError(SystemExit):
    """Ends the build with its message alone, which a traceback would bury in pip's output."""

    def __init__(self, message: str) -> None:
        super().__init__(f"xtrain: {message}")


def say(message: str) -> None:
    """Reports progress, which `pip -v` shows."""
    print(f"xtrain: {message}", file=sys.stderr, flush=True)


def files_under(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())
