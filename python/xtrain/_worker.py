"""The conversation with `xtrain worker`; apps/xtrain/worker.cpp has the protocol."""

import json
import os
import re
import threading
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ._child import Child
from ._errors import error_for
from ._log import log_messages
from ._program import find_program

_INPUT_NUMBER = re.compile(r"(?<=<input>:)\d+")


class Worker:
    """Keeps a process for one model, and starts another whenever that one is lost."""

    def __init__(self, arguments: Sequence[str], folder: str) -> None:
        self.arguments = arguments
        self.folder = folder
        self.is_closed = False
        self._program = find_program()
        self._description: dict[str, Any] = {}
        self._child: Child | None = None
        self._turn = threading.RLock()  # Reentrant, since a signal handler may call close().
        self._output: list[bytes] = []
        self._log: list[str] = []
        _workers.add(self)

    def description(self) -> dict[str, Any]:
        """What the model says of itself."""
        if not self._description:
            with self._turn:
                self._started()
        return self._description

    def ask(self, request: bytes, inputs_before: int) -> list[bytes]:
        """A line of JSON for each input. Messages count inputs from the caller's first."""

        def renumbered(message: str) -> str:
            return _INPUT_NUMBER.sub(lambda found: str(int(found[0]) + inputs_before), message)

        with self._turn:
            child = self._started()
            try:
                child.write(request)
                header = json.loads(self._receive(child, 1)[0])
                answers = self._receive(child, header.get("count", 0))
            except BaseException:
                self._discard()  # Or the rest of this reply would be taken for the next.
                raise
            log, self._log = self._log, []
        if log:
            log_messages([renumbered(line) for line in log])
        if "error" in header:
            raise error_for(header["status"], renumbered(header["error"]))
        return answers

    def close(self) -> None:
        self.is_closed = True
        if child := self._child:
            child.kill()  # So that a thread that waits for a reply gives up its turn.
        with self._turn:
            self._discard()

    def forget_process(self) -> None:
        """In a fork of Python, the process is the parent's, and the turn may be a lost thread's."""
        self._child = None
        self._turn = threading.RLock()

    def _started(self) -> Child:
        self._expect_open()
        if self._child is None:
            self._output, self._log = [], []
            try:
                self._child = Child(
                    [self._program, "worker", *self.arguments],
                    takes_input=True,
                    folder=self.folder if Path(self.folder).is_dir() else None,
                )
                self._description = json.loads(self._receive(self._child, 1)[0])
            except BaseException:
                self._discard()
                raise
            log, self._log = self._log, []
            log_messages(log)
        return self._child

    def _receive(self, child: Child, count: int) -> list[bytes]:
        while len(self._output) < count:
            if child.has_ended:
                self._expect_open()
                raise error_for(child.wait(), "\n".join(self._log))
            output, log = child.read()
            self._output += output
            self._log += log
        lines, self._output = self._output[:count], self._output[count:]
        return lines

    def _expect_open(self) -> None:
        if self.is_closed:
            raise ValueError("the model is closed")

    def _discard(self) -> None:
        child, self._child = self._child, None
        if child is not None:
            child.close()


def _forget_processes() -> None:
    for worker in _workers:
        worker.forget_process()


_workers: weakref.WeakSet[Worker] = weakref.WeakSet()
os.register_at_fork(after_in_child=_forget_processes)
