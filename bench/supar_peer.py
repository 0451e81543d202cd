"""Runs workload P with SuPar: `supar_peer.py train MODEL TREEBANK EPOCHS LOG` and
`supar_peer.py predict MODEL INPUT OUTPUT`.

The parser, the data loader with its length buckets, the optimizer and the training step are
SuPar's own. An update is timed from the loop's request for a batch to its request for the next.
The evaluation and the checkpoint after each epoch are left out.

The settings repeat those of workload_p.yaml; change both together.
"""

import contextlib
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from unittest import mock

import torch
from supar import BiaffineDependencyParser
from supar.utils.transform import Batch

from update_log import UpdateLog

MODEL = {
    "encoder": "lstm",
    "feat": ["char"],
    "embed": None,  # No pretrained vectors.
    "n_embed": 100,
    "n_char_embed": 50,
    "n_char_hidden": 100,
    "n_feat_embed": 100,
    "n_lstm_layers": 3,
    "n_lstm_hidden": 400,  # In each direction.
    "n_arc_mlp": 500,
    "n_rel_mlp": 100,
    "embed_dropout": 0.33,
    "encoder_dropout": 0.33,
    "mlp_dropout": 0.33,
}
TRAINING = {
    "batch_size": 2000,
    # No batch spans two buckets, so the default of 32 would halve the batches of so small a corpus.
    "buckets": 8,
    "lr": 0.002,
    "mu": 0.9,
    "nu": 0.9,
    "eps": 1e-12,
    "weight_decay": 0,
    "clip": 5.0,
    "decay": 1.0,
    "decay_steps": 1,
    "checkpoint": False,
}


class TrainedError(Exception):
    """Leaves SuPar's loop before it evaluates."""


def timed(loader: Iterable[Batch], log: UpdateLog) -> Iterator[Batch]:
    log.start()
    for batch in loader:
        yield batch
        # As in xtrain's log, each sentence has one token more than it has words.
        log.finish(
            sum(len(sentence.words) + 1 for sentence in batch.sentences), len(batch.sentences)
        )
        log.start()


def train(model: str, treebank: str, epochs: int, log: UpdateLog) -> None:
    parser = BiaffineDependencyParser.build(model, build=True, train=treebank, **MODEL)
    train_epoch = parser._train

    def train_all_epochs(loader: Iterable[Batch]) -> None:
        for _ in range(epochs):
            train_epoch(timed(loader, log))
        raise TrainedError

    with mock.patch.object(parser, "_train", train_all_epochs), contextlib.suppress(TrainedError):
        parser.train(train=treebank, dev=treebank, test=treebank, **TRAINING)
    parser.save(model)


def predict(model: str, source: str, output: str) -> None:
    # SuPar pickles its own classes, which PyTorch since 2.6 loads only if told to. The file is the
    # one that `train` has just written.
    os.environ["TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD"] = "1"
    BiaffineDependencyParser.load(model).predict(source, pred=output, tree=True, proj=False)


if __name__ == "__main__":
    torch.manual_seed(1)
    match sys.argv[1:]:
        case ["train", model, treebank, epochs, log]:
            train(model, treebank, int(epochs), UpdateLog(Path(log)))
        case ["predict", model, source, output]:
            predict(model, source, output)
        case _:
            sys.exit(__doc__)
