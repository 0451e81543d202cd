"""Times workload P, a biaffine parser on UD Afrikaans AfriBooms, in xtrain and in SuPar.

In each round each parser trains for whole epochs and then parses the test set with that model, in
processes of their own. Training speed is real words a second, without start-up and warm-up.
Parsing is timed from file to file, less the time for a file of one sentence. Both are medians
over rounds. Memory is the training process's peak resident size.
"""

import argparse
import json
import statistics
import sys
from dataclasses import asdict, dataclass
from pathlib import Path

import machine
from command_line import add_options, progress, run
from parse_runner import PARSERS, ParseMeasurement, ParseRunner
from report import table


@dataclass(frozen=True)
class ParseReport:
    cpu: str
    versions: dict[str, str]
    threads: int
    epochs: int
    warmup: int
    rounds: dict[str, list[ParseMeasurement]]

    def to_json(self) -> str:
        medians = {parser: self._medians(parser) for parser in self.rounds}
        return json.dumps({"summary": medians, **asdict(self)}, indent=2) + "\n"

    def to_text(self) -> str:
        header = ["Parser", "Trained words/s", "Range", "xtrain is"]
        header += ["Parsed sentences/s", "Range", "xtrain is", "Words a batch", "Peak MiB", "UAS"]
        lines = [
            *table([header, *map(self._row, self.rounds)]),
            "",
            f"Rounds: {max(map(len, self.rounds.values()))}; epochs in each: {self.epochs}; "
            f"updates to warm up: {self.warmup}; threads: {self.threads}",
            f"CPU: {self.cpu}",
            "Versions: " + ", ".join(f"{name} {value}" for name, value in self.versions.items()),
        ]
        return "\n".join(lines)

    def _medians(self, parser: str) -> dict[str, float]:
        rounds = [asdict(measurement) for measurement in self.rounds[parser]]
        return {name: statistics.median(one[name] for one in rounds) for name in rounds[0]}

    def _speed_cells(self, parser: str, speed: str) -> list[str]:
        speeds = [asdict(measurement)[speed] for measurement in self.rounds[parser]]
        median = statistics.median(speeds)
        ratio = (
            f"{self._medians('xtrain')[speed] / median:.2f}x" if "xtrain" in self.rounds else "-"
        )
        return [f"{median:,.0f}", f"{min(speeds):,.0f}-{max(speeds):,.0f}", ratio]

    def _row(self, parser: str) -> list[str]:
        medians = self._medians(parser)
        return [
            parser,
            *self._speed_cells(parser, "words_per_s"),
            *self._speed_cells(parser, "sentences_per_s"),
            f"{medians['words_per_batch']:,.0f}",
            f"{medians['peak_bytes'] / 2**20:,.0f}",
            f"{medians['uas']:.1%}",
        ]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench parse", description=__doc__)
    add_options(
        parser,
        ("--rounds", 1, 3, "runs of each parser"),
        ("--epochs", 1, 1, "epochs in a run; a better model makes fewer cycles to mend"),
        ("--warmup", 0, 2, "first updates, which are not timed"),
        ("--threads", 1, 2, "threads for each parser"),
    )
    parser.add_argument(
        "--only", nargs="+", choices=PARSERS, default=PARSERS, help="parsers (default: both)"
    )
    return parser.parse_args()


def benchmark(args: argparse.Namespace, scratch: Path) -> ParseReport:
    runner = ParseRunner(scratch, args.data, args.threads, args.epochs, args.warmup)
    rounds: dict[str, list[ParseMeasurement]] = {name: [] for name in PARSERS if name in args.only}
    for number in range(1, args.rounds + 1):
        for parser, measurements in rounds.items():
            measurements.append(latest := runner.measure(parser))
            progress(
                f"round {number}/{args.rounds}: {parser} trains {latest.words_per_s:,.0f} words/s "
                f"and parses {latest.sentences_per_s:,.0f} sentences/s"
            )
    versions = machine.versions("SuPar")
    return ParseReport(
        machine.cpu_model(), versions, args.threads, args.epochs, args.warmup, rounds
    )


if __name__ == "__main__":
    sys.exit(run(benchmark, parse_arguments()))
