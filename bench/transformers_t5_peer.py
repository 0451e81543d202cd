"""`transformers_t5_peer.py BATCHES LOG` fine-tunes T5 with the `transformers` package.

Eager mode, padded length-sorted batches, the default attention, logits for real tokens only, and
fused AdamW. xtrain's ids are T5's own, and its <s> is T5's start token.
"""

import sys
from pathlib import Path

import torch
from torch import Tensor, nn
from transformers import T5ForConditionalGeneration

from pytorch_loop import run_updates
from update_log import UpdateLog
from workload import Workload
from workload_finetune import CLIP_NORM, DROPOUT, LEARNING_RATE, T5, WEIGHT_DECAY


class Translator(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.t5 = T5ForConditionalGeneration.from_pretrained(
            T5, dtype=torch.float32, dropout_rate=DROPOUT, use_cache=False
        )

    def forward(self, src: Tensor, src_real: Tensor, trg: Tensor, trg_real: Tensor) -> Tensor:
        encoded = self.t5.encoder(src, attention_mask=src_real).last_hidden_state
        decoded = self.t5.decoder(
            trg, encoder_hidden_states=encoded, encoder_attention_mask=src_real
        ).last_hidden_state
        return self.t5.lm_head(decoded[trg_real] * self.t5.model_dim**-0.5)


def train(work: Workload, log: UpdateLog) -> None:
    torch.manual_seed(1)
    model = Translator().train()
    optimizer = torch.optim.AdamW(
        model.parameters(), lr=LEARNING_RATE, weight_decay=WEIGHT_DECAY, fused=True
    )
    run_updates(model, optimizer, work, log, clip_norm=CLIP_NORM)


if __name__ == "__main__":
    train(Workload.load(Path(sys.argv[1])), UpdateLog(Path(sys.argv[2])))
