"""Trains a workload without a break, and again with one, and compares the two models."""

import filecmp
import signal
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from child import BenchError, Command, run_child
from runner import PROGRAMS

UPDATES = 3


@dataclass(frozen=True)
class Resumption:
    peak_bytes: int  # Of the unbroken run and the resumed one, with their dev loss and saving.
    state_bytes: int  # Of the last state. The one before is kept too.
    is_same: bool

    def __str__(self) -> str:
        return (
            f"A whole run peaks at {self.peak_bytes / 1e9:.2f} GB. Its state has "
            f"{self.state_bytes / 1e6:.0f} MB, and it resumes to "
            f"{'the same' if self.is_same else 'OTHER'} bytes."
        )


def interrupt_after_an_update(command: Command, log: Path) -> None:
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as child:
        while child.poll() is None and not (log.exists() and '"report"' in log.read_text()):
            time.sleep(0.1)
        child.send_signal(signal.SIGINT)
    if child.returncode == 0:
        raise BenchError("the run ended before it could be interrupted")


def resume(config: Path, data: Path | None, scratch: Path, threads: int) -> Resumption:
    def command(name: str) -> Command:
        files = 'src_file: "{DATA}/train.en.gz", ref_file: "{DATA}/train.de.gz"'
        settings = [
            f"exp_global.model_file={scratch / name}.mod",
            f"exp_global.log_file={scratch / name}.log",
            f"train.run_for_steps={UPDATES}",
            f"train.dev_tasks=[!LossEvalTask {{{files}, max_num_sents: 20}}]",
        ]
        options = [f"-DOUT={scratch}", *([f"-DDATA={data}"] if data else [])]
        options += [f"--threads={threads}", *(f"--set={setting}" for setting in settings)]
        return [PROGRAMS / "xtrain", config, *options]

    interrupt_after_an_update(command("broken"), scratch / "broken.log.jsonl")
    names = ("whole", "broken")
    peaks = [run_child(name, command(name), threads, scratch / f"{name}.out") for name in names]
    whole, broken = (scratch / f"{name}.mod.data" / "weights.safetensors" for name in names)
    state = max((scratch / "broken.mod.state").glob("state-*"))
    return Resumption(max(peaks), state.stat().st_size, filecmp.cmp(whole, broken, shallow=False))
