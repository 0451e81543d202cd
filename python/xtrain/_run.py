"""Runs the experiments of a file."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from ._arguments import StrPath, definitions, one_or_several, options, repeated, settings
from ._child import Child
from ._errors import Error, error_for
from ._failures import last_report
from ._model import Model, load
from ._program import find_program
from ._progress import Progress, progress_for
from ._scores import Score, by_metric, score_from


@dataclass(frozen=True)
class Run:
    """The results of one experiment."""

    name: str
    model_file: Path
    scores: dict[str, float] = field(hash=False)
    """By metric; by `metric/desc` if the metric occurs more than once."""
    dev_score: float | None
    """The best one."""
    updates: int
    failure: str | None
    """The message, if it failed."""
    all_scores: tuple[Score, ...] = field(repr=False)
    status: int = field(repr=False)
    plugins: tuple[Path, ...] = field(repr=False)

    def load(
        self,
        *,
        task: str | int | None = None,
        set: Mapping[str, object] | None = None,
        precision: Literal["float32", "int8"] | None = None,
        device: str | None = None,
        threads: int | None = None,
    ) -> Model:
        """Its model, as from `xtrain.load`, with the plugins that the run had."""
        return load(
            self.model_file,
            task=task,
            set=set,
            precision=precision,
            device=device,
            threads=threads,
            plugins=self.plugins,
        )


class _Relay:
    """Passes on what `xtrain run` writes, but for its last line, which has the results."""

    def __init__(self, child: Child, progress: Progress) -> None:
        self.log: list[str] = []
        self.outcome: str | None = None
        self._child = child
        self._progress = progress

    def follow(self) -> int:
        """Waits for the exit status. If anything interrupts that, the run saves first."""
        try:
            while not self._child.has_ended:
                self._pass_on(*self._child.read())
            return self._child.wait()
        except BaseException:
            self._child.interrupt()
            # A second Ctrl-C gets through. A broken callback or stream must not cut the save short.
            while not self._child.has_ended:
                news = self._child.read()
                with suppress(Exception):
                    self._pass_on(*news)
            raise

    def _pass_on(self, output: list[bytes], log: list[str]) -> None:
        self.log += log
        for line in log:
            self._progress(line)
        for data in output:
            self._print(data.decode(errors="replace"))

    def _print(self, line: str) -> None:
        if self.outcome is not None:  # It was a task's output after all.
            print(self.outcome)
        self.outcome = line if line == "[]" or line.startswith('[{"name":') else None
        if self.outcome is None:
            print(line, flush=True)


def run(
    file: StrPath,
    *names: str,
    set: Mapping[str, object] | None = None,
    define: Mapping[str, StrPath | float] | None = None,
    seed: int | None = None,
    overwrite: bool = False,
    jobs: int | None = None,
    threads: int | None = None,
    device: str | None = None,
    plugins: StrPath | Iterable[StrPath] = (),
    progress: bool | Progress = True,
) -> list[Run]:
    """Runs a file's experiments, or the named ones: continues unfinished ones, reports the rest.

    `set` maps paths in the config to values, and `define` maps placeholders to theirs. `progress`
    is False for no log, or a function that gets each of its lines. On Ctrl-C the run is saved and
    KeyboardInterrupt is raised; the same call then continues it.
    """
    libraries = tuple(Path(library).absolute() for library in one_or_several(plugins))
    command = [
        find_program(),
        "run",
        "--json",
        *options(seed=seed, jobs=jobs, threads=threads, device=device),
        *settings(set),
        *definitions(define),
        *repeated("plugin", libraries),
        *(["--overwrite"] if overwrite else []),
        "--",
        os.fspath(file),  # As typed, since {EXP_DIR} is, and the command may continue this run.
        *names,
    ]
    child = Child(command)
    try:
        relay = _Relay(child, progress_for(progress))
        status = relay.follow()
    finally:
        child.close()
    if relay.outcome is None:
        raise error_for(status or Error.status, last_report(relay.log))
    runs = _runs_from(json.loads(relay.outcome), libraries)
    if status != 0:
        raise _error_of(runs, status)
    return runs


def _runs_from(outcome: Sequence[dict[str, Any]], plugins: tuple[Path, ...]) -> list[Run]:
    runs = []
    for fields in outcome:
        scores = tuple(map(score_from, fields["scores"]))
        runs.append(
            Run(
                name=fields["name"],
                model_file=Path(fields["model_file"]),
                scores=by_metric(scores),
                dev_score=fields["dev_score"],
                updates=fields["updates"],
                failure=fields["failure"],
                all_scores=scores,
                status=fields["status"],
                plugins=plugins,
            )
        )
    return runs


def _error_of(runs: Sequence[Run], status: int) -> Error:
    messages = (
        f"{run.name}: {run.failure}" if len(runs) > 1 else run.failure or ""
        for run in runs
        if run.status != 0
    )
    error = error_for(status, "\n".join(messages))
    error.runs = runs
    return error
