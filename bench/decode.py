"""Times `xtrain predict` beside CTranslate2 on the same weights, threads and text.

Times are from text to text, without loading the model, as the median over rounds. CTranslate2 runs
both with all threads on one batch and with a batch on each thread, and the faster way counts.
"""

import argparse
import gzip
import itertools
import json
import statistics
import sys
import time
from dataclasses import asdict, dataclass
from pathlib import Path

import sacrebleu

import machine
from child import BenchError, run_child
from command_line import at_least, output_file, progress, run
from report import table
from runner import PROGRAMS
from translators import PIPE_BYTES, Setting, Translate, ctranslate2_translator, xtrain_translator

SECONDS_OF_SPINNING = 0.25  # Of an idle thread, which would disturb the next translator.


@dataclass(frozen=True)
class Row:
    setting: Setting
    batched: bool
    sentences_per_s: tuple[float, float]  # xtrain's, then CTranslate2's; likewise the next.
    bleu: tuple[float, float]
    same_lines: float

    def cells(self) -> list[str]:
        own, peer = self.sentences_per_s
        how = "batches" if self.batched else "one at a time"
        return [
            f"{self.setting.precision}, beam {self.setting.beam}, {how}",
            *(f"{own:,.0f}", f"{peer:,.0f}", f"{own / peer:.2f}x"),
            *(f"{score:.2f}" for score in self.bleu),
            f"{self.same_lines:.1%}",
        ]


@dataclass(frozen=True)
class Report:
    cpu: str
    versions: dict[str, str]
    seconds_to_first_line: float
    rows: list[Row]

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=2) + "\n"

    def to_text(self) -> str:
        header = ["", "Sentences/s", "CTranslate2", "xtrain is", "BLEU", "CTranslate2", "Same"]
        return "\n".join(
            [
                *table([header, *(row.cells() for row in self.rows)]),
                "",
                f"From starting xtrain to its first line: {self.seconds_to_first_line:.2f} s",
                f"CPU: {self.cpu}; CTranslate2 {self.versions['CTranslate2']}",
            ]
        )


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench decode", description=__doc__)
    add = parser.add_argument
    add("model", type=Path, help="a Transformer with subword readers")
    add("source", type=Path, help="text to translate")
    add("reference", type=Path, help="its translation")
    add("--rounds", type=at_least(1), default=3, help="(default: 3)")
    add("--threads", type=at_least(1), default=2, help="(default: 2)")
    add("--single", type=at_least(1), default=100, help="lines to do one at a time (default: 100)")
    add("--json", type=output_file, metavar="FILE", help="also write every figure here")
    return parser.parse_args()


def read_lines(path: Path) -> list[str]:
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    if len(content) > PIPE_BYTES // 2:
        raise BenchError(f"{path} is over the limit of {PIPE_BYTES // 2} bytes")
    return [line.decode() for line in content.splitlines()]


def timed(translate: Translate, requests: list[list[str]]) -> tuple[float, list[str]]:
    time.sleep(SECONDS_OF_SPINNING)
    started = time.perf_counter()
    outputs = [line for request in requests for line in translate(request)]
    return len(outputs) / (time.perf_counter() - started), outputs


def compare(
    args: argparse.Namespace, setting: Setting, translators: list[Translate], batched: bool
) -> Row:
    lines = read_lines(args.source)
    requests = [lines] if batched else [[line] for line in lines[: args.single]]
    rounds = [[timed(each, requests) for each in translators] for _ in range(args.rounds)]
    speeds = [statistics.median(speed for speed, _ in own) for own in zip(*rounds, strict=True)]
    own, peer = (outputs for _, outputs in rounds[0][:2])
    references = [read_lines(args.reference)[: len(own)]]
    return Row(
        setting,
        batched,
        (speeds[0], max(speeds[1:])),
        (
            sacrebleu.corpus_bleu(own, references).score,
            sacrebleu.corpus_bleu(peer, references).score,
        ),
        statistics.mean(a == b for a, b in zip(own, peer, strict=True)),
    )


def benchmark(args: argparse.Namespace, scratch: Path) -> Report:
    exported = scratch / "exported"
    command = [PROGRAMS / "xtrain", "export", args.model, "-o", exported]
    run_child("xtrain export", command, args.threads, scratch / "export.out")
    first = read_lines(args.source)[:1]
    rows, starts = [], []
    for precision, beam in itertools.product(("float32", "int8"), (4, 1)):
        setting = Setting(precision, beam, args.threads)
        peers = [ctranslate2_translator(exported, setting, count) for count in {1, args.threads}]
        for peer in peers:
            peer(first)
        started = time.perf_counter()
        with xtrain_translator(args.model, setting) as own:
            own(first)
            starts.append(time.perf_counter() - started)
            for batched in (True, False):
                rows.append(compare(args, setting, [own, *peers], batched))
                progress("  ".join(rows[-1].cells()))
    versions = machine.versions("CTranslate2")
    return Report(machine.cpu_model(), versions, statistics.median(starts), rows)


if __name__ == "__main__":
    sys.exit(run(benchmark, parse_arguments()))
