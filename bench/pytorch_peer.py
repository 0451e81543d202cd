"""`pytorch_peer.py BATCHES LOG [compile|muon]` trains workload T as a careful PyTorch user would.

Eager mode, padded length-sorted batches, scaled_dot_product_attention, logits for real tokens
only, and fused Adam. `compile` puts each block through torch.compile, for shapes that vary.
"""

import sys
from pathlib import Path

import torch

import workload
from pytorch_loop import run_updates
from pytorch_model import Transformer
from pytorch_muon import Muon
from update_log import UpdateLog
from workload import Workload


def rate_factor(updates_done: int) -> float:
    """Rises linearly to 1, then falls with the inverse square root."""
    progress = (updates_done + 1) / workload.LEARNING_RATE_WARMUP
    return min(progress, float(progress**-0.5))


def train(work: Workload, log: UpdateLog, variant: list[str]) -> None:
    torch.manual_seed(1)
    longest = max(len(s) for batch in work.batches for s in batch.src + batch.trg)
    model = Transformer(work.shape, work.trg_vocab_size, longest)
    optimizer = torch.optim.Adam(
        model.parameters(), lr=workload.LEARNING_RATE, betas=workload.ADAM_BETAS, fused=True
    )
    if "muon" in variant:
        optimizer = Muon(model, workload.LEARNING_RATE)
    if "compile" in variant:
        for layer in (*model.encoder, *model.decoder):
            for block in layer:
                block.compile(dynamic=True)
    run_updates(
        model,
        optimizer,
        work,
        log,
        clip_norm=workload.CLIP_NORM,
        label_smoothing=workload.LABEL_SMOOTHING,
        schedule=torch.optim.lr_scheduler.LambdaLR(optimizer, rate_factor),
    )


if __name__ == "__main__":
    train(Workload.load(Path(sys.argv[1])), UpdateLog(Path(sys.argv[2])), sys.argv[3:])
