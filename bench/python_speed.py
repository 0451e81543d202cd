"""Times prediction from Python beside the command, on a whole file and on single sentences."""

import argparse
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = os.environ.setdefault("XTRAIN_PROGRAM", str(ROOT / "build" / "bin" / "xtrain"))
sys.path.insert(0, str(ROOT / "python"))

import xtrain  # noqa: E402


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def compare_batches(model_file: str, inputs: list[str], ending: str, rounds: int) -> None:
    """Neither side counts loading the model. Python reads every result's values."""

    def run_command(text: str) -> None:
        command = [PROGRAM, "predict", model_file]
        subprocess.run(command, input=text.encode(), capture_output=True, check=True)

    def run_python() -> None:
        for result in model.predict(inputs):
            _ = [word.form for sentence in result.sentences for word in sentence.words]

    def run_translator() -> None:
        _ = [result.text for result in model.predict(inputs)]

    text = "".join(line + ending for line in inputs)
    ratios = []
    with xtrain.load(model_file) as model:
        for _ in range(rounds):
            command = seconds_of(lambda: run_command(text)) - seconds_of(lambda: run_command(""))
            python = seconds_of(run_translator if ending == "\n" else run_python)
            ratios.append(command / python)
            print(
                f"inputs/s: command {len(inputs) / command:.1f}, Python {len(inputs) / python:.1f}"
            )
    print(f"Python has {statistics.median(ratios):.0%} of the command's speed")


def compare_single_inputs(model_file: str, inputs: list[str]) -> None:
    """The command is asked through an open pipe, in turn with Python. Each has one thread."""
    command = [PROGRAM, "predict", model_file, "--threads", "1"]
    with (
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process,
        xtrain.load(model_file, threads=1) as model,
    ):
        assert process.stdin and process.stdout
        piped, added = [], []
        for line in inputs:
            start = time.perf_counter()
            process.stdin.write(line.encode() + b"\n")
            process.stdin.flush()
            process.stdout.readline()
            middle = time.perf_counter()
            _ = model.predict([line])[0].text
            piped.append(middle - start)
            added.append(time.perf_counter() - middle - piped[-1])
    print(
        f"One sentence takes the command {statistics.median(piped) * 1000:.2f} ms,"
        f" and Python {statistics.median(added) * 1000:+.2f} ms more (medians)"
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench python", description=__doc__)
    parser.add_argument("model")
    parser.add_argument("text", type=Path, help="an input on each line")
    parser.add_argument("--paragraphs", action="store_true", help="for a model with a segmenter")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    inputs = options.text.read_text(encoding="utf-8").splitlines()
    compare_batches(options.model, inputs, "\n\n" if options.paragraphs else "\n", options.rounds)
    if not options.paragraphs:
        compare_single_inputs(options.model, inputs[:300])


if __name__ == "__main__":
    main()
