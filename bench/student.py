"""Times a student in xtrain beside its teacher in CTranslate2, both in int8.

The method is that of decode.py. Each runs with beams of 4 and 2, and greedily.
"""

import argparse
import json
import statistics
import sys
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from pathlib import Path

import sacrebleu

import machine
from child import run_child
from command_line import at_least, output_file, progress, run
from decode import read_lines, timed
from report import table
from runner import PROGRAMS
from translators import Setting, Translate, ctranslate2_translator, xtrain_translator

SEARCHES = {"beam 4": 4, "beam 2": 2, "greedy": 1}


@dataclass(frozen=True)
class Report:
    cpu: str
    sentences_per_s: dict[str, float]
    bleu: dict[str, float]

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=2) + "\n"

    def to_text(self) -> str:
        teachers = [self.sentences_per_s[f"teacher, {search}"] for search in SEARCHES]
        rows = [
            [name, f"{self.bleu[name]:.2f}", f"{speed:,.0f}"]
            + [f"{speed / teacher:.2f}x" for teacher in teachers]
            for name, speed in self.sentences_per_s.items()
        ]
        header = ["", "BLEU", "Sentences/s", *(f"Against the teacher, {one}" for one in SEARCHES)]
        return "\n".join([*table([header, *rows]), "", f"CPU: {self.cpu}"])


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench student", description=__doc__)
    add = parser.add_argument
    add("teacher", type=Path, help="a Transformer with subword readers")
    add("student", type=Path, help="the model that it has taught")
    add("source", type=Path, help="text to translate")
    add("reference", type=Path, help="its translation")
    add("--rounds", type=at_least(1), default=5, help="(default: 5)")
    add("--threads", type=at_least(1), default=2, help="(default: 2)")
    add("--json", type=output_file, metavar="FILE", help="also write every figure here")
    return parser.parse_args()


def benchmark(args: argparse.Namespace, scratch: Path) -> Report:
    exported = scratch / "exported"
    command = [PROGRAMS / "xtrain", "export", args.teacher, "-o", exported]
    run_child("xtrain export", command, args.threads, scratch / "export.out")
    lines = read_lines(args.source)
    with ExitStack() as stack:
        entrants: list[tuple[str, Translate]] = []
        for search, beam in SEARCHES.items():
            setting = Setting("int8", beam, args.threads)
            for workers in {1, args.threads}:
                teacher = ctranslate2_translator(exported, setting, workers)
                entrants.append((f"teacher, {search}", teacher))
            student = stack.enter_context(xtrain_translator(args.student, setting))
            entrants.append((f"student, {search}", student))
        outputs = {name: translate(lines) for name, translate in entrants}
        rounds = []
        for number in range(1, args.rounds + 1):
            progress(f"round {number}/{args.rounds}")
            rounds.append([timed(translate, [lines])[0] for _, translate in entrants])
    speeds = dict.fromkeys(outputs, 0.0)
    for (name, _), own in zip(entrants, zip(*rounds, strict=True), strict=True):
        speeds[name] = max(speeds[name], statistics.median(own))
    references = [read_lines(args.reference)]
    bleu = {name: sacrebleu.corpus_bleu(own, references).score for name, own in outputs.items()}
    return Report(machine.cpu_model(), speeds, bleu)


if __name__ == "__main__":
    sys.exit(run(benchmark, parse_arguments()))
