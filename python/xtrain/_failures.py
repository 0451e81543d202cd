"""Finds the message of a failure in a run's log."""

import re
from collections.abc import Sequence

_PROBLEM = re.compile(r"(?:^|:\d+: )error: ")


def last_report(log: Sequence[str]) -> str:
    """What ended a command that gave no results: all from its first error on."""
    first = next((i for i, line in enumerate(log) if _PROBLEM.search(line)), None)
    return "\n".join(log[-5:] if first is None else log[first:])
