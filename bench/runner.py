"""Starts the trainers and the yardstick, and turns their logs into measurements."""

import gzip
import itertools
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import workload
import workload_lstm
from child import BenchError, Command, run_child
from update_log import read_updates
from workload import Shape, Workload

BENCH = Path(__file__).resolve().parent
PROGRAMS = BENCH.parent / "build" / "bin"
DOWNLOADED_MULTI30K = BENCH.parent / "recipes" / "multi30k" / "data"
XTRAIN_VARIANTS = {"xtrain": [], "xtrain-16-bit": ["--set", "exp_global.precision=bfloat16"]}
NLLB_VARIANTS = {
    "xtrain-float32": ["--set", "exp_global.precision=float32"],
    "xtrain-trimmed": ["--set", "model.vocab_size=64000"],
}
OWN_OPTIONS = XTRAIN_VARIANTS | NLLB_VARIANTS
TRANSFORMER_PEERS = {
    "pytorch": ["pytorch_peer.py"],
    "torch.compile": ["pytorch_peer.py", "compile"],
    "sockeye": ["sockeye_peer.py"],
}
TRAINERS = (*XTRAIN_VARIANTS, *TRANSFORMER_PEERS)


@dataclass(frozen=True)
class Contest:
    """A workload, and the scripts and arguments with which other trainers run it."""

    name: str
    peers: dict[str, list[str]]
    flops: Callable[[Workload], int] = workload.flops
    shape: Shape | None = None
    joined_lines: int = 1

    @property
    def config(self) -> Path:
        return BENCH / f"workload_{self.name}.yaml"

    @property
    def trainers(self) -> list[str]:
        return [*XTRAIN_VARIANTS, *self.peers]


CONTESTS = {
    "t": Contest("t", TRANSFORMER_PEERS),
    "base": Contest("t", TRANSFORMER_PEERS, shape=Shape(6, 512, 8, 2048, 32000)),
    "long": Contest("t", TRANSFORMER_PEERS, joined_lines=14),
    "lstm": Contest("lstm", {"pytorch": ["pytorch_lstm_peer.py"]}, workload_lstm.flops),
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
        for name, value in (contest.shape.placeholders() if contest.shape else {}).items():
            self._defines += ["-D", f"{name}={value}"]
        self._batches_file = scratch / "batches.json"
        epoch = self._export_epoch()
        if contest.joined_lines > 1:
            self._join_lines(data or DOWNLOADED_MULTI30K)
            epoch = self._export_epoch()
        if len(epoch.batches) < warmup + updates:
            raise BenchError(
                f"--warmup and --updates need {warmup + updates} batches, but an epoch of this "
                f"corpus has {len(epoch.batches)}"
            )
        self.trg_tokens_per_epoch = epoch.trg_tokens
        self._work = replace(epoch[: warmup + updates], shape=contest.shape or Shape())
        self._work.save(self._batches_file)

    @property
    def timed_work(self) -> Workload:
        return self._work[self._warmup :]

    def sgemm_flops_per_s(self) -> float:
        result = self._scratch / "sgemm.txt"
        self._run("sgemm", [sys.executable, BENCH / "sgemm.py", result])
        return float(result.read_text())

    def measure(self, trainer: str, launcher: Command = ()) -> Measurement:
        log = self._scratch / f"workload-{self._contest.name}.log.jsonl"
        log.unlink(missing_ok=True)
        peak_bytes = self._run(trainer, [*launcher, *self._command(trainer, log)])
        seconds = self._update_seconds(trainer, log)[self._warmup :]
        return Measurement(self.timed_work.trg_tokens / sum(seconds), peak_bytes, seconds)

    def _run(self, name: str, command: Command) -> int:
        return run_child(name, command, self._threads, self._scratch / f"{name}.out")

    def _export_epoch(self) -> Workload:
        name = "xtrain-export-batches"
        self._run(name, [PROGRAMS / name, self._contest.config, self._batches_file, *self._defines])
        return Workload.load(self._batches_file)

    def _join_lines(self, data: Path) -> None:
        for name in ("train.de.gz", "train.en.gz"):
            lines = gzip.decompress((data / name).read_bytes()).splitlines()
            joined = map(b" ".join, itertools.batched(lines, self._contest.joined_lines))
            (self._scratch / name).write_bytes(gzip.compress(b"\n".join(joined) + b"\n"))
        self._defines += ["-D", f"TRAIN={self._scratch / 'train'}"]

    def _command(self, trainer: str, log: Path) -> Command:
        if trainer not in OWN_OPTIONS:
            script, *arguments = self._contest.peers[trainer]
            return [sys.executable, BENCH / script, self._batches_file, log, *arguments]
        steps = f"train.run_for_steps={len(self._work.batches)}"
        options = ["--threads", str(self._threads), "--overwrite", "--set", steps]
        options += OWN_OPTIONS[trainer]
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
