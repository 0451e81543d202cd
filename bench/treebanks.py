"""Reads a file of Universal Dependencies, from a given folder or a download."""

import gzip
from pathlib import Path

from child import BenchError, Command, run_child
from runner import BENCH, PROGRAMS

DOWNLOADS = BENCH / "out" / "treebanks"


def read_treebank(name: str, data: Path | None, scratch: Path) -> str:
    """`name` is a file that treebanks.yaml lists. In `data` it may be gzipped."""
    if data is None:
        data = DOWNLOADS
        command: Command = [PROGRAMS / "xtrain", BENCH / "treebanks.yaml", "--overwrite"]
        defines = [f"-DDATA={data}", f"-DOUT={scratch}", f"-DFILE={name}"]
        run_child("download", [*command, *defines], 1, scratch / "download.out")
    if (plain := data / name).exists():
        return plain.read_bytes().decode()
    if (packed := data / f"{name}.gz").exists():
        return gzip.decompress(packed.read_bytes()).decode()
    raise BenchError(f"{data} has neither {plain.name} nor {packed.name}")
