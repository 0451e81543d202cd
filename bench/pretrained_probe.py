"""What xtrain makes of a pretrained model: ids, states and greedy output."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from child import BenchError, Command, run_child
from runner import BENCH, PROGRAMS

PROBE = PROGRAMS / "xtrain-probe-pretrained"
XTRAIN = PROGRAMS / "xtrain"


@dataclass(frozen=True)
class Probe:
    source: str
    scratch: Path
    threads: int

    def ids(self, lines: list[str]) -> list[list[int]]:
        printed = self._run(PROBE, ["ids", self.source, self._write(lines)])
        # Messages are in the same file.
        rows = self._one_each(re.findall(r"^[\d ]+$", printed, re.MULTILINE), lines)
        return [list(map(int, row.split())) for row in rows]

    def states(self, lines: list[str]) -> Tensor:
        """All the numbers, end to end."""
        file = self.scratch / "states.bin"
        self._run(PROBE, ["states", self.source, self._write(lines), file])
        return torch.frombuffer(bytearray(file.read_bytes()), dtype=torch.float32)

    def greedy(self, lines: list[str], max_len: int, prefix: str) -> list[str]:
        out = self.scratch / "saved"
        threads = f"--threads={self.threads}"
        values = {"OUT": out, "SOURCE": self.source, "PREFIX": prefix, "MAX_LEN": max_len}
        defines = [f"-D{name}={value}" for name, value in values.items()]
        self._run(XTRAIN, [BENCH / "agreement.yaml", *defines, threads])
        files: Command = ["-i", self._write(lines), "-o", out / "output.txt"]
        self._run(XTRAIN, ["predict", out / "agreement.mod", *files, threads])
        outputs = (out / "output.txt").read_bytes().decode().split("\n")[:-1]
        shutil.rmtree(out)
        return self._one_each(outputs, lines)

    def _write(self, lines: list[str]) -> Path:
        file = self.scratch / "input.txt"
        file.write_bytes("".join(f"{line}\n" for line in lines).encode())
        return file

    def _run(self, program: Path, arguments: Command) -> str:
        log = self.scratch / f"{program.name}.out"
        run_child(program.name, [program, *arguments], self.threads, log)
        return log.read_text(errors="replace")

    def _one_each(self, outputs: list[str], lines: list[str]) -> list[str]:
        if len(outputs) != len(lines):
            raise BenchError(f"{self.source}: xtrain gave {len(outputs)} lines for {len(lines)}")
        return outputs
