"""`stand_ins.py NAME FOLDER` makes a model with random weights, laid out as a published one is.

Transformers builds it, in the published shape and with the published settings. Its weights are in
the file format that the published model has.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from transformers import (
    AutoConfig,
    AutoModelForSeq2SeqLM,
    AutoModelForTokenClassification,
    PreTrainedConfig,
    PreTrainedModel,
)

import stand_in_tokenizers as tokenizers


@dataclass(frozen=True)
class StandIn:
    model_type: str
    settings: dict[str, Any]
    write_tokenizer: Callable[[Path], None]
    weights: str = "zip"  # Or "legacy", torch.save's older format, or "safetensors".


FAIRSEQ = {"scale_embedding": True, "encoder_layerdrop": 0, "decoder_layerdrop": 0}
MARIAN = {
    **{"d_model": 512, "activation_function": "swish", "max_position_embeddings": 512},
    **{f"{side}_layers": 6 for side in ("encoder", "decoder")},
    **{f"{side}_attention_heads": 8 for side in ("encoder", "decoder")},
    **{f"{side}_ffn_dim": 2048 for side in ("encoder", "decoder")},
}
BYT5 = {
    **{"vocab_size": 384, "d_model": 1472, "d_ff": 3584, "num_heads": 6, "num_layers": 12},
    **{"num_decoder_layers": 4, "feed_forward_proj": "gated-gelu", "tie_word_embeddings": False},
    **{"tokenizer_class": "ByT5Tokenizer", "decoder_start_token_id": 0},
}
MBART = {"vocab_size": 250_054, "tokenizer_class": "MBart50Tokenizer", "decoder_start_token_id": 2}
CAMEMBERT = {"vocab_size": 32_005, "max_position_embeddings": 514, "layer_norm_eps": 1e-5}
STAND_INS = {
    "nllb-600m": StandIn("m2m_100", FAIRSEQ | {"vocab_size": 256_206}, tokenizers.write_nllb),
    "m2m100-418m": StandIn("m2m_100", FAIRSEQ, tokenizers.write_m2m100, "legacy"),
    "mbart-50": StandIn("mbart", FAIRSEQ | MBART, tokenizers.write_mbart50, "safetensors"),
    "mt5-small": StandIn("mt5", {"tokenizer_class": "T5Tokenizer"}, tokenizers.write_mt5),
    "byt5-small": StandIn("t5", BYT5, tokenizers.write_byt5),
    "marian": StandIn("marian", FAIRSEQ | MARIAN, tokenizers.write_marian, "legacy"),
    "electra-small": StandIn("electra", {}, tokenizers.write_electra),
    "camembert-base": StandIn("camembert", CAMEMBERT, tokenizers.write_camembert, "legacy"),
}


def shrink(config: PreTrainedConfig) -> None:
    for key, value in config.to_dict().items():
        if key.endswith("layers") and value:
            setattr(config, key, 2)
        elif key in ("d_model", "hidden_size", "d_ff", "intermediate_size") or "ffn_dim" in key:
            setattr(config, key, 192)


def randomise(model: PreTrainedModel) -> None:
    """With the usual small weights, the output is one token over and over, whatever the input."""
    for name, weight in model.named_parameters():
        if "embed_positions" in name and not weight.requires_grad:
            continue
        if weight.dim() == 1:
            weight.normal_(1 if name.lower().endswith("norm.weight") else 0, 0.05)
            # Else a tied output layer would favour the token that the decoder has just read.
            if name.endswith("decoder.layer_norm.weight"):
                weight[::2] *= -1
        else:
            is_unscaled_query = name.endswith("Attention.q.weight")
            weight.normal_(0, (0.15 if is_unscaled_query else 1.2) * weight.size(1) ** -0.5)
    if getattr(model.config, "tokenizer_class", "") == "ByT5Tokenizer":
        model.lm_head.weight[259:] = 0  # A third of its ids are sentinels, which spell nothing.
    if hasattr(model, "final_logits_bias"):
        model.final_logits_bias.normal_(0, 0.1)


def make(name: str, folder: Path, *, small: bool = False) -> Path:
    """A `small` one has the whole vocabulary, but two narrow layers."""
    stand_in = STAND_INS[name]
    folder.mkdir(parents=True)
    stand_in.write_tokenizer(folder)
    config = AutoConfig.for_model(stand_in.model_type, **stand_in.settings)
    if small:
        shrink(config)
    kind = AutoModelForSeq2SeqLM if config.is_encoder_decoder else AutoModelForTokenClassification
    torch.manual_seed(1)
    model = kind.from_config(config)
    if hasattr(config, "d_kv"):  # These T5s have an output layer of their own.
        model.lm_head.weight = torch.nn.Parameter(torch.empty_like(model.lm_head.weight))
    with torch.no_grad():
        randomise(model)
    if not config.is_encoder_decoder:
        config.id2label = {0: "O", 1: "B-X"}
        config.label2id = {"O": 0, "B-X": 1}
    if stand_in.weights == "safetensors":
        model.save_pretrained(folder)
    else:
        config.architectures = [type(model).__name__]
        config.save_pretrained(folder)
        torch.save(
            model.state_dict(),
            folder / "pytorch_model.bin",
            _use_new_zipfile_serialization=stand_in.weights == "zip",
        )
    return folder


if __name__ == "__main__":
    make(sys.argv[1], Path(sys.argv[2]))
