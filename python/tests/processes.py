"""Helps the tests to watch processes."""

import time
from pathlib import Path

PYTHON_PATH = {"PYTHONPATH": str(Path(__file__).resolve().parents[1])}


def state_and_parent(pid):
    try:
        state, parent = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[:2]
    except OSError:
        return None, None
    return state, int(parent)


def is_running(pid):
    return state_and_parent(pid)[0] not in (None, "Z")


def children_of(parent):
    pids = (int(path.name) for path in Path("/proc").iterdir() if path.name.isdigit())
    return {pid for pid in pids if state_and_parent(pid)[1] == parent}


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
