"""The settings that the fine-tuning workloads share, and the translators' arithmetic.

The settings repeat those of workload_t5.yaml, workload_nllb.yaml and workload_tagger.yaml; change
them together.
"""

from dataclasses import replace

import workload
from workload import Shape, Workload

DROPOUT = 0.1
LEARNING_RATE = 5e-5
WEIGHT_DECAY = 0.01
CLIP_NORM = 1.0

T5 = "google-t5/t5-small"
T5_SHAPE = Shape(layers=6, dim=512, heads=8, ff_dim=2048, vocab=32128)
LORA_RANK = 16
NLLB_SHAPE = Shape(layers=12, dim=1024, heads=16, ff_dim=4096, vocab=256_206)


def nllb_flops(work: Workload) -> int:
    """Frozen weights have no gradients, which saves one product in three."""
    return workload.flops(replace(work, shape=NLLB_SHAPE)) * 2 // 3


def t5_flops(work: Workload) -> int:
    return workload.flops(replace(work, shape=T5_SHAPE))
