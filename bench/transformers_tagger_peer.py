"""`transformers_tagger_peer.py BATCHES LOG TREEBANK` fine-tunes a tagger with `transformers`.

Eager mode, padded length-sorted batches, the default attention, frozen word embeddings, xtrain's
head on each word's first subword, and fused AdamW. Tokenising is not timed.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel

from pytorch_loop import pad
from update_log import UpdateLog
from workload import Workload
from workload_finetune import CLIP_NORM, DROPOUT, LEARNING_RATE, WEIGHT_DECAY
from workload_tagger import ENCODER, HIDDEN_DIM, Sentence, find_batches, read_sentences


class Tagger(nn.Module):
    def __init__(self, tags: set[str]) -> None:
        super().__init__()
        self.tag_ids = {tag: i for i, tag in enumerate(sorted(tags))}
        self.encoder = AutoModel.from_pretrained(
            ENCODER,
            dtype=torch.float32,
            add_pooling_layer=False,
            hidden_dropout_prob=DROPOUT,
            attention_probs_dropout_prob=DROPOUT,
        )
        self.encoder.get_input_embeddings().requires_grad_(False)
        self.head = nn.Sequential(
            nn.Dropout(DROPOUT),
            nn.Linear(self.encoder.config.hidden_size, HIDDEN_DIM),
            nn.GELU(),
            nn.Dropout(DROPOUT),
            nn.Linear(HIDDEN_DIM, len(tags)),
        )

    def forward(self, batch: Sequence[Sentence]) -> Tensor:
        """Returns the mean loss."""
        ids, real = pad([sentence.subwords for sentence in batch])
        states = self.encoder(ids, attention_mask=real).last_hidden_state  # [batch, time, dim]
        rows = [i for i, sentence in enumerate(batch) for _ in sentence.word_starts]
        columns = [start for sentence in batch for start in sentence.word_starts]
        gold = torch.tensor([self.tag_ids[tag] for sentence in batch for tag in sentence.tags])
        return functional.cross_entropy(self.head(states[rows, columns]), gold)


def train(work: Workload, log: UpdateLog, treebank: Path) -> None:
    torch.manual_seed(1)
    sentences = read_sentences(treebank.read_bytes().decode())
    model = Tagger({tag for sentence in sentences for tag in sentence.tags}).train()
    trained = [weight for weight in model.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(trained, lr=LEARNING_RATE, weight_decay=WEIGHT_DECAY, fused=True)
    for batch in find_batches(sentences, work):
        log.start()
        loss = model(batch)
        loss.backward()
        nn.utils.clip_grad_norm_(trained, CLIP_NORM, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        # As in xtrain's log, each sentence has one token more than it has words.
        log.finish(sum(len(sentence.tags) + 1 for sentence in batch), len(batch))
        print(f"loss {loss.item():.3f}")


if __name__ == "__main__":
    train(Workload.load(Path(sys.argv[1])), UpdateLog(Path(sys.argv[2])), Path(sys.argv[3]))
