"""Tokenizers of the kinds and sizes that published models have, in the files that they come in.

All begin with XLM-R's sentencepiece model, which is also mBART-50's. The BPE ones are learnt from
text that is drawn from it, and then filled up with its pieces.
"""

import io
import itertools
import json
import math
import random
from functools import cache
from pathlib import Path

import sentencepiece
from huggingface_hub import hf_hub_download
from sentencepiece.sentencepiece_model_pb2 import ModelProto
from transformers import MarianTokenizer, NllbTokenizer
from transformers.models.nllb.tokenization_nllb import FAIRSEQ_LANGUAGE_CODES

SPM = "sentencepiece.bpe.model"
NORMAL, UNKNOWN, CONTROL = 1, 2, 3


def parse(model: bytes) -> ModelProto:
    return ModelProto.FromString(model)


def xlm_r() -> ModelProto:
    return parse(Path(hf_hub_download("FacebookAI/xlm-roberta-base", SPM)).read_bytes())


@cache
def drawn_lines() -> list[str]:
    """Lines of pieces in a hundred languages, each as often as XLM-R expects it."""
    pieces = xlm_r().pieces[3:]
    texts = [piece.piece.replace("▁", " ") for piece in pieces]
    sums = list(itertools.accumulate(math.exp(piece.score) for piece in pieces))
    draw = random.Random(1)
    return ["".join(draw.choices(texts, cum_weights=sums, k=20)).strip() for _ in range(10_000)]


def learn(lines: list[str], size: int, kind: str) -> ModelProto:
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(lines),
        model_writer=model,
        model_type=kind,
        vocab_size=size,
        hard_vocab_limit=False,
        num_threads=1,
        minloglevel=2,
    )
    return parse(model.getvalue())


def resized(model: ModelProto, size: int) -> bytes:
    del model.pieces[size:]
    known = {piece.piece for piece in model.pieces}
    real = (piece.piece for piece in xlm_r().pieces[3:])
    made_up = (f"▁w{number}" for number in itertools.count())
    fresh = (text for text in itertools.chain(real, made_up) if text not in known)
    lowest = min(piece.score for piece in model.pieces)
    for rank, text in enumerate(itertools.islice(fresh, size - len(known)), 1):
        known.add(text)
        model.pieces.add(piece=text, score=lowest - rank, type=NORMAL)
    return bytes(model.SerializeToString())


def write_json(file: Path, content: object) -> None:
    file.write_text(json.dumps(content))


def write_nllb(folder: Path) -> None:
    (folder / SPM).write_bytes(resized(learn(drawn_lines(), 12_000, "bpe"), 256_000))
    write_json(folder / "tokenizer_config.json", {"extra_special_tokens": FAIRSEQ_LANGUAGE_CODES})
    NllbTokenizer.from_pretrained(folder).save_pretrained(folder)


def write_m2m100(folder: Path) -> None:
    model = resized(learn(drawn_lines(), 12_000, "bpe"), 128_003)
    (folder / SPM).write_bytes(model)
    pieces = ["<s>", "<pad>", "</s>", "<unk>", *sorted(p.piece for p in parse(model).pieces[3:])]
    write_json(folder / "vocab.json", {piece: i for i, piece in enumerate(pieces)})
    write_json(folder / "tokenizer_config.json", {"language_codes": "m2m100"})


def write_mbart50(folder: Path) -> None:
    (folder / SPM).write_bytes(xlm_r().SerializeToString())


def write_mt5(folder: Path) -> None:
    model = xlm_r()
    for piece, text in zip(model.pieces, ("<pad>", "</s>", "<unk>"), strict=False):
        piece.piece, piece.type = text, UNKNOWN if text == "<unk>" else CONTROL
    model.trainer_spec.unk_id = 2
    (folder / "spiece.model").write_bytes(resized(model, 250_100))
    write_json(folder / "tokenizer_config.json", {"extra_ids": 0})


def write_byt5(folder: Path) -> None:
    write_json(folder / "tokenizer_config.json", {"extra_ids": 125})


def write_camembert(folder: Path) -> None:
    (folder / SPM).write_bytes(resized(xlm_r(), 32_000))


def write_electra(folder: Path) -> None:
    vocabulary = hf_hub_download("distilbert/distilbert-base-uncased", "vocab.txt")
    (folder / "vocab.txt").write_bytes(Path(vocabulary).read_bytes())
    write_json(folder / "tokenizer_config.json", {"do_lower_case": True})


def write_marian(folder: Path) -> None:
    """The two sides split text differently, and share ids that are neither one's own."""
    source, target, vocab = (folder / name for name in ("source.spm", "target.spm", "vocab.json"))
    pieces = set()
    for file, lines in ((source, drawn_lines()[:2000]), (target, drawn_lines()[2000:4000])):
        model = learn(lines, 6000, "unigram")
        file.write_bytes(model.SerializeToString())
        pieces |= {piece.piece for piece in model.pieces[3:]}
    ordered = ["</s>", "<unk>", *sorted(pieces)]
    ordered += [f"▁w{number}" for number in range(len(ordered), 58_100)] + ["<pad>"]
    write_json(vocab, {piece: i for i, piece in enumerate(ordered)})
    MarianTokenizer(str(source), str(target), str(vocab)).save_pretrained(folder)
