"""The yardstick. `sgemm.py OUT` writes the best FLOP/s of large float32 products to OUT.

It takes the fastest single product over several shapes, into an output that is already
allocated: a low figure here would flatter every trainer.
"""

import sys
import time
from pathlib import Path

import torch

SHAPES = [(1024, 1024, 1024), (2048, 2048, 2048), (4096, 4096, 4096), (2048, 256, 8000)]
SECONDS_PER_SHAPE = 1.0
MIN_REPEATS = 3


def best_flops_per_s(rows: int, inner: int, columns: int) -> float:
    left, right = torch.randn(rows, inner), torch.randn(inner, columns)
    product = torch.zeros(rows, columns)
    timings: list[float] = []
    while len(timings) < MIN_REPEATS or sum(timings) < SECONDS_PER_SHAPE:
        started = time.perf_counter()
        torch.mm(left, right, out=product)
        timings.append(time.perf_counter() - started)
    return 2 * rows * inner * columns / min(timings)


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(str(max(best_flops_per_s(*shape) for shape in SHAPES)))
