"""Times workload T on one thread and on two, on two CPUs that a busy process also uses."""

import argparse
import json
import os
import statistics
import subprocess
import sys
from dataclasses import asdict, dataclass
from pathlib import Path

import machine
from child import BenchError
from command_line import add_options, progress, run
from runner import CONTESTS, Runner


@dataclass(frozen=True)
class Report:
    cpu: str
    trg_tokens_per_s: dict[int, list[float]]  # By the number of threads, for each round.

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=2) + "\n"

    def to_text(self) -> str:
        ratios = [one / two for one, two in zip(*self.trg_tokens_per_s.values(), strict=True)]
        return (
            f"Two threads take {statistics.median(ratios):.2f} times as long as one "
            f"({min(ratios):.2f}-{max(ratios):.2f})\nCPU: {self.cpu}"
        )


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench busy", description=__doc__)
    add_options(
        parser,
        ("--rounds", 1, 3, "runs of each kind"),
        ("--updates", 1, 8, "timed updates in a run"),
        ("--warmup", 0, 2, "updates before those"),
    )
    return parser.parse_args()


def benchmark(args: argparse.Namespace, scratch: Path) -> Report:
    cpus = sorted(os.sched_getaffinity(0))
    if len(cpus) < 2:
        raise BenchError("this needs two CPUs")
    os.sched_setaffinity(0, cpus[:2])
    runners = {
        threads: Runner(CONTESTS["t"], scratch, args.data, threads, args.warmup, args.updates)
        for threads in (1, 2)
    }
    speeds: dict[int, list[float]] = {threads: [] for threads in runners}
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
        try:
            for number in range(1, args.rounds + 1):
                for threads, own in speeds.items():
                    own.append(runners[threads].measure("xtrain").trg_tokens_per_s)
                    progress(f"round {number}/{args.rounds}: {own[-1]:,.0f} tokens/s on {threads}")
        finally:
            busy.kill()
    return Report(machine.cpu_model(), speeds)


if __name__ == "__main__":
    sys.exit(run(benchmark, parse_arguments()))
