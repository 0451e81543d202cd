"""What the `transformers` package makes of a pretrained model: ids, states, outputs and labels."""

import itertools
import re
import unicodedata

import torch
from torch import Tensor
from transformers import (
    AutoConfig,
    AutoModel,
    AutoModelForSeq2SeqLM,
    AutoModelForTokenClassification,
    AutoTokenizer,
    GenerationConfig,
    PreTrainedTokenizerBase,
)

BATCH_SIZE = 25
LANGUAGES = {
    "M2M100Tokenizer": ("en", "de"),
    "NllbTokenizer": ("eng_Latn", "deu_Latn"),
    "MBart50Tokenizer": ("en_XX", "de_DE"),
}


def as_text(tokenizer: PreTrainedTokenizerBase, ids: list[int]) -> str:
    """One line, as xtrain writes it. Spare rows of the output layer spell nothing."""
    known = [number for number in ids if number < len(tokenizer)]
    text = tokenizer.decode(known, skip_special_tokens=True, clean_up_tokenization_spaces=False)
    return re.sub("[\r\n\0]", " ", text).strip()


def first_subwords(tokenizer: PreTrainedTokenizerBase, line: str) -> tuple[list[int], list[int]]:
    """The ids of a line of words, and the place of each word's first."""
    words = unicodedata.normalize("NFC", line).split()
    encoded = tokenizer(words, is_split_into_words=True)
    return encoded.input_ids, [encoded.word_ids().index(word) for word in range(len(words))]


class Reference:
    def __init__(self, source: str, *, sets_languages: bool = True) -> None:
        config = AutoConfig.from_pretrained(source)
        self.has_decoder: bool = config.is_encoder_decoder
        self.is_tagger = "TokenClassification" in str(config.architectures)
        encoder = AutoModelForTokenClassification if self.is_tagger else AutoModel
        kind = AutoModelForSeq2SeqLM if self.has_decoder else encoder
        self.model = kind.from_pretrained(source, dtype=torch.float32).requires_grad_(False)
        self.tokenizer = AutoTokenizer.from_pretrained(source)
        self.languages: tuple[str, ...] = ()
        if sets_languages and (codes := LANGUAGES.get(type(self.tokenizer).__name__)):
            self.languages = self.tokenizer.src_lang, self.tokenizer.tgt_lang = codes
            first = self.tokenizer(text_target="").input_ids[0]
            self.model.generation_config.forced_bos_token_id = first

    def ids(self, lines: list[str]) -> list[list[int]]:
        return list(self.tokenizer(lines).input_ids)

    def states(self, line: str) -> list[Tensor]:
        """The encoder's last [tokens, dim]; then any decoder's, and its last log-probabilities."""
        encoder = self.model.get_encoder() if self.has_decoder else self.model.base_model
        encoded = encoder(torch.tensor(self.ids([line]))).last_hidden_state
        if not self.has_decoder:
            return [encoded]
        labels = self.tokenizer(text_target=line).input_ids
        shifted = torch.tensor([[self.model.config.decoder_start_token_id, *labels[:-1]]])
        output = self.model(
            encoder_outputs=(encoded,), decoder_input_ids=shifted, output_hidden_states=True
        )
        log_probs = output.logits[0, -1].double().log_softmax(0)
        return [encoded, output.decoder_hidden_states[-1], log_probs]

    def outputs(self, lines: list[str], batch_size: int = BATCH_SIZE) -> list[str]:
        """With the model's generation_config."""
        outputs: dict[str, str] = {}
        for batch in itertools.batched(sorted(lines, key=len), batch_size):
            inputs = self.tokenizer(list(batch), padding=True, return_tensors="pt")
            rows = self.model.generate(**inputs).tolist()
            texts = (as_text(self.tokenizer, row) for row in rows)
            outputs.update(zip(batch, texts, strict=True))
        return [outputs[line] for line in lines]

    def greedy(self, lines: list[str], max_len: int) -> list[str]:
        # Replaced whole, since generate() fills what it is not given from the model's settings.
        own = self.model.generation_config
        self.model.generation_config = greedy_settings(own, max_len)
        outputs = self.outputs(lines)
        self.model.generation_config = own
        return outputs

    def labels(self, line: str) -> list[str]:
        ids, firsts = first_subwords(self.tokenizer, line)
        return self.names_of(self.model(torch.tensor([ids])).logits[0, firsts])

    def names_of(self, logits: Tensor) -> list[str]:
        return [self.model.config.id2label[best] for best in logits.argmax(1).tolist()]


def greedy_settings(own: GenerationConfig, max_len: int) -> GenerationConfig:
    """With the model's ban on repeats, and xtrain's rules: no <pad>, and no </s> at the start."""
    return GenerationConfig(
        num_beams=1,
        do_sample=False,
        no_repeat_ngram_size=own.no_repeat_ngram_size,
        max_new_tokens=max_len + (own.forced_bos_token_id is not None),
        suppress_tokens=[own.pad_token_id],
        begin_suppress_tokens=[own.eos_token_id],
        decoder_start_token_id=own.decoder_start_token_id,
        forced_bos_token_id=own.forced_bos_token_id,
        eos_token_id=own.eos_token_id,
        pad_token_id=own.pad_token_id,
    )
