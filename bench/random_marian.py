"""Makes a small Marian model with random weights, laid out as the OPUS-MT models are."""

import json
from pathlib import Path

import sentencepiece
import torch
from transformers import MarianConfig, MarianMTModel, MarianTokenizer

DIM = 64


def learn_pieces(lines: list[str], size: int, file: Path) -> list[str]:
    with file.open("wb") as model:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(lines),
            model_writer=model,
            vocab_size=size,
            hard_vocab_limit=False,
            num_threads=1,
            minloglevel=2,
        )
    learnt = sentencepiece.SentencePieceProcessor(model_file=str(file))
    return [learnt.id_to_piece(i) for i in range(len(learnt)) if not learnt.is_control(i)]


def make_tokenizer(lines: list[str], folder: Path) -> MarianTokenizer:
    """The two sides split text differently, and share ids that are neither one's own."""
    source, target, vocab = (folder / name for name in ("source.spm", "target.spm", "vocab.json"))
    pieces = learn_pieces(lines[::2], 900, source) + learn_pieces(lines[1::2], 600, target)
    ordered = ["</s>", "<unk>", *sorted(set(pieces) - {"<unk>"}), "<pad>"]
    vocab.write_text(json.dumps({piece: i for i, piece in enumerate(ordered)}))
    return MarianTokenizer(str(source), str(target), str(vocab))


def randomise(model: MarianMTModel) -> None:
    """With the usual small weights, the output is one token over and over, whatever the input."""
    for name, weight in model.named_parameters():
        if "embed_positions" in name:
            continue
        if weight.dim() == 1:
            weight.normal_(1 if name.endswith("norm.weight") else 0, 0.05)
        else:
            weight.normal_(0, 1.5 * weight.size(1) ** -0.5)
    model.final_logits_bias.normal_(0, 0.1)
    # Marian starts its decoder from zeros, and so the converted models have these for <pad>.
    model.get_input_embeddings().weight[model.config.pad_token_id] = 0


def save_random_marian(lines: list[str], scratch: Path) -> Path:
    """Learns the subwords from `lines`, and returns the model's folder."""
    tokenizer = make_tokenizer(lines, scratch)
    config = MarianConfig(
        vocab_size=len(tokenizer),
        d_model=DIM,
        encoder_layers=2,
        decoder_layers=3,
        encoder_attention_heads=4,
        decoder_attention_heads=4,
        encoder_ffn_dim=2 * DIM,
        decoder_ffn_dim=2 * DIM,
        max_position_embeddings=512,
        activation_function="swish",
        scale_embedding=True,
        pad_token_id=tokenizer.pad_token_id,
        decoder_start_token_id=tokenizer.pad_token_id,
    )
    torch.manual_seed(1)
    model = MarianMTModel(config)
    with torch.no_grad():
        randomise(model)
    folder = scratch / "marian"
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder
