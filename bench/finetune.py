"""Times fine-tuning in xtrain and with the `transformers` package, on the same batches.

Rounds, speeds and memory are as in `./dev bench train`. A tagger's target tokens are its words,
and one more for each sentence. The NLLB workload is also interrupted and resumed, and run in
float32 and with its vocabulary trimmed.
"""

import argparse
import sys
from functools import partial
from pathlib import Path

import workload_tagger
from child import run_child
from command_line import add_options, progress, run
from report import Report
from resuming import resume
from runner import BENCH, NLLB_VARIANTS, Contest
from train import compare
from treebanks import read_treebank
from workload_finetune import nllb_flops, t5_flops

PEER = "transformers"
TRAINERS = ("xtrain", PEER)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench finetune", description=__doc__)
    add = parser.add_argument
    add(
        "--workload",
        choices=("t5", "tagger", "nllb"),
        type=str.lower,
        default="t5",
        help="t5: t5-small on Multi30k (default); tagger: xlm-roberta-base on AfriBooms; "
        "nllb: LoRA on random weights of NLLB-600M's shape, on Multi30k",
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


def compare_lora(args: argparse.Namespace, scratch: Path) -> Report:
    folder = scratch / "nllb"
    making = [sys.executable, str(BENCH / "stand_ins.py"), "nllb-600m", str(folder)]
    run_child("stand-in", making, args.threads, scratch / "stand-in.out")
    contest = Contest("nllb", {PEER: ["transformers_lora_peer.py", str(folder)]}, nllb_flops)
    if "xtrain" in args.only:
        progress(str(resume(contest.config, args.data, scratch, args.threads)))
        args.only = [*args.only, *NLLB_VARIANTS]
    return compare(contest, args.data, "Transformers", args, scratch)


def benchmark(args: argparse.Namespace, scratch: Path) -> Report:
    if args.workload == "nllb":
        return compare_lora(args, scratch)
    if args.workload == "tagger":
        contest, data = tagger_contest(args.data, scratch), scratch
    else:
        contest, data = Contest("t5", {PEER: ["transformers_t5_peer.py"]}, t5_flops), args.data
    return compare(contest, data, "Transformers", args, scratch)


if __name__ == "__main__":
    sys.exit(run(benchmark, parse_arguments()))
