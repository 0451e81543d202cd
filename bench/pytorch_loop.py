"""What the PyTorch peers share: padding, the loss and the timed loop."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.optim import Optimizer
from torch.optim.lr_scheduler import LRScheduler

from update_log import UpdateLog
from workload import BOS, EOS, Batch, Sentences, Workload


def pad(sentences: Sentences) -> tuple[Tensor, Tensor]:
    """Returns [batch, time] ids, and the mask of those that are not padding."""
    width = max(map(len, sentences))
    ids = torch.tensor([s + [EOS] * (width - len(s)) for s in sentences])
    lengths = torch.tensor([len(s) for s in sentences])
    return ids, torch.arange(width) < lengths[:, None]


def mean_loss(model: nn.Module, batch: Batch, label_smoothing: float) -> Tensor:
    src, src_real = pad(batch.src)
    labels, trg_real = pad(batch.trg)
    trg = functional.pad(labels[:, :-1], (1, 0), value=BOS)
    logits = model(src, src_real, trg, trg_real)
    return functional.cross_entropy(logits, labels[trg_real], label_smoothing=label_smoothing)


def run_updates(
    model: nn.Module,
    optimizer: Optimizer,
    work: Workload,
    log: UpdateLog,
    *,
    clip_norm: float,
    label_smoothing: float = 0.0,
    schedule: LRScheduler | None = None,
) -> None:
    for batch in work.batches:
        log.start()
        loss = mean_loss(model, batch, label_smoothing)
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), clip_norm, foreach=True)
        optimizer.step()
        if schedule is not None:
            schedule.step()
        optimizer.zero_grad()
        log.finish(batch.trg_tokens)
        print(f"loss {loss.item():.3f}")
