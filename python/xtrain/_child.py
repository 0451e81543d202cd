"""The program as a child process, which does not outlive Python."""

import os
import select
import signal
import subprocess
import weakref
from collections.abc import Sequence
from contextlib import suppress
from subprocess import DEVNULL, PIPE
from typing import IO, cast

from ._errors import Error, error_for
from ._log import log_messages
from ._program import environment_for, find_program

# The guard's input ends when Python does, however that happens. It then asks the child to stop, and
# empties the child's pipes, so that a run can go on logging while it saves. PR_SET_PDEATHSIG would
# not do: it fires again for each of Python's threads, and a second signal cuts the save short.
_GUARD = 'read _; kill "$1"; cat <&1 >/dev/null & exec cat <&2 >/dev/null'
_POLL_MILLISECONDS = 100
_PIPE_BYTES = 1 << 16


class _LineReader:
    """Divides what comes through a pipe into lines."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self.pipe = pipe
        self.at_end = False
        self._unfinished: list[bytes] = []

    def read(self) -> list[bytes]:
        """The lines that one read completes."""
        data = os.read(self.pipe.fileno(), _PIPE_BYTES)
        if not data:
            return self.finish()
        *lines, rest = data.split(b"\n")
        if lines:
            lines[0] = b"".join([*self._unfinished, lines[0]])
            self._unfinished.clear()
        self._unfinished.append(rest)
        return lines

    def finish(self) -> list[bytes]:
        """The last line, if it has no line end."""
        self.at_end = True
        rest = b"".join(self._unfinished)
        self._unfinished.clear()
        return [rest] if rest else []


class Child:
    """A running program. It has a session of its own, so a terminal's Ctrl-C reaches only us."""

    def __init__(
        self, command: Sequence[str], *, takes_input: bool = False, folder: str | None = None
    ) -> None:
        try:
            self._process = subprocess.Popen(
                command,
                bufsize=0,
                stdin=PIPE if takes_input else DEVNULL,
                stdout=PIPE,
                stderr=PIPE,
                cwd=folder,
                env=environment_for(command[0]),
                start_new_session=True,
            )
        except OSError as error:
            raise Error(f"cannot start {command[0]}: {error.strerror}") from error
        self._processes = [self._process]
        self._output = _LineReader(cast("IO[bytes]", self._process.stdout))
        self._log = _LineReader(cast("IO[bytes]", self._process.stderr))
        _children.add(self)
        try:
            self._processes.append(self._start_guard())
        except BaseException:
            self.close()
            raise

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def has_ended(self) -> bool:
        """Whether all that it wrote has been read."""
        return self._output.at_end and self._log.at_end

    def write(self, data: bytes) -> None:
        """Sends all the data. If the child has died, reading will tell."""
        pipe = cast("IO[bytes]", self._process.stdin)
        rest = memoryview(data)
        with suppress(BrokenPipeError):
            while rest:
                rest = rest[os.write(pipe.fileno(), rest) :]

    def read(self) -> tuple[list[bytes], list[str]]:
        """Waits a moment for news, and gives the new lines of the output and of the log."""
        ready = self._wait_for_pipes(_POLL_MILLISECONDS)
        # A command that the child left in the background may keep the pipes open after it.
        has_exited = not ready and self._process.poll() is not None
        if has_exited and not self._wait_for_pipes(0):
            output, log = self._output.finish(), self._log.finish()
        else:
            output = self._output.read() if self._output in ready else []
            log = self._log.read() if self._log in ready else []
        return output, [line.decode(errors="replace") for line in log]

    def wait(self) -> int:
        """The exit status, as a shell gives it."""
        code = self._process.wait()
        return code if code >= 0 else 128 - code

    def interrupt(self) -> None:
        self._process.send_signal(signal.SIGINT)

    def kill(self) -> None:
        """Ends it at once, with the commands that it started. Any thread may call this."""
        for process in self._processes:
            if process.poll() is None:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)

    def close(self) -> None:
        self.kill()
        for process in self._processes:
            process.wait()
        self._close_pipes()

    def disown(self) -> None:
        """In a fork of Python, leaves the child to the process that started it."""
        for process in self._processes:
            process.returncode = 0
        self._close_pipes()

    def _start_guard(self) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            ["/bin/sh", "-c", _GUARD, "xtrain-guard", str(self.pid)],
            bufsize=0,
            stdin=PIPE,
            stdout=self._output.pipe,
            stderr=self._log.pipe,
            env={"PATH": os.defpath},
            start_new_session=True,
        )

    def _wait_for_pipes(self, milliseconds: int) -> list[_LineReader]:
        readers = {own.pipe.fileno(): own for own in (self._output, self._log) if not own.at_end}
        poll = select.poll()
        for descriptor in readers:
            poll.register(descriptor, select.POLLIN)
        return [readers[descriptor] for descriptor, _ in poll.poll(milliseconds)]

    def _close_pipes(self) -> None:
        for process in self._processes:
            for pipe in filter(None, (process.stdin, process.stdout, process.stderr)):
                pipe.close()


def output_of(arguments: Sequence[str]) -> list[bytes]:
    """Runs a short command to its end, and gives the lines of its output."""
    output: list[bytes] = []
    log: list[str] = []
    child = Child([find_program(), *arguments])
    try:
        while not child.has_ended:
            more_output, more_log = child.read()
            output += more_output
            log += more_log
        status = child.wait()
    finally:
        child.close()
    if status != 0:
        raise error_for(status, "\n".join(log))
    log_messages(log)
    return output


def _disown_all() -> None:
    for child in _children:
        child.disown()


_children: weakref.WeakSet[Child] = weakref.WeakSet()
os.register_at_fork(after_in_child=_disown_all)
