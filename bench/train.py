"""Times a workload in xtrain, a plain PyTorch script and Sockeye, all on the same batches.

Each round measures large float32 matrix products (SGEMM), then runs each trainer in a process
of its own. Speeds are real target tokens a second (no padding, </s> included), without start-up
and warm-up, as the median over rounds. Memory is the whole process's peak resident size.
"""

import argparse
import sys
from pathlib import Path

import machine
from command_line import add_options, progress, run
from report import Report
from runner import CONTESTS, TRAINERS, Contest, Measurement, Runner


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench train", description=__doc__)
    add = parser.add_argument
    add(
        "--workload",
        choices=CONTESTS,
        type=str.lower,
        default="t",
        help="t: a Transformer on Multi30k (default); base: the same with 6 + 6 layers of 512 "
        "and 32,000 subwords; long: t on sentences of 200 tokens; lstm: an LSTM on Tanaka",
    )
    add_options(
        parser,
        ("--rounds", 1, 3, "runs of each trainer"),
        ("--updates", 1, 30, "timed updates in a run"),
        ("--warmup", 0, 5, "updates before those"),
        ("--threads", 1, 2, "threads for each trainer and for SGEMM"),
    )
    add("--only", nargs="+", choices=TRAINERS, help="trainers (default: all)")
    args = parser.parse_args()
    able = CONTESTS[args.workload].trainers
    if unable := [name for name in args.only or () if name not in able]:
        parser.error(f"{unable[0]} cannot run {args.workload} here; use {' or '.join(able)}")
    args.only = [name for name in able if name in (args.only or able)]
    return args


def compare(
    contest: Contest, data: Path | None, package: str, args: argparse.Namespace, scratch: Path
) -> Report:
    """Runs the rounds. `package` is the peer whose version the report gives."""
    progress("preparing the batches")
    runner = Runner(contest, scratch, data, args.threads, args.warmup, args.updates)
    sgemm: list[float] = []
    rounds: dict[str, list[Measurement]] = {name: [] for name in args.only}
    for number in range(1, args.rounds + 1):
        label = f"round {number}/{args.rounds}"
        sgemm.append(runner.sgemm_flops_per_s())
        progress(f"{label}: SGEMM {sgemm[-1] / 1e9:.0f} GFLOP/s")
        for trainer, measurements in rounds.items():
            measurements.append(runner.measure(trainer))
            progress(f"{label}: {trainer} {measurements[-1].trg_tokens_per_s:,.0f} tokens/s")
    return Report(
        workload=args.workload,
        cpu=machine.cpu_model(),
        versions=machine.versions(package),
        threads=args.threads,
        warmup=args.warmup,
        updates=args.updates,
        flops_per_trg_token=contest.flops(runner.timed_work) / runner.timed_work.trg_tokens,
        sgemm_flops_per_s=sgemm,
        rounds=rounds,
    )


def benchmark(args: argparse.Namespace, scratch: Path) -> Report:
    return compare(CONTESTS[args.workload], args.data, "Sockeye", args, scratch)


if __name__ == "__main__":
    sys.exit(run(benchmark, parse_arguments()))
