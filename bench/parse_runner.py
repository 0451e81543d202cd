"""Trains each parser, has it parse, and turns its log and output into a measurement."""

import gzip
import json
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from child import BenchError, Command, run_child
from runner import BENCH, PROGRAMS
from update_log import read_updates

PARSERS = ("xtrain", "supar")
XTRAIN = PROGRAMS / "xtrain"
SUPAR: Command = [sys.executable, BENCH / "supar_peer.py"]
DOWNLOADS = BENCH / "out" / "afribooms"


@dataclass(frozen=True)
class ParseMeasurement:
    """One parser in one round."""

    words_per_s: float
    words_per_batch: float
    peak_bytes: int
    sentences_per_s: float
    start_up_seconds: float
    uas: float


def find_split(data: Path, split: str) -> Path | None:
    name = f"af_afribooms-ud-{split}.conllu"
    return next((path for path in (data / name, data / f"{name}.gz") if path.exists()), None)


def sentences_of(treebank: Path) -> list[bytes]:
    return treebank.read_bytes().strip().split(b"\n\n")


def count_words(treebank: Path) -> int:
    return sum(line.split(b"\t")[0].isdigit() for line in treebank.read_bytes().splitlines())


class ParseRunner:
    """Unpacks the treebank in `scratch` once, since SuPar reads no gzip."""

    def __init__(
        self, scratch: Path, data: Path | None, threads: int, epochs: int, warmup: int
    ) -> None:
        self._scratch = scratch
        self._data = data or DOWNLOADS
        self._threads = threads
        self._epochs = epochs
        self._warmup = warmup
        self._train_file = self._unpack("train")
        self._test_file = self._unpack("test")
        self._one_sentence = scratch / "one.conllu"
        self._one_sentence.write_bytes(sentences_of(self._test_file)[0] + b"\n\n")
        self._log = scratch / "workload-p.log.jsonl"
        self._parsed = scratch / "parsed.conllu"

    def measure(self, parser: str) -> ParseMeasurement:
        self._log.unlink(missing_ok=True)
        peak_bytes = self._run(parser, self._train_command(parser, self._epochs))
        words, seconds = self._timed_updates(parser)
        start_up = self._seconds_to_parse(parser, self._one_sentence)
        parsing = self._seconds_to_parse(parser, self._test_file) - start_up
        if parsing <= 0:
            raise BenchError(f"{parser} parsed the test set too quickly to tell from start-up")
        return ParseMeasurement(
            words_per_s=sum(words) / seconds,
            words_per_batch=sum(words) / len(words),
            peak_bytes=peak_bytes,
            sentences_per_s=(len(sentences_of(self._test_file)) - 1) / parsing,
            start_up_seconds=start_up,
            uas=self._uas(),
        )

    def _run(self, name: str, command: Command) -> int:
        return run_child(name, command, self._threads, self._scratch / f"{name}.out")

    def _unpack(self, split: str) -> Path:
        if not find_split(self._data, split):
            self._run("download", self._train_command("xtrain", epochs=0))
        source = find_split(self._data, split)
        if not source:
            raise BenchError(f"{self._data} has no {split} set")
        packed = source.read_bytes()
        target = self._scratch / f"{split}.conllu"
        target.write_bytes(gzip.decompress(packed) if source.suffix == ".gz" else packed)
        return target

    def _model(self, parser: str) -> Path:
        return self._scratch / ("workload-p.mod" if parser == "xtrain" else "supar.pt")

    def _train_command(self, parser: str, epochs: int) -> Command:
        if parser == "supar":
            return [*SUPAR, "train", self._model(parser), self._train_file, str(epochs), self._log]
        defines = ["-D", f"DATA={self._data}", "-D", f"OUT={self._scratch}"]
        options = ["--threads", str(self._threads), "--set", f"train.run_for_epochs={epochs}"]
        return [XTRAIN, BENCH / "workload_p.yaml", *defines, *options, "--overwrite"]

    def _timed_updates(self, parser: str) -> tuple[list[int], float]:
        """Returns the words of each update after the warm-up, and their seconds in all."""
        try:
            updates = read_updates(self._log)
        except (OSError, ValueError, KeyError) as error:
            raise BenchError(f"cannot read {parser}'s {self._log.name}: {error!r}") from error
        words = [update.trg_tokens - update.sentences for update in updates]
        if sum(words) != (expected := self._epochs * count_words(self._train_file)):
            raise BenchError(f"{parser} trained on {sum(words)} words, not {expected}")
        if len(updates) <= self._warmup:
            raise BenchError(f"--warmup leaves none of {parser}'s {len(updates)} updates to time")
        return words[self._warmup :], sum(update.seconds for update in updates[self._warmup :])

    def _seconds_to_parse(self, parser: str, source: Path) -> float:
        model = self._model(parser)
        command: Command = [*SUPAR, "predict", model, source, self._parsed]
        if parser == "xtrain":
            threads = ["--threads", str(self._threads)]
            command = [XTRAIN, "predict", model, "-i", source, "-o", self._parsed, *threads]
        self._parsed.unlink(missing_ok=True)
        started = time.perf_counter()
        self._run(parser, command)
        return time.perf_counter() - started

    def _uas(self) -> float:
        """Scoring also proves that every sentence came out, and without a cycle."""
        files: Command = ["--hyp", self._parsed, "--ref", self._test_file]
        self._run("evaluate", [XTRAIN, "evaluate", "--metric", "uas", "--json", *files])
        return float(json.loads((self._scratch / "evaluate.out").read_text())["uas"])
