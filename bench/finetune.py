"""Times fine-tuning in xtrain and with the `transformers` package, on the same batches.

Rounds, speeds and memory are as in `./dev bench train`. A tagger's target tokens are its words,
and one more for each sentence.
"""

import argparse
import sys
from functools import partial
from pathlib import Path

import workload_tagger
from command_line import add_options, run
from report import Report
from runner import Contest
from train import compare
from treebanks import read_treebank
from workload_finetune import t5_flops

PEER = "transformers"
TRAINERS = ("xtrain", PEER)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench finetune", description=__doc__)
    add = parser.add_argument
    add(
        "--workload",
        choices=("t5", "tagger"),
        type=str.lower,
        default="t5",
        help="t5: t5-small on Multi30k (default); tagger: xlm-roberta-base on AfriBooms",
    )
    add_options(
        parser,
        ("--rounds", 1, 3, "runs of each trainer"),
        ("--updates", 1, 5, "timed updates in a run"),
        ("--warmup", 0, 2, "updates before those"),
        ("--threads", 1, 2, "threads for each trainer and for SGEMM"),
    )
    add("--only", nargs="+", choices=TRAINERS, default=TRAINERS, help="trainers (default: both)")
    return parser.parse_args()


def tagger_contest(data: Path | None, scratch: Path) -> Contest:
    treebank = read_treebank("af_afribooms-ud-train.conllu", data, scratch)
    file = scratch / workload_tagger.SORTED_FILE
    flops = partial(workload_tagger.flops, workload_tagger.write_sorted(treebank, file))
    return Contest("tagger", {PEER: ["transformers_tagger_peer.py", str(file)]}, flops)


def benchmark(args: argparse.Namespace, scratch: Path) -> Report:
    if args.workload == "tagger":
        contest, data = tagger_contest(args.data, scratch), scratch
    else:
        contest, data = Contest("t5", {PEER: ["transformers_t5_peer.py"]}, t5_flops), args.data
    return compare(contest, data, "Transformers", args, scratch)


if __name__ == "__main__":
    sys.exit(run(benchmark, parse_arguments()))
