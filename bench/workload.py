"""The batches of any workload, and workload T's settings and arithmetic.

The settings repeat those of workload_t.yaml; change both together.
"""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Self

DROPOUT = 0.1
LABEL_SMOOTHING = 0.1
LEARNING_RATE = 0.001
LEARNING_RATE_WARMUP = 400
ADAM_BETAS = (0.9, 0.98)
CLIP_NORM = 1.0

# xtrain's reserved ids. It has none for padding.
BOS, EOS, UNK = 0, 1, 2

type Sentences = list[list[int]]


@dataclass(frozen=True)
class Shape:
    """A Transformer's size. The defaults are workload T's."""

    layers: int = 3
    dim: int = 256
    heads: int = 4
    ff_dim: int = 1024
    vocab: int = 8000

    def placeholders(self) -> dict[str, object]:
        return {name.upper(): value for name, value in asdict(self).items()}


@dataclass(frozen=True)
class Batch:
    """Sentence pairs as token ids; each sentence ends in EOS and has no BOS."""

    src: Sentences
    trg: Sentences

    @property
    def src_tokens(self) -> int:
        return sum(map(len, self.src))

    @property
    def trg_tokens(self) -> int:
        return sum(map(len, self.trg))


@dataclass(frozen=True)
class Workload:
    """Batches in training order, stored in the format of xtrain-export-batches."""

    src_vocab_size: int
    trg_vocab_size: int
    batches: list[Batch]
    shape: Shape

    @classmethod
    def load(cls, path: Path) -> Self:
        data = json.loads(path.read_text())
        batches = [Batch(b["src"], b["trg"]) for b in data["batches"]]
        shape = Shape(**data.get("shape", {}))
        return cls(data["src_vocab_size"], data["trg_vocab_size"], batches, shape)

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self)))

    def __getitem__(self, updates: slice) -> Self:
        return replace(self, batches=self.batches[updates])

    @property
    def trg_tokens(self) -> int:
        return sum(batch.trg_tokens for batch in self.batches)

    def flops(self, weights_per_src: int, weights_per_trg: int) -> int:
        """Counts the weight products, forward and backward: 6 x weights x real tokens.

        Padding, attention scores and elementwise work earn nothing.
        """
        src_tokens = sum(batch.src_tokens for batch in self.batches)
        return 6 * (weights_per_src * src_tokens + weights_per_trg * self.trg_tokens)


def flops(work: Workload) -> int:
    shape = work.shape
    projection = shape.dim * shape.dim
    # Both sides have self-attention, a feed-forward block and half of the cross-attention:
    # keys and values run over source tokens, queries and outputs over target tokens.
    per_side = shape.layers * (4 * projection + 2 * shape.dim * shape.ff_dim + 2 * projection)
    return work.flops(per_side, per_side + shape.dim * work.trg_vocab_size)
