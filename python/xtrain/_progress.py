"""Shows a run's log."""

import re
import sys
from collections.abc import Callable
from typing import Any

Progress = Callable[[str], object]

# With several jobs, each line begins with the name of its experiment.
_EPOCH = re.compile(
    r"(?P<job>\S+: )?(?:Starting epoch \d|Epoch [\d.]+(?: of | took |(?P<topic>[^:]*:)))"
)


class _NotebookProgress:
    """Keeps the latest line of each kind about epochs in one display. Others are printed."""

    def __init__(self) -> None:
        self._latest: dict[tuple[str, ...], str] = {}
        self._display: Any = None

    def __call__(self, line: str) -> None:
        found = _EPOCH.match(line)
        if found is None:
            _print(line)
            return
        self._latest[found.groups("")] = line
        content = {"text/plain": "\n".join(self._latest.values())}
        if self._display is None:
            display = sys.modules["IPython"].display.display
            self._display = display(content, raw=True, display_id=True)
        else:
            self._display.update(content, raw=True)


def progress_for(choice: bool | Progress) -> Progress:
    if callable(choice):
        return choice
    if not choice:
        return lambda line: None
    ipython = sys.modules.get("IPython")
    return _NotebookProgress() if ipython and ipython.get_ipython() else _print


def _print(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
