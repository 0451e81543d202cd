"""Finds the messages of failures in a run's log. The JSON has only the first line of each."""

import re
from collections.abc import Sequence

_PROBLEM = re.compile(r"(?:^|:\d+: )error: ")


def last_report(log: Sequence[str]) -> str:
    """What ended a command that gave no results: all from its first error on."""
    first = next((i for i, line in enumerate(log) if _PROBLEM.search(line)), None)
    return "\n".join(log[-5:] if first is None else log[first:])


def report_of(name: str, first_line: str, log: Sequence[str], *, is_last: bool) -> str:
    """The whole message of one experiment. `is_last` says that no other ran after it."""
    # With jobs, each line begins with its experiment's name, and the last says "failed".
    own = [line.removeprefix(f"{name}: ") for line in log if line.startswith(f"{name}: ")]
    if own[-1:] == ["failed"]:
        log, is_last = own[:-1], True
    starts = [i for i, line in enumerate(log) if line.removeprefix("error: ") == first_line]
    if not starts:
        return first_line
    rest = log[starts[-1] + 1 :]
    if not is_last:
        # The next experiment's log follows. A message has indented details, and then advice.
        details = next((i for i, line in enumerate(rest) if not line.startswith(" ")), len(rest))
        rest = rest[: details + 1] if details else []
    return "\n".join([first_line, *rest])
