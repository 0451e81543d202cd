"""Trains what `xtrain new` writes, with no edits, on public corpora of small languages.

DATA holds the folders inflection (SIGMORPHON 2022, development languages), g2p (SIGMORPHON 2020)
and mafand (MAFAND-MT), with the files' published names. They may be gzipped.
"""

import argparse
import json
import re
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from report import table
from runner import PROGRAMS

SPLITS = ("train", "dev", "test")


@dataclass(frozen=True)
class Suite:
    task: str
    minutes: float
    languages: dict[str, list[list[str]]]  # The files of each split.


def inflection(size: str, minutes: float) -> Suite:
    endings = (f"_{size}.train", ".dev", ".gold")
    return Suite(
        "inflection",
        minutes,
        {
            code: [[f"inflection/{code}{ending}"] for ending in endings]
            for code in ("ang", "hun", "pol", "tur")
        },
    )


SUITES = {
    "inflection-700": inflection("small", 5),
    "inflection-7000": inflection("large", 10),
    "g2p": Suite(
        "g2p",
        10,
        {
            code: [[f"g2p/{code}_{split}.tsv"] for split in SPLITS]
            for code in ("dut", "fre", "ice", "kor")
        },
    ),
    "mafand": Suite(
        "translation",
        30,
        {
            "bam": [[f"mafand/fr-bam/{split}.tsv"] for split in SPLITS],
            "wol": [[f"mafand/fr-wol/{split}.json"] for split in SPLITS],
            "lug": [
                [f"mafand/en-lug/{split}.{side}" for side in ("en", "lug")] for split in SPLITS
            ],
        },
    ),
}


def train(task: str, splits: list[list[Path]], minutes: float, file: Path) -> list[float]:
    """The test score, the minutes that the run took, and the outputs that were cut off."""
    program = str(PROGRAMS / "xtrain")
    command = [program, "new", task, "--minutes", str(minutes), "-o", str(file)]
    for split, files in zip(SPLITS, splits, strict=True):
        command += [f"--{split}", *map(str, files)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    start = time.monotonic()
    log = subprocess.run(
        [program, str(file), "--overwrite"], check=True, capture_output=True, text=True
    ).stderr
    taken = (time.monotonic() - start) / 60
    results = file.parent / "models" / f"{file.stem}.mod.data" / "results.json"
    score = json.loads(results.read_text())["scores"][0]["value"]
    cut_off = re.search(r"test.src: (\d+) of .* reached the length limit", log)
    shown = {"translation": score, "inflection": 100 * score, "g2p": 100 * (1 - score)}[task]
    return [shown, taken, int(cut_off[1]) if cut_off else 0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("out", type=Path, metavar="OUT", help="for the experiments and models")
    parser.add_argument("--suite", choices=SUITES, action="append", help="by default, all")
    parser.add_argument("--minutes", type=float, help="for each run; by default 5, 10, 10 and 30")
    options = parser.parse_args()
    for name in options.suite or SUITES:
        suite = SUITES[name]
        minutes = options.minutes or suite.minutes
        rows = {
            code: train(
                suite.task,
                [[options.data / file for file in files] for files in splits],
                minutes,
                options.out / f"{name}-{code}.yaml",
            )
            for code, splits in suite.languages.items()
        }
        rows["mean"] = [statistics.mean(column) for column in zip(*rows.values(), strict=True)]
        cells = [[code, *(f"{figure:.2f}" for figure in row)] for code, row in rows.items()]
        header = [name, "Score", f"Minutes of {minutes:g}", "Cut off"]
        print(*table([header, *cells]), sep="\n", flush=True)


if __name__ == "__main__":
    main()
