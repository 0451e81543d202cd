"""Checks that pretrained models compute in xtrain what they do in the `transformers` package.

Token ids are compared on every sentence of UD English EWT's dev set, and on lines with accents,
emoji and CJK. The last hidden states are compared on those lines and some of the sentences; a
line's error is its largest difference over its largest value. Encoder-decoders also decode
greedily. The exit status is 1 if any ids differ, an error is over 1e-4, or under 98% of a model's
outputs are the same.
"""

import argparse
import json
import math
import re
import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
import transformers
from torch import Tensor

import machine
from child import BenchError
from command_line import add_options, progress, run
from pretrained_probe import Probe
from random_marian import save_random_marian
from report import table
from transformers_reference import Reference
from treebanks import read_treebank
from unicode_lines import UNICODE_LINES

RANDOM_MARIAN = "random-marian"
MODELS = (
    "google-bert/bert-base-cased",
    "FacebookAI/roberta-base",
    "FacebookAI/xlm-roberta-base",
    "google-t5/t5-small",
    "google/flan-t5-small",
    "facebook/bart-base",
    RANDOM_MARIAN,
)
MAX_ERROR = 1e-4
MIN_SAME_OUTPUT = 0.98  # A near tie between two tokens may go either way.
DIFFERENCES_SHOWN = 3


@dataclass(frozen=True)
class Share:
    same: int
    lines: int

    def __str__(self) -> str:
        return f"{self.same:,}/{self.lines:,}"


@dataclass(frozen=True)
class Row:
    model: str
    ewt_ids: Share
    unicode_ids: Share
    state_error: float
    greedy: Share | None

    def passes(self) -> bool:
        return (
            all(ids.same == ids.lines for ids in (self.ewt_ids, self.unicode_ids))
            and self.state_error <= MAX_ERROR
            and (self.greedy is None or self.greedy.same / self.greedy.lines >= MIN_SAME_OUTPUT)
        )

    def cells(self) -> list[str]:
        figures = (self.ewt_ids, self.unicode_ids, f"{self.state_error:.1e}", self.greedy or "-")
        return [self.model, *map(str, figures), "yes" if self.passes() else "NO"]


@dataclass(frozen=True)
class Report:
    cpu: str
    versions: dict[str, str]
    rows: list[Row]

    def passes(self) -> bool:
        return all(row.passes() for row in self.rows)

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=2) + "\n"

    def to_text(self) -> str:
        header = ["Model", "Same ids, EWT", "Same ids, Unicode", "State error", "Same output"]
        lines = [
            *table([[*header, "Agrees"], *(row.cells() for row in self.rows)]),
            "",
            f"CPU: {self.cpu}",
            "Versions: " + ", ".join(f"{name} {value}" for name, value in self.versions.items()),
        ]
        return "\n".join(lines)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench agreement", description=__doc__)
    parser.add_argument(
        "--model",
        action="extend",
        nargs="+",
        metavar="NAME",
        help=f"names on the hub, or folders (default: {', '.join(MODELS)}; the last is made here)",
    )
    add_options(
        parser,
        ("--states", 1, 30, "sentences whose hidden states are compared"),
        ("--outputs", 1, 100, "sentences to decode"),
        ("--max-len", 2, 40, "tokens in an output"),
        ("--threads", 1, 2, "threads for each side"),
    )
    return parser.parse_args()


def spread(lines: list[str], count: int) -> list[str]:
    """Takes lines from all over, since the treebank has one genre after another."""
    return lines[:: max(1, len(lines) // count)][:count]


def share_same[T](lines: list[str], own: Sequence[T], expected: Sequence[T]) -> Share:
    """Also shows the first differences."""
    differing = [row for row in zip(lines, own, expected, strict=True) if row[1] != row[2]]
    for line, found, wanted in differing[:DIFFERENCES_SHOWN]:
        progress(f"  {line!r}\n    xtrain:       {found!r}\n    transformers: {wanted!r}")
    return Share(len(lines) - len(differing), len(lines))


def largest_error(own: Tensor, expected: list[Tensor]) -> float:
    sizes = [states.numel() for states in expected]
    if own.numel() != sum(sizes):
        progress(f"  xtrain's states have {own.numel():,} numbers, not {sum(sizes):,}")
        return math.inf
    pairs = zip(own.split(sizes), expected, strict=True)
    errors = [
        (found - wanted.flatten()).abs().max() / wanted.abs().max() for found, wanted in pairs
    ]
    return float(torch.stack(errors).max())  # Unlike Python's max, it keeps a NaN.


def compare(model: str, sentences: list[str], args: argparse.Namespace, scratch: Path) -> Row:
    progress(model)
    source = str(save_random_marian(sentences, scratch)) if model == RANDOM_MARIAN else model
    if Path(source).is_dir():
        source = str(Path(source).resolve())
    own, reference = Probe(source, scratch, args.threads), Reference(source)
    ewt_ids, unicode_ids = (
        share_same(lines, own.ids(lines), reference.ids(lines))
        for lines in (sentences, UNICODE_LINES)
    )
    lines = spread(sentences, args.states) + UNICODE_LINES
    error = largest_error(own.states(lines), reference.states(lines))
    greedy = None
    if reference.has_decoder:
        lines = spread(sentences, args.outputs)
        outputs = own.greedy(lines, args.max_len, reference.prefix)
        greedy = share_same(lines, outputs, reference.greedy(lines, args.max_len))
    return Row(model, ewt_ids, unicode_ids, error, greedy)


def benchmark(args: argparse.Namespace, scratch: Path) -> Report:
    torch.set_num_threads(args.threads)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    treebank = read_treebank("en_ewt-ud-dev.conllu", args.data, scratch)
    sentences = re.findall(r"^# text = (.+)$", treebank, re.MULTILINE)
    if not sentences:
        raise BenchError("the treebank has no '# text =' lines")
    rows = [compare(model, sentences, args, scratch) for model in args.model or MODELS]
    return Report(machine.cpu_model(), machine.versions("Transformers"), rows)


if __name__ == "__main__":
    sys.exit(run(benchmark, parse_arguments(), Report.passes))
