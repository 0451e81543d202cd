"""`pytorch_peer.py BATCHES LOG` trains workload T as a careful PyTorch user would.

Eager mode, padded length-sorted batches, scaled_dot_product_attention, logits for real tokens
only, and fused Adam.
"""

import sys
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

import workload
from pytorch_model import Transformer
from update_log import UpdateLog
from workload import Batch, Sentences, Workload


def pad(sentences: Sentences) -> tuple[Tensor, Tensor]:
    """Returns [batch, time] ids, and the mask of those that are not padding."""
    width = max(map(len, sentences))
    ids = torch.tensor([s + [workload.EOS] * (width - len(s)) for s in sentences])
    lengths = torch.tensor([len(s) for s in sentences])
    return ids, torch.arange(width) < lengths[:, None]


def mean_loss(model: Transformer, batch: Batch) -> Tensor:
    src, src_real = pad(batch.src)
    labels, trg_real = pad(batch.trg)
    trg = functional.pad(labels[:, :-1], (1, 0), value=workload.BOS)
    logits = model(src, src_real, trg, trg_real)
    return functional.cross_entropy(
        logits, labels[trg_real], label_smoothing=workload.LABEL_SMOOTHING
    )


def rate_factor(updates_done: int) -> float:
    """Rises linearly to 1, then falls with the inverse square root."""
    progress = (updates_done + 1) / workload.LEARNING_RATE_WARMUP
    return min(progress, float(progress**-0.5))


def train(work: Workload, log: UpdateLog) -> None:
    torch.manual_seed(1)
    longest = max(len(s) for batch in work.batches for s in batch.src + batch.trg)
    model = Transformer(work.vocab_size, longest)
    optimizer = torch.optim.Adam(
        model.parameters(), lr=workload.LEARNING_RATE, betas=workload.ADAM_BETAS, fused=True
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, rate_factor)
    for batch in work.batches:
        log.start()
        loss = mean_loss(model, batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), workload.CLIP_NORM, foreach=True)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        log.finish(batch.trg_tokens)
        print(f"loss {loss.item():.3f}")


if __name__ == "__main__":
    train(Workload.load(Path(sys.argv[1])), UpdateLog(Path(sys.argv[2])))
