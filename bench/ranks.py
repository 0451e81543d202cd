"""Times workload T in one process of one thread, and on several such ranks of this machine."""

import argparse
import json
import os
import statistics
import sys
from dataclasses import asdict, dataclass
from pathlib import Path

import machine
from command_line import add_options, progress, run
from report import table
from runner import CONTESTS, Runner


@dataclass(frozen=True)
class Report:
    cpu: str
    trg_tokens_per_s: dict[int, list[float]]  # By the number of ranks, for each round.

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=2) + "\n"

    def to_text(self) -> str:
        alone = statistics.median(self.trg_tokens_per_s[1])
        rows = [
            [
                str(ranks),
                f"{statistics.median(speeds):,.0f}",
                f"{min(speeds):,.0f}-{max(speeds):,.0f}",
                f"{statistics.median(speeds) / alone:.2f}x",
            ]
            for ranks, speeds in self.trg_tokens_per_s.items()
        ]
        header = ["Ranks", "Target tokens/s", "Range", "Speed-up"]
        return "\n".join([*table([header, *rows]), "", f"CPU: {self.cpu}"])


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench ranks", description=__doc__)
    add_options(
        parser,
        ("--ranks", 2, 2, "ranks"),
        ("--rounds", 1, 3, "runs of each kind"),
        ("--updates", 1, 15, "timed updates in a run"),
        ("--warmup", 0, 3, "updates before those"),
    )
    return parser.parse_args()


def benchmark(args: argparse.Namespace, scratch: Path) -> Report:
    runner = Runner(CONTESTS["t"], scratch, args.data, 1, args.warmup, args.updates)
    as_root = ["--allow-run-as-root"] if os.geteuid() == 0 else []
    speeds: dict[int, list[float]] = {1: [], args.ranks: []}
    for number in range(1, args.rounds + 1):
        for ranks, own in speeds.items():
            launcher = ["mpirun", *as_root, "-n", str(ranks)] if ranks > 1 else []
            own.append(runner.measure("xtrain", launcher).trg_tokens_per_s)
            progress(f"round {number}/{args.rounds}: {own[-1]:,.0f} tokens/s on {ranks}")
    return Report(machine.cpu_model(), speeds)


if __name__ == "__main__":
    sys.exit(run(benchmark, parse_arguments()))
