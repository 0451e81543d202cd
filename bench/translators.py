"""xtrain and CTranslate2 as functions from lines to lines, with their models already loaded."""

import fcntl
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import ctranslate2
import sentencepiece

from child import BenchError
from runner import PROGRAMS

BATCH_SIZE = 32
MAX_LENGTH = 100
PIPE_BYTES = 1 << 20

type Translate = Callable[[list[str]], list[str]]


@dataclass(frozen=True)
class Setting:
    precision: str
    beam: int
    threads: int


@contextmanager
def xtrain_translator(model: Path, setting: Setting) -> Iterator[Translate]:
    normalization = "len_norm: !PolynomialNormalization {apply_during_search: true}"
    beam = f"!BeamSearch {{beam_size: {setting.beam}, {normalization}, max_len: {MAX_LENGTH}}}"
    search = beam if setting.beam > 1 else f"!GreedySearch {{max_len: {MAX_LENGTH}}}"
    command = [str(PROGRAMS / "xtrain"), "predict", str(model), f"--threads={setting.threads}"]
    command += [f"--precision={setting.precision}"]
    command += [f"--set=model.inference.search_strategy={search}"]
    command += [f"--set=model.inference.batcher=!SrcBatcher {{batch_size: {BATCH_SIZE}}}"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        requests, answers = child.stdin, child.stdout
        assert requests and answers
        for pipe in (requests, answers):  # So that all lines arrive at once, as from a file.
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, PIPE_BYTES)

        def translate(lines: list[str]) -> list[str]:
            requests.write("".join(f"{line}\n" for line in lines).encode())
            requests.flush()
            outputs = [answers.readline() for _ in lines]
            if not outputs[-1]:
                raise BenchError("xtrain predict ended early")
            return [line.decode().removesuffix("\n") for line in outputs]

        yield translate


def ctranslate2_translator(folder: Path, setting: Setting, workers: int) -> Translate:
    """`workers` batches at a time share the threads."""
    source, target = (
        sentencepiece.SentencePieceProcessor(model_file=str(folder / f"{side}.spm"))
        for side in ("source", "target")
    )
    translator = ctranslate2.Translator(
        str(folder),
        compute_type=setting.precision,
        inter_threads=workers,
        intra_threads=setting.threads // workers,
    )

    def translate(lines: list[str]) -> list[str]:
        results = translator.translate_batch(
            [source.encode(line, out_type=str) for line in lines],
            max_batch_size=BATCH_SIZE,
            beam_size=setting.beam,
            max_decoding_length=MAX_LENGTH,
        )
        return [target.decode(result.hypotheses[0]).strip() for result in results]

    return translate
