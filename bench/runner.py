"""Starts the trainers and the yardstick, and turns their logs into measurements."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import workload
import workload_lstm
from child import BenchError, Command, run_child
from update_log import read_updates
from workload import Workload

BENCH = Path(__file__).resolve().parent
PROGRAMS = BENCH.parent / "build" / "bin"
TRAINERS = ("xtrain", "pytorch", "sockeye")


@dataclass(frozen=True)
class Contest:
    """A workload, and the scripts with which other trainers run it."""

    name: str
    peers: dict[str, str]
    flops: Callable[[Workload], int]

    @property
    def config(self) -> Path:
        return BENCH / f"workload_{self.name}.yaml"

    @property
    def trainers(self) -> list[str]:
        return ["xtrain", *self.peers]


CONTESTS = {
    "t": Contest("t", {"pytorch": "pytorch_peer.py", "sockeye": "sockeye_peer.py"}, workload.flops),
    "lstm": Contest("lstm", {"pytorch": "pytorch_lstm_peer.py"}, workload_lstm.flops),
}


@dataclass(frozen=True)
class Measurement:
    """One trainer in one round."""

    trg_tokens_per_s: float
    peak_bytes: int
    update_seconds: list[float]


class Runner:
    """Exports xtrain's batches to `scratch` once, then runs any trainer on them."""

    def __init__(
        self,
        contest: Contest,
        scratch: Path,
        data: Path | None,
        threads: int,
        warmup: int,
        updates: int,
    ) -> None:
        self._contest = contest
        self._scratch = scratch
        self._threads = threads
        self._warmup = warmup
        self._defines = ["-D", f"OUT={scratch}"] + (["-D", f"DATA={data}"] if data else [])
        self._batches_file = scratch / "batches.json"
        self._work = self._export_batches(warmup + updates)

    @property
    def timed_work(self) -> Workload:
        return self._work[self._warmup :]

    def sgemm_flops_per_s(self) -> float:
        result = self._scratch / "sgemm.txt"
        self._run("sgemm", [sys.executable, BENCH / "sgemm.py", result])
        return float(result.read_text())

    def measure(self, trainer: str) -> Measurement:
        log = self._scratch / f"workload-{self._contest.name}.log.jsonl"
        log.unlink(missing_ok=True)
        peak_bytes = self._run(trainer, self._command(trainer, log))
        seconds = self._update_seconds(trainer, log)[self._warmup :]
        return Measurement(self.timed_work.trg_tokens / sum(seconds), peak_bytes, seconds)

    def _run(self, name: str, command: Command) -> int:
        return run_child(name, command, self._threads, self._scratch / f"{name}.out")

    def _export_batches(self, count: int) -> Workload:
        name = "xtrain-export-batches"
        self._run(name, [PROGRAMS / name, self._contest.config, self._batches_file, *self._defines])
        epoch = Workload.load(self._batches_file)
        if len(epoch.batches) < count:
            raise BenchError(
                f"--warmup and --updates need {count} batches, but an epoch of this corpus has "
                f"{len(epoch.batches)}"
            )
        work = epoch[:count]
        work.save(self._batches_file)
        return work

    def _command(self, trainer: str, log: Path) -> Command:
        if trainer != "xtrain":
            return [sys.executable, BENCH / self._contest.peers[trainer], self._batches_file, log]
        steps = f"train.run_for_steps={len(self._work.batches)}"
        options = ["--threads", str(self._threads), "--overwrite", "--set", steps]
        return [PROGRAMS / "xtrain", self._contest.config, *self._defines, *options]

    def _update_seconds(self, trainer: str, log: Path) -> list[float]:
        """Reads the timings, having checked that they are those of the exported batches."""
        try:
            updates = read_updates(log)
        except (OSError, ValueError, KeyError) as error:
            raise BenchError(f"cannot read {trainer}'s {log.name}: {error!r}") from error
        batches = self._work.batches
        if len(updates) != len(batches):
            raise BenchError(f"{trainer} reported {len(updates)} updates, not {len(batches)}")
        for update, batch in zip(updates, batches, strict=True):
            if update.trg_tokens != batch.trg_tokens:
                raise BenchError(
                    f"{trainer} trained on other batches than were exported: update {update.step} "
                    f"had {update.trg_tokens} target tokens, not {batch.trg_tokens}"
                )
        return [update.seconds for update in updates]
