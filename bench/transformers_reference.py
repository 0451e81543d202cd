"""What the `transformers` package makes of a pretrained model: ids, states and greedy output."""

import itertools
import re

import torch
from torch import Tensor
from transformers import (
    AutoConfig,
    AutoModel,
    AutoModelForSeq2SeqLM,
    AutoTokenizer,
    GenerationConfig,
)

BATCH_SIZE = 25
T5_PREFIX = "translate English to German: "


class Reference:
    def __init__(self, source: str) -> None:
        config = AutoConfig.from_pretrained(source)
        self.has_decoder: bool = config.is_encoder_decoder
        self.prefix = T5_PREFIX if config.model_type == "t5" else ""
        kind = AutoModelForSeq2SeqLM if self.has_decoder else AutoModel
        self._model = kind.from_pretrained(source, dtype=torch.float32).requires_grad_(False)
        self._tokenizer = AutoTokenizer.from_pretrained(source)

    def ids(self, lines: list[str]) -> list[list[int]]:
        return list(self._tokenizer(lines).input_ids)

    def states(self, lines: list[str]) -> list[Tensor]:
        """The encoder's last [tokens, dim] for each line, then the decoder's if there is one."""
        encoder = self._model.get_encoder() if self.has_decoder else self._model
        encoded = [encoder(torch.tensor([ids])).last_hidden_state[0] for ids in self.ids(lines)]
        return encoded + (list(map(self._decode, lines, encoded)) if self.has_decoder else [])

    def greedy(self, lines: list[str], max_len: int) -> list[str]:
        # Replaced whole, since generate() fills what it is not given from the model's settings.
        self._model.generation_config = self._greedy_settings(max_len)
        outputs: dict[str, str] = {}
        for batch in itertools.batched(sorted(lines, key=len), BATCH_SIZE):
            texts = [self.prefix + line for line in batch]
            ids = self._model.generate(**self._tokenizer(texts, padding=True, return_tensors="pt"))
            decoded = self._tokenizer.batch_decode(
                ids, skip_special_tokens=True, clean_up_tokenization_spaces=False
            )
            outputs.update(zip(batch, decoded, strict=True))
        return [re.sub("[\r\n]", " ", outputs[line].strip()) for line in lines]

    def _decode(self, line: str, encoded: Tensor) -> Tensor:
        labels = self._tokenizer(text_target=line).input_ids
        shifted = torch.tensor([[self._model.config.decoder_start_token_id, *labels[:-1]]])
        decoder = self._model.get_decoder()
        return decoder(shifted, encoder_hidden_states=encoded[None]).last_hidden_state[0]

    def _greedy_settings(self, max_len: int) -> GenerationConfig:
        """Plain greedy search with xtrain's two rules: no <pad>, and no </s> at the start."""
        own = self._model.generation_config
        return GenerationConfig(
            num_beams=1,
            do_sample=False,
            max_new_tokens=max_len + (own.forced_bos_token_id is not None),
            suppress_tokens=[own.pad_token_id],
            begin_suppress_tokens=[own.eos_token_id],
            decoder_start_token_id=own.decoder_start_token_id,
            forced_bos_token_id=own.forced_bos_token_id,
            eos_token_id=own.eos_token_id,
            pad_token_id=own.pad_token_id,
        )
