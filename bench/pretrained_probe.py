"""What xtrain makes of a pretrained model: ids, states, outputs and labels."""

from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from child import BenchError, Command, run_child
from runner import PROGRAMS

PROBE = PROGRAMS / "xtrain-probe-pretrained"
XTRAIN = PROGRAMS / "xtrain"


@dataclass(frozen=True)
class Probe:
    source: str  # Only outputs and labels can be had of a model that xtrain saved.
    scratch: Path
    threads: int
    languages: tuple[str, ...] = ()

    def ids(self, lines: list[str]) -> list[list[int]]:
        rows = self._one_each(self._probe("ids", lines).decode().splitlines(), lines)
        return [list(map(int, row.split())) for row in rows]

    def states(self, lines: list[str]) -> Tensor:
        """All the numbers, end to end."""
        return torch.frombuffer(bytearray(self._probe("states", lines)), dtype=torch.float32)

    def outputs(self, lines: list[str], *settings: str) -> list[str]:
        """With its own search, unless the settings change that."""
        return self._one_each(self._predict(lines, *settings).split("\n")[:-1], lines)

    def greedy(self, lines: list[str], max_len: int) -> list[str]:
        """Of the published settings, only any ban on repeats holds."""
        search = f"!GreedySearch {{min_len: 1, max_len: {max_len}}}"
        return self.outputs(lines, f"inference.search_strategy={search}")

    def labels(self, lines: list[str], *settings: str) -> list[list[str]]:
        blocks = self._predict(lines, "inference.input=tokens", *settings).split("\n\n")[:-1]
        rows = (block.split("\n") for block in self._one_each(blocks, lines))
        return [[row.split()[-1] for row in own] for own in rows]

    def run(self, *arguments: str | Path, program: Path = XTRAIN) -> None:
        command: Command = [program, *arguments]
        run_child(program.name, command, self.threads, self.scratch / f"{program.name}.out")

    def _probe(self, what: str, lines: list[str]) -> bytes:
        file = self.scratch / "probed"
        self.run(what, self.source, self._write(lines), file, *self.languages, program=PROBE)
        return file.read_bytes()

    def _predict(self, lines: list[str], *settings: str) -> str:
        file = self.scratch / "predicted"
        flags = map("--{}-lang={}".format, ("src", "trg"), self.languages)
        options = [*flags, *(f"--set=model.{setting}" for setting in settings), "--overwrite"]
        self.run("predict", self.source, "-i", self._write(lines), "-o", file, *options)
        return file.read_bytes().decode()

    def _write(self, lines: list[str]) -> Path:
        file = self.scratch / "input.txt"
        file.write_bytes("".join(f"{line}\n" for line in lines).encode())
        return file

    def _one_each(self, outputs: list[str], lines: list[str]) -> list[str]:
        if len(outputs) != len(lines):
            raise BenchError(f"{self.source}: xtrain gave {len(outputs)} lines for {len(lines)}")
        return outputs
