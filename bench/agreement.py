"""Checks that pretrained models compute in xtrain what they do in the `transformers` package.

Token ids are compared on UD English EWT's dev set, on lines with accents, emoji and CJK, and on
lines drawn from XLM-R's hundred languages. On some of those, the error of the last hidden states is
a line's largest difference over its largest value, and that of the logits is the largest
difference in the log-probabilities of any token after the line. Translators then decode greedily,
taggers label, and a model that was published with a beam summarises by its own settings. The exit
status is 1 if any ids differ, an error is over 1e-4, or too few outputs are the same.
"""

import argparse
import math
import shutil
import sys
from pathlib import Path

import torch
import transformers
from torch import Tensor

import machine
import stand_ins
from command_line import add_options, progress, run
from pretrained_probe import Probe
from sameness import (
    Error,
    Findings,
    Report,
    distinct,
    english_documents,
    share_same,
    spread,
    without_stray_bytes,
)
from stand_in_tokenizers import drawn_lines
from transformers_reference import Reference
from unicode_lines import UNICODE_LINES

MODELS = (
    "google-bert/bert-base-cased",
    "FacebookAI/roberta-base",
    "FacebookAI/xlm-roberta-base",
    "distilbert/distilbert-base-uncased",
    "answerdotai/ModernBERT-base",
    "dslim/bert-base-NER",
    "google-t5/t5-small",
    "google/flan-t5-small",
    "facebook/bart-large-cnn",
    *stand_ins.STAND_INS,
)
MAX_ERROR = 1e-4
SAME_SUMMARIES = 0.9
T5_PREFIX = "translate English to German:"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench agreement", description=__doc__)
    parser.add_argument(
        "--model",
        action="extend",
        nargs="+",
        metavar="NAME",
        help=f"names on the hub, folders, or stand-ins to make (default: {', '.join(MODELS)})",
    )
    parser.add_argument("--text", type=Path, metavar="FILE", help="more lines to compare ids on")
    add_options(
        parser,
        ("--states", 1, 6, "sentences whose states are compared, besides some in other scripts"),
        ("--outputs", 1, 100, "sentences to decode or label"),
        ("--max-len", 2, 16, "tokens in a greedy output"),
        ("--summaries", 0, 20, "documents to summarise"),
        ("--threads", 1, 2, "threads for each side"),
    )
    return parser.parse_args()


def errors(own: Tensor, expected: list[list[Tensor]]) -> Findings:
    """`expected` has each line's states, and last among those any log-probabilities."""
    flat = [part for line in expected for part in line]
    if own.numel() != sum(sizes := [part.numel() for part in flat]):
        progress(f"  xtrain's states have {own.numel():,} numbers, not {sum(sizes):,}")
        return {"State error": Error(math.inf, MAX_ERROR)}
    found: dict[str, list[Tensor]] = {}
    for ours, theirs in zip(own.split(sizes), flat, strict=True):
        difference = (ours - theirs.flatten()).abs().max().float()
        if theirs.dim() == 1:
            found.setdefault("Logit error", []).append(difference)
        else:
            found.setdefault("State error", []).append(difference / theirs.abs().max())
    # Unlike Python's max, this keeps a NaN.
    return {name: Error(float(torch.stack(own).max()), MAX_ERROR) for name, own in found.items()}


def compare(
    source: str, documents: list[list[str]], args: argparse.Namespace, scratch: Path
) -> Findings:
    reference = Reference(source)
    own = Probe(source, scratch, args.threads, reference.languages)
    sentences = [sentence for document in documents for sentence in document]
    articles = [
        " ".join(words[:220]) for own in documents if len(words := " ".join(own).split()) >= 150
    ]
    lines = sentences + UNICODE_LINES + drawn_lines()[-1000:]
    lines += args.text.read_text().split("\n")[:-1] if args.text else []
    found: Findings = {"Same ids": share_same(lines, own.ids(lines), reference.ids(lines), 1)}

    # The article is longer than ModernBERT's window. Translators read text in NFC.
    lines = [*spread(sentences, args.states), *UNICODE_LINES[:7]]
    lines += [] if reference.has_decoder else articles[:1]
    found |= errors(own.states(lines), list(map(reference.states, lines)))

    lines = spread(sentences, args.outputs)
    if reference.is_tagger:
        found["Same output"] = share_same(lines, own.labels(lines), [*map(reference.labels, lines)])
    if not reference.has_decoder:
        return found
    if reference.model.config.model_type == "t5":
        lines = [f"{T5_PREFIX} {line}" for line in lines]
    both = (side.greedy(lines, args.max_len) for side in (own, reference))
    ours, theirs = map(without_stray_bytes, both)
    found |= {"Same output": share_same(lines, ours, theirs), "Distinct": distinct(ours)}
    if args.summaries and (reference.model.generation_config.num_beams or 1) > 1:
        lines = spread(articles, args.summaries)
        ours, theirs = own.outputs(lines), reference.outputs(lines, batch_size=10)
        found["Same summary"] = share_same(lines, ours, theirs, SAME_SUMMARIES)
    return found


def benchmark(args: argparse.Namespace, scratch: Path) -> Report:
    torch.set_num_threads(args.threads)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    documents = english_documents(args.data, scratch)
    models = {}
    for model in args.model or MODELS:
        progress(model)
        made = scratch / "stand-in"
        source = str(stand_ins.make(model, made)) if model in stand_ins.STAND_INS else model
        models[model] = compare(source, documents, args, scratch)
        progress("  " + ", ".join(f"{name}: {value}" for name, value in models[model].items()))
        shutil.rmtree(made, ignore_errors=True)
    return Report(machine.cpu_model(), machine.versions("Transformers"), models)


if __name__ == "__main__":
    sys.exit(run(benchmark, parse_arguments(), Report.passes))
