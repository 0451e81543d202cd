"""The LSTM workload's settings and arithmetic.

The settings repeat those of workload_lstm.yaml; change both together.
"""

from workload import Workload

DIM = 512
DROPOUT = 0.3
LEARNING_RATE = 0.001
CLIP_NORM = 5.0


def flops(work: Workload) -> int:
    def lstm(inputs: int, hidden: int) -> int:
        return 4 * hidden * (inputs + hidden)

    projection = DIM * DIM
    # Both directions and the keys; then the decoder, the query, the mixing layer and the output.
    per_src = 2 * lstm(DIM, DIM // 2) + projection
    per_trg = lstm(2 * DIM, DIM) + projection + 2 * projection + DIM * work.trg_vocab_size
    return work.flops(per_src, per_trg)
