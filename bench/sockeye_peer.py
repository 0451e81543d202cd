"""`sockeye_peer.py BATCHES LOG` trains workload T with Sockeye 3, on xtrain's very batches.

This calls `sockeye.train`, so the model, its tracing, the loss, the optimizer and the training
loop are Sockeye's own. One thing is replaced: the loop's training iterator, by one that serves
the given batches, each padded only to its longest sentence. Sockeye's own buckets would pad
more. An update is timed from the loop's request for a batch to its asking whether there is
another, and its tokens are the labels that are not padding. The run stops before Sockeye's
closing checkpoint, which therefore adds nothing to the peak memory.

The models differ in two small ways. Sockeye's attention projections have no biases. And it
reserves a fourth id, for padding, so one subword is read as unknown to keep the vocabulary's size.
"""

import argparse
import contextlib
import json
import sys
import tempfile
from pathlib import Path
from unittest import mock

import sockeye.train
import torch
from sockeye import arguments, constants, data_io, training

import workload
from update_log import UpdateLog
from workload import Sentences, Workload

SOCKEYE_IDS = {
    workload.BOS: constants.BOS_ID,
    workload.EOS: constants.EOS_ID,
    workload.UNK: constants.UNK_ID,
    3: constants.UNK_ID,
}


class OutOfBatchesError(Exception):
    """Leaves Sockeye's loop after the last update."""


class GivenBatches:
    """As much of Sockeye's data iterator as its loop uses between checkpoints."""

    def __init__(self, work: Workload, log: UpdateLog) -> None:
        self._batches = iter(work.batches)
        self._log = log
        self._trg_tokens = 0

    def next(self) -> data_io.Batch:
        batch = next(self._batches, None)
        if batch is None:
            raise OutOfBatchesError
        self._log.start()
        trg, labels = data_io.create_target_and_shifted_label_sequences(
            to_tensor([[workload.BOS, *sentence] for sentence in batch.trg])
        )
        self._trg_tokens = int((labels != constants.PAD_ID).sum())
        return data_io.create_batch_from_parallel_sample(to_tensor(batch.src), trg, labels)

    def iter_next(self) -> bool:
        self._log.finish(self._trg_tokens)
        return True


def to_tensor(sentences: Sentences) -> torch.Tensor:
    """Returns Sockeye's ids, padded: [batch, time, 1 factor]."""
    width = max(map(len, sentences))
    rows = [
        [SOCKEYE_IDS.get(i, i) for i in sentence] + [constants.PAD_ID] * (width - len(sentence))
        for sentence in sentences
    ]
    return torch.tensor(rows, dtype=torch.int32).unsqueeze(-1)


def write_corpus(work: Workload, folder: Path) -> None:
    """Writes what Sockeye's start-up reads: a vocabulary, and text to trace the model on."""
    reserved = constants.VOCAB_SYMBOLS
    words = [*reserved, *map(str, range(len(reserved), work.trg_vocab_size))]
    (folder / "vocab.json").write_text(json.dumps({word: i for i, word in enumerate(words)}))
    for name, sentences in (("src", work.batches[0].src), ("trg", work.batches[0].trg)):
        (folder / name).write_text("".join(" ".join(map(str, s[:-1])) + "\n" for s in sentences))


def sockeye_arguments(work: Workload, folder: Path) -> argparse.Namespace:
    options = {
        "source": folder / "src",
        "target": folder / "trg",
        "validation-source": folder / "src",
        "validation-target": folder / "trg",
        "source-vocab": folder / "vocab.json",
        "target-vocab": folder / "vocab.json",
        "output": folder / "model",
        "max-seq-len": max(len(s) for batch in work.batches for s in batch.src + batch.trg),
        "batch-type": "sentence",
        "batch-size": 8,  # Only for tracing.
        "num-layers": work.shape.layers,
        "num-embed": work.shape.dim,
        "transformer-model-size": work.shape.dim,
        "transformer-attention-heads": work.shape.heads,
        "transformer-feed-forward-num-hidden": work.shape.ff_dim,
        "transformer-activation-type": "relu",
        "transformer-positional-embedding-type": "fixed",
        "transformer-preprocess": "n",
        "transformer-postprocess": "dr",
        "weight-tying-type": "src_trg_softmax",
        "transformer-dropout-prepost": workload.DROPOUT,  # Residuals, and also the embeddings.
        "transformer-dropout-act": workload.DROPOUT,
        "transformer-dropout-attention": 0,
        "label-smoothing": workload.LABEL_SMOOTHING,
        "optimizer": "adam",
        "optimizer-betas": ":".join(map(str, workload.ADAM_BETAS)),
        "initial-learning-rate": workload.LEARNING_RATE,
        "learning-rate-scheduler-type": "inv-sqrt-decay",
        "learning-rate-warmup": workload.LEARNING_RATE_WARMUP,
        "gradient-clipping-type": "norm",
        "gradient-clipping-threshold": workload.CLIP_NORM,
        "max-updates": len(work.batches) + 1,
        "checkpoint-interval": len(work.batches) + 1,
        "decode-and-evaluate": 0,
    }
    parser = arguments.ConfigArgumentParser()
    arguments.add_train_cli_args(parser)
    words = ["--use-cpu", "--shared-vocab", *(f"--{key}={value}" for key, value in options.items())]
    return argparse.Namespace(**vars(parser.parse_args(words)))


def train(work: Workload, log: UpdateLog) -> None:
    sockeye_fit = training.EarlyStoppingTrainer.fit

    def fit(trainer: training.EarlyStoppingTrainer, **inputs: object) -> None:
        with contextlib.suppress(OutOfBatchesError):
            sockeye_fit(trainer, **(inputs | {"train_iter": GivenBatches(work, log)}))
        print(*(loss.metric for loss in trainer.loss_functions))

    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch.object(training.EarlyStoppingTrainer, "fit", fit),
    ):
        write_corpus(work, Path(folder))
        sockeye.train.train(sockeye_arguments(work, Path(folder)))


if __name__ == "__main__":
    train(Workload.load(Path(sys.argv[1])), UpdateLog(Path(sys.argv[2])))
