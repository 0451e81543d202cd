"""The options, progress messages and exit status that the comparisons share."""

import argparse
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from child import BenchError


class Printable(Protocol):
    def to_text(self) -> str: ...
    def to_json(self) -> str: ...


def at_least(minimum: int) -> Callable[[str], int]:
    def integer(text: str) -> int:
        if int(text) < minimum:
            raise argparse.ArgumentTypeError(f"must be at least {minimum}, got {text}")
        return int(text)

    return integer


def folder(text: str) -> Path:
    if not text or not Path(text).is_dir():
        raise argparse.ArgumentTypeError(f"'{text}' is not a folder")
    return Path(text).resolve()


def data_definition(text: str) -> Path:
    if not text.startswith("DATA="):
        raise argparse.ArgumentTypeError(f"expected DATA=folder, got '{text}'")
    return folder(text.removeprefix("DATA="))


def output_file(text: str) -> Path:
    """Refuses a hopeless path now rather than after minutes of measuring."""
    path = Path(text)
    if path.is_dir():
        raise argparse.ArgumentTypeError(f"'{text}' is a folder")
    return folder(str(path.parent)) / path.name


def add_options(parser: argparse.ArgumentParser, *counts: tuple[str, int, int, str]) -> None:
    """Adds --data, --json, and each count: its option, minimum, default and meaning."""
    add = parser.add_argument
    add("--data", type=folder, metavar="FOLDER", help="the corpus (default: download it)")
    add("-D", dest="data", type=data_definition, metavar="DATA=FOLDER", help="same as --data")
    for option, minimum, default, meaning in counts:
        text = f"{meaning} (default: {default})"
        add(option, type=at_least(minimum), default=default, metavar="N", help=text)
    add("--json", type=output_file, metavar="FILE", help="also write every measurement here")


def progress(message: str) -> None:
    print(message, file=sys.stderr)


def run[R: Printable](
    benchmark: Callable[[argparse.Namespace, Path], R],
    args: argparse.Namespace,
    passes: Callable[[R], bool] = lambda _: True,
) -> int:
    """Gives `benchmark` a scratch folder, prints its report, and returns the exit status."""
    try:
        with tempfile.TemporaryDirectory(prefix="xtrain-bench-") as scratch:
            report = benchmark(args, Path(scratch))
        print(report.to_text())
        if args.json:
            args.json.write_text(report.to_json())
    except (BenchError, OSError) as error:
        progress(f"error: {error}")
        return 1
    except KeyboardInterrupt:
        return 130
    return 0 if passes(report) else 1
