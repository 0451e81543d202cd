"""Times a workload in xtrain, a plain PyTorch script and Sockeye, all on the same batches.

Each round measures large float32 matrix products (SGEMM), then runs each trainer in a process
of its own. Speeds are real target tokens a second (no padding, </s> included), without start-up
and warm-up, as the median over rounds. Memory is the whole process's peak resident size.
"""

import argparse
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import machine
from child import BenchError
from report import Report
from runner import CONTESTS, TRAINERS, Measurement, Runner


def at_least(minimum: int) -> Callable[[str], int]:
    def integer(text: str) -> int:
        if int(text) < minimum:
            raise argparse.ArgumentTypeError(f"must be at least {minimum}, got {text}")
        return int(text)

    return integer


def folder(text: str) -> Path:
    if not text or not Path(text).is_dir():
        raise argparse.ArgumentTypeError(f"'{text}' is not a folder")
    return Path(text).resolve()


def data_definition(text: str) -> Path:
    if not text.startswith("DATA="):
        raise argparse.ArgumentTypeError(f"expected DATA=folder, got '{text}'")
    return folder(text.removeprefix("DATA="))


def output_file(text: str) -> Path:
    """Refuses a hopeless path now rather than after minutes of measuring."""
    path = Path(text)
    if path.is_dir():
        raise argparse.ArgumentTypeError(f"'{text}' is a folder")
    return folder(str(path.parent)) / path.name


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench train", description=__doc__)
    add = parser.add_argument
    add(
        "--workload",
        choices=CONTESTS,
        type=str.lower,
        default="t",
        help="t: a Transformer on Multi30k (default); lstm: an attentional LSTM on Tanaka, "
        "without Sockeye",
    )
    add("--data", type=folder, metavar="FOLDER", help="its corpus (default: download it)")
    add("-D", dest="data", type=data_definition, metavar="DATA=FOLDER", help="same as --data")
    for option, minimum, default, meaning in (
        ("--rounds", 1, 3, "runs of each trainer"),
        ("--updates", 1, 30, "timed updates in a run"),
        ("--warmup", 0, 5, "updates before those"),
        ("--threads", 1, 2, "threads for each trainer and for SGEMM"),
    ):
        text = f"{meaning} (default: {default})"
        add(option, type=at_least(minimum), default=default, metavar="N", help=text)
    add("--only", nargs="+", choices=TRAINERS, help="trainers (default: all)")
    add("--json", type=output_file, metavar="FILE", help="also write every measurement here")
    args = parser.parse_args()
    able = CONTESTS[args.workload].trainers
    if unable := [name for name in args.only or () if name not in able]:
        parser.error(f"{unable[0]} cannot run workload {args.workload}; use {' or '.join(able)}")
    args.only = [name for name in able if name in (args.only or able)]
    return args


def progress(message: str) -> None:
    print(message, file=sys.stderr)


def benchmark(args: argparse.Namespace, scratch: Path) -> Report:
    progress("preparing the batches")
    contest = CONTESTS[args.workload]
    runner = Runner(contest, scratch, args.data, args.threads, args.warmup, args.updates)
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
        workload=contest.name,
        cpu=machine.cpu_model(),
        versions=machine.versions(),
        threads=args.threads,
        warmup=args.warmup,
        updates=args.updates,
        flops_per_trg_token=contest.flops(runner.timed_work) / runner.timed_work.trg_tokens,
        sgemm_flops_per_s=sgemm,
        rounds=rounds,
    )


def main() -> int:
    args = parse_arguments()
    try:
        with tempfile.TemporaryDirectory(prefix="xtrain-bench-") as scratch:
            report = benchmark(args, Path(scratch))
        print(report.to_text())
        if args.json:
            args.json.write_text(report.to_json())
    except (BenchError, OSError) as error:
        progress(f"error: {error}")
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
