"""Muon in stock PyTorch operations, with Adam for the weights that are no layer's matrix."""

import torch
from torch import Tensor

import workload
from pytorch_model import Transformer

MOMENTUM = 0.95


def orthogonalize(update: Tensor) -> Tensor:
    tall = update.size(0) > update.size(1)
    x = (update.T if tall else update) / (update.norm() + 1e-12)
    for _ in range(5):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x.T if tall else x


class Muon(torch.optim.Adam):
    def __init__(self, model: Transformer, rate: float) -> None:
        # Queries, keys and values are separate matrices, though stored as one.
        self._matrices = [
            (
                weight,
                torch.zeros_like(weight),
                len(weight) // weight.size(1) if "key" in name else 1,
            )
            for name, weight in model.named_parameters()
            if weight.dim() == 2 and weight is not model.embedding.weight
        ]
        others = [p for p in model.parameters() if p.dim() == 1 or p is model.embedding.weight]
        super().__init__(others, lr=rate, betas=workload.ADAM_BETAS, fused=True)

    def step(self) -> None:
        super().step()
        rate = self.param_groups[0]["lr"]
        for weight, velocity, count in self._matrices:
            nesterov = weight.grad.add(velocity.mul_(MOMENTUM).add_(weight.grad), alpha=MOMENTUM)
            for part, update in zip(
                weight.detach().chunk(count), nesterov.chunk(count), strict=True
            ):
                part.sub_(orthogonalize(update), alpha=rate * 0.2 * max(part.shape) ** 0.5)
            weight.grad = None
