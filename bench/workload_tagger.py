"""The tagger workload's sentences and arithmetic. Its settings repeat workload_tagger.yaml's.

A tagger's exported batches tell only how long their sentences are. So the treebank is sorted by
length in subwords, which leaves the peer hardly any padding, xtrain cuts it in that order, and each
batch is known by its lengths in words.
"""

import itertools
from dataclasses import dataclass
from pathlib import Path

from tokenizers import Tokenizer

from child import BenchError
from workload import Workload

ENCODER = "FacebookAI/xlm-roberta-base"
ENCODER_WEIGHTS = 12 * (4 * 768 * 768 + 2 * 768 * 3072)
HIDDEN_DIM = 256
BATCH_SIZE = 16
SORTED_FILE = "sorted.conllu"


@dataclass(frozen=True)
class Sentence:
    conllu: str
    subwords: list[int]
    word_starts: list[int]
    tags: list[str]


def read_sentences(treebank: str) -> list[Sentence]:
    tokenizer = Tokenizer.from_pretrained(ENCODER)
    sentences = []
    for block in treebank.strip().split("\n\n"):
        rows = (line.split("\t") for line in block.split("\n"))
        words = [row for row in rows if row[0].isdigit()]
        encoded = tokenizer.encode([word[1] for word in words], is_pretokenized=True)
        starts = [encoded.word_ids.index(i) for i in range(len(words))]
        sentences.append(Sentence(block, encoded.ids, starts, [word[3] for word in words]))
    return sentences


def write_sorted(treebank: str, file: Path) -> list[Sentence]:
    sentences = sorted(read_sentences(treebank), key=lambda sentence: len(sentence.subwords))
    file.write_bytes("".join(f"{sentence.conllu}\n\n" for sentence in sentences).encode())
    return sentences


def find_batches(sentences: list[Sentence], work: Workload) -> list[tuple[Sentence, ...]]:
    """The sentences of each of xtrain's batches."""
    cuts = list(itertools.batched(sentences, BATCH_SIZE))
    found = []
    for batch in work.batches:
        lengths = [len(ids) - 1 for ids in batch.trg]
        fitting = [cut for cut in cuts if [len(sentence.tags) for sentence in cut] == lengths]
        if len(fitting) != 1:
            raise BenchError(f"{len(fitting)} batches, not one, have the lengths {lengths}")
        found += fitting
    return found


def flops(sentences: list[Sentence], work: Workload) -> int:
    """Counts as Workload.flops does, and only the encoder."""
    trained = itertools.chain(*find_batches(sentences, work))
    return 6 * ENCODER_WEIGHTS * sum(len(sentence.subwords) for sentence in trained)
