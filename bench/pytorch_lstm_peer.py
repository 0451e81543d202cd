"""`pytorch_lstm_peer.py BATCHES LOG` trains the LSTM workload as a careful PyTorch user would.

Eager mode, nn.LSTMCell, keys projected once, no decoder steps on padding, the output layer once a
batch on real tokens only, and fused Adam.
"""

import sys
from pathlib import Path

import torch

from pytorch_loop import run_updates
from pytorch_lstm_model import LstmTranslator
from update_log import UpdateLog
from workload import Workload
from workload_lstm import CLIP_NORM, LEARNING_RATE


def train(work: Workload, log: UpdateLog) -> None:
    torch.manual_seed(1)
    model = LstmTranslator(work.src_vocab_size, work.trg_vocab_size)
    optimizer = torch.optim.Adam(model.parameters(), lr=LEARNING_RATE, fused=True)
    run_updates(model, optimizer, work, log, clip_norm=CLIP_NORM)


if __name__ == "__main__":
    train(Workload.load(Path(sys.argv[1])), UpdateLog(Path(sys.argv[2])))
