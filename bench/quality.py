"""Times recipes/multi30k/quick.yaml, from raw text to its score, beside PyTorch with Muon.

The PyTorch script needs four epochs of workload T to reach 39.3 sacreBLEU. Each round times some of
its updates, and scales that up to four epochs. Its tokenising and decoding are not counted.
"""

import argparse
import json
import statistics
import sys
import time
from dataclasses import asdict, dataclass
from pathlib import Path

import machine
from child import run_child
from command_line import add_options, progress, run
from report import table
from runner import BENCH, PROGRAMS, Contest, Runner

RECIPE = BENCH.parent / "recipes" / "multi30k" / "quick.yaml"
PEER = Contest("t", {"pytorch": ["pytorch_peer.py", "muon"]})
PEER_EPOCHS = 4


@dataclass(frozen=True)
class Round:
    seed: int
    sacrebleu: float
    seconds: float
    pytorch_seconds: float

    def cells(self) -> list[str]:
        minutes = (f"{seconds / 60:.1f}" for seconds in (self.seconds, self.pytorch_seconds))
        return [str(self.seed), f"{self.sacrebleu:.2f}", *minutes]


@dataclass(frozen=True)
class Report:
    cpu: str
    rounds: list[Round]

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=2) + "\n"

    def to_text(self) -> str:
        header = ["Seed", "sacreBLEU", "Minutes", "PyTorch's minutes"]
        share = statistics.median(own.seconds / own.pytorch_seconds for own in self.rounds)
        rows = table([header, *(own.cells() for own in self.rounds)])
        return "\n".join([*rows, "", f"Median share of its time: {share:.2f}", f"CPU: {self.cpu}"])


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench quality", description=__doc__)
    add_options(
        parser,
        ("--rounds", 1, 3, "runs, each with its own seed"),
        ("--updates", 1, 15, "timed updates of the PyTorch script"),
        ("--threads", 1, 2, "threads for each"),
    )
    parser.add_argument("--precision", choices=("float32", "bfloat16", "int16"), help="to use")
    return parser.parse_args()


def run_recipe(args: argparse.Namespace, seed: int, out: Path) -> float:
    command = [str(PROGRAMS / "xtrain"), str(RECIPE), f"-DOUT={out}", f"--seed={seed}"]
    command += [f"--threads={args.threads}"] + ([f"-DDATA={args.data}"] if args.data else [])
    if args.precision:
        command.append(f"--set=exp_global.precision={args.precision}")
    run_child("xtrain", command, args.threads, out.with_suffix(".out"))
    results = json.loads(next(out.glob("*.data/results.json")).read_text())
    return float(results["scores"][0]["value"])


def benchmark(args: argparse.Namespace, scratch: Path) -> Report:
    runner = Runner(PEER, scratch, args.data, args.threads, 2, args.updates)
    rounds = []
    for seed in range(1, args.rounds + 1):
        speed = runner.measure("pytorch").trg_tokens_per_s
        started = time.perf_counter()
        score = run_recipe(args, seed, scratch / f"seed-{seed}")
        seconds = time.perf_counter() - started
        rounds.append(
            Round(seed, score, seconds, PEER_EPOCHS * runner.trg_tokens_per_epoch / speed)
        )
        progress(f"round {seed}/{args.rounds}: {rounds[-1]}")
    return Report(machine.cpu_model(), rounds)


if __name__ == "__main__":
    sys.exit(run(benchmark, parse_arguments()))
