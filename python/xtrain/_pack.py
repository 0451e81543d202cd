"""Packs a model into one file."""

from collections.abc import Iterable
from pathlib import Path

from ._arguments import StrPath, repeated
from ._child import output_of
from ._model import Model


def pack(
    model: Model | StrPath,
    output: StrPath,
    *,
    overwrite: bool = False,
    plugins: StrPath | Iterable[StrPath] = (),
) -> Path:
    """Writes a saved model as one file that `load` takes, and gives that file's path."""
    source = model.path if isinstance(model, Model) else Path(model).absolute()
    target = Path(output).absolute()
    flags = ["--overwrite"] if overwrite else []
    output_of(["pack", str(source), "-o", str(target), *flags, *repeated("plugin", plugins)])
    return target
