"""Runs one program in its own process, with a set number of threads."""

import os
import shlex
import signal
import subprocess
from collections.abc import Sequence
from pathlib import Path

TAIL_LINES = 25

type Command = Sequence[str | Path]


class BenchError(Exception):
    """A failure that its message explains, so that no traceback is needed."""


def run_child(name: str, command: Command, threads: int, log: Path) -> int:
    """Runs `command` with its output in `log`, and returns its peak resident memory in bytes.

    Linux starts a child's peak at its parent's size, so the caller must not import PyTorch.
    """
    env = os.environ | {"OMP_NUM_THREADS": str(threads), "MKL_NUM_THREADS": str(threads)}
    with log.open("wb") as output:
        try:
            child = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, env=env
            )
        except OSError as error:
            raise BenchError(f"cannot start {command[0]}: {error.strerror}") from error
    try:
        _, status, usage = os.wait4(child.pid, 0)
    except KeyboardInterrupt:
        child.kill()
        child.wait()
        raise
    child.returncode = code = os.waitstatus_to_exitcode(status)
    if code != 0:
        how = f"exit status {code}" if code > 0 else f"signal {-code} ({signal.strsignal(-code)})"
        tail = log.read_text(errors="replace").splitlines()[-TAIL_LINES:] or ["(no output)"]
        raise BenchError(
            f"{name} failed with {how}\ncommand: {shlex.join(map(str, command))}\n"
            "its log ends:\n" + "\n".join(f"  {line}" for line in tail)
        )
    return usage.ru_maxrss * 1024
