"""Measures workload T on Multi30k repeated to millions of pairs.

For each size: the time until the first update of a new run, which is mostly tokenising; the most
private memory that the process ever holds; and the time until a resumed run's first update.
"""

import argparse
import gzip
import itertools
import re
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

BENCH = Path(__file__).resolve().parent
PROGRAM = BENCH.parent / "build" / "bin" / "xtrain"
UPDATES = 20


def write_repeated(source: Path, target: Path, count: int) -> None:
    with gzip.open(source) as packed, target.open("wb") as out:
        out.writelines(itertools.islice(itertools.cycle(packed), count))


def private_kilobytes(pid: int) -> int:
    try:
        found = re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    except OSError:
        return 0
    return int(found[1]) if found else 0


def run(command: list[str]) -> tuple[float, float]:
    """Returns the seconds until the first update is logged, and the peak of private megabytes."""
    log: list[tuple[float, str]] = []
    start = time.monotonic()
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as child:
        lines = ((time.monotonic() - start, line) for line in child.stderr or ())
        listener = threading.Thread(target=lambda: log.extend(lines))
        listener.start()
        peak = 0
        while child.poll() is None:
            peak = max(peak, private_kilobytes(child.pid))
            time.sleep(0.02)
        listener.join()
    if child.returncode != 0:
        sys.exit("".join(line for _, line in log))
    return next(seconds for seconds, line in log if "train_loss" in line), peak * 1024 / 1e6


def measure(data: Path, pairs: int) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        command = [str(PROGRAM), str(BENCH / "workload_t.yaml")]
        command += ["-D", f"DATA={data}", "-D", f"OUT={scratch}"]
        for side, language in (("src", "de"), ("trg", "en")):
            write_repeated(data / f"train.{language}.gz", Path(scratch, side), pairs)
            command += ["--set", f"train.{side}_file={scratch}/{side}"]
        first, peak = run([*command, "--set", f"train.run_for_steps={UPDATES}"])
        resumed, later_peak = run([*command, "--set", f"train.run_for_steps={2 * UPDATES}"])
    return f"| {pairs:,} | {first:.1f} s | {max(peak, later_peak):.0f} MB | {resumed:.1f} s |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench corpus", description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with Multi30k's train.{de,en}.gz")
    parser.add_argument("--pairs", type=int, nargs="+", default=[29_000, 1_000_000, 10_000_000])
    arguments = parser.parse_args()
    print("| Pairs | First update | Peak private memory | First update on resuming |")
    print("|--:|--:|--:|--:|")
    for pairs in arguments.pairs:
        print(measure(arguments.data, pairs), flush=True)


if __name__ == "__main__":
    main()
