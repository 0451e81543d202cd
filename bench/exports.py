"""Checks that exported models give xtrain's outputs in Transformers and in CTranslate2.

Each model is briefly fine-tuned with LoRA and a trimmed vocabulary. A translator learns to respell
English with characters that it lacks, and under new language codes if it has any. It then decodes
greedily. A tagger learns the shapes of words. In CTranslate2, which has no taggers, its head is
applied to the encoder's output. The exit status is 1 if under 98% of any model's outputs are the
same.
"""

import argparse
import shutil
import sys
from pathlib import Path

import ctranslate2
import numpy as np
import torch
import transformers

import machine
import stand_ins
from command_line import add_options, progress, run
from pretrained_probe import Probe
from runner import BENCH
from sameness import (
    Findings,
    Report,
    distinct,
    english_documents,
    share_same,
    spread,
    without_stray_bytes,
)
from transformers_reference import LANGUAGES, Reference, as_text, first_subwords

MODELS = (
    "FacebookAI/xlm-roberta-base",
    "distilbert/distilbert-base-uncased",
    "answerdotai/ModernBERT-base",
    "dslim/bert-base-NER",
    "google-t5/t5-small",
    "google/flan-t5-small",
    "facebook/bart-large-cnn",
    *stand_ins.STAND_INS,
)
# Tokenizers lack some of these, and rewrite others.
RESPELLING = str.maketrans({"e": "ɛ", "g": "ꞡ", "2": "²", "?": "\uff1f"})


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench exports", description=__doc__)
    parser.add_argument(
        "--model",
        action="extend",
        nargs="+",
        metavar="NAME",
        help=f"names on the hub, folders, or small stand-ins (default: {', '.join(MODELS)})",
    )
    add_options(
        parser,
        ("--outputs", 1, 100, "sentences to decode or label"),
        ("--max-len", 2, 12, "tokens in an output"),
        ("--threads", 1, 2, "threads for each side"),
    )
    return parser.parse_args()


def write_corpus(sentences: list[str], folder: Path) -> None:
    def shape(word: str) -> str:
        return "B-CAPITAL" if word[0].isupper() else "B-LONG" if len(word) > 5 else "O"

    blocks = ("".join(f"{word} {shape(word)}\n" for word in line.split()) for line in sentences)
    (folder / "train.columns").write_text("\n".join(blocks))
    (folder / "train.src").write_text("".join(f"{line}\n" for line in sentences))
    (folder / "train.trg").write_text((folder / "train.src").read_text().translate(RESPELLING))


def fine_tune(source: str, scratch: Path, threads: int) -> tuple[Probe, bool]:
    """Also says whether it is a translator."""
    translates: bool = transformers.AutoConfig.from_pretrained(source).is_encoder_decoder
    options = [f"-DOUT={scratch}", f"-DSOURCE={source}", "--overwrite"]
    if codes := LANGUAGES.get(type(transformers.AutoTokenizer.from_pretrained(source)).__name__):
        options += ["--set=model.src_lang=old_Latn", "--set=model.trg_lang=new_Latn"]
        options += [f"--set=model.new_languages={{old_Latn: {codes[0]}, new_Latn: {codes[1]}}}"]
    probe = Probe(str(scratch / "tuned.mod"), scratch, threads)
    probe.run(BENCH / "exports.yaml", "translator" if translates else "tagger", *options)
    return probe, translates


def export(own: Probe, kind: str) -> str:
    folder = own.scratch / kind
    shutil.rmtree(folder, ignore_errors=True)
    own.run("export", own.source, f"--format={kind}", "-o", folder)
    return str(folder)


def compare_translator(own: Probe, lines: list[str], max_len: int) -> Findings:
    lines = [line.translate(RESPELLING) if i % 2 else line for i, line in enumerate(lines)]
    reference = Reference(export(own, "transformers"), sets_languages=False)
    folder = export(own, "ctranslate2")
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    settings = reference.model.generation_config
    first = [] if settings.forced_bos_token_id is None else [settings.forced_bos_token_id]
    results = ctranslate2.Translator(folder, intra_threads=own.threads).translate_batch(
        [tokenizer.convert_ids_to_tokens(tokenizer.encode(line)) for line in lines],
        [tokenizer.convert_ids_to_tokens(first)] * len(lines),
        beam_size=1,
        no_repeat_ngram_size=settings.no_repeat_ngram_size or 0,
        max_decoding_length=max_len + len(first),
        min_decoding_length=1 + len(first),
        max_batch_size=25,
    )
    numbers = tokenizer.get_vocab()
    ids = ([numbers[p] for p in result.hypotheses[0] if p in numbers] for result in results)
    greedy = without_stray_bytes(own.greedy(lines, max_len))
    peers = {
        "Transformers": reference.greedy(lines, max_len),
        "CTranslate2": [as_text(tokenizer, row) for row in ids],
    }
    found: Findings = {"Distinct": distinct(greedy)}
    for name, theirs in peers.items():
        found[name] = share_same(lines, greedy, without_stray_bytes(theirs))
    return found


def compare_tagger(own: Probe, lines: list[str]) -> Findings:
    labels = own.labels(lines, "constrained=false")
    reference = Reference(export(own, "transformers"))
    found: Findings = {"Transformers": share_same(lines, labels, [*map(reference.labels, lines)])}
    if reference.model.config.model_type in ("modernbert", "electra"):
        return found
    folder = export(own, "ctranslate2")
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    encoder = ctranslate2.Encoder(folder, intra_threads=own.threads)

    def label(line: str) -> list[str]:
        ids, firsts = first_subwords(tokenizer, line)
        states = torch.tensor(np.array(encoder.forward_batch([ids]).last_hidden_state))
        return reference.names_of(reference.model.classifier(states[0, firsts]))

    return found | {"CTranslate2": share_same(lines, labels, [*map(label, lines)])}


def benchmark(args: argparse.Namespace, scratch: Path) -> Report:
    torch.set_num_threads(args.threads)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    sentences = [line for document in english_documents(args.data, scratch) for line in document]
    write_corpus(sentences[1::4], scratch)
    lines = spread(sentences, args.outputs)
    models = {}
    for model in args.model or MODELS:
        progress(model)
        made = scratch / "stand-in"
        is_made = model in stand_ins.STAND_INS
        source = str(stand_ins.make(model, made, small=True)) if is_made else model
        own, translates = fine_tune(source, scratch, args.threads)
        shutil.rmtree(made, ignore_errors=True)
        found = (
            compare_translator(own, lines, args.max_len)
            if translates
            else compare_tagger(own, lines)
        )
        progress("  " + ", ".join(f"{name}: {value}" for name, value in found.items()))
        models[model] = found
    versions = machine.versions("Transformers") | machine.versions("CTranslate2")
    return Report(machine.cpu_model(), versions, models)


if __name__ == "__main__":
    sys.exit(run(benchmark, parse_arguments(), Report.passes))
