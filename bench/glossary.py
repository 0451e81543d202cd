"""Translates Multi30k's test set with a glossary that its references bear out, and without.

A German word's term is the English word that goes with it most in the training set, by Dice's
coefficient. It is kept if the test references have it wherever the German word occurs.
"""

import argparse
import gzip
import json
import re
import subprocess
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

from report import table
from runner import PROGRAMS

SHORTEST_TERM = 4  # Letters.


def words_in(line: str) -> set[str]:
    return set(re.findall(r"\w+", line))


def read_pairs(stem: Path) -> list[tuple[str, str]]:
    sides = (gzip.decompress(Path(f"{stem}.{side}.gz").read_bytes()) for side in ("de", "en"))
    german, english = (text.decode().rstrip("\n").split("\n") for text in sides)
    return list(zip(german, english, strict=True))


def draw_glossary(train: list[tuple[str, str]], test: list[tuple[str, str]]) -> dict[str, str]:
    # A glossary's terms match in any case, so the candidates must hold for every case.
    candidates: dict[str, set[str]] = {}
    for source, reference in test:
        for word in words_in(source.lower()):
            candidates[word] = candidates.get(word, words_in(reference)) & words_in(reference)
    counts: Counter[str] = Counter()
    english_counts: Counter[str] = Counter()
    together: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for source, target in train:
        english_counts.update(words_in(target))
        for word in words_in(source.lower()) & candidates.keys():
            counts[word] += 1
            together[word].update(words_in(target))
    glossary = {}
    for word, found in together.items():
        _, best = max((n / (counts[word] + english_counts[one]), one) for one, n in found.items())
        if best in candidates[word] and min(len(word), len(best)) >= SHORTEST_TERM:
            glossary[word] = best
    return glossary


def run(*arguments: object, text: str = "") -> str:
    command = [str(part) for part in (PROGRAMS / "xtrain", *arguments)]
    return subprocess.run(command, input=text, check=True, stdout=subprocess.PIPE, text=True).stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", metavar="MODEL", help="German to English")
    parser.add_argument("data", type=Path, metavar="DATA", help="Multi30k's gzipped files")
    options = parser.parse_args()
    stem = options.data / "test_2016_flickr"
    test = read_pairs(stem)
    glossary = draw_glossary(read_pairs(options.data / "train"), test)
    wanted = [{glossary[w] for w in words_in(one.lower()) if w in glossary} for one, _ in test]
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        terms = Path(folder) / "terms.tsv"
        terms.write_text("de\ten\n" + "".join(f"{de}\t{en}\n" for de, en in glossary.items()))
        for name, flags in (("Without", []), ("With", ["--glossary", terms])):
            start = time.monotonic()
            output = run("predict", options.model, "-i", f"{stem}.de.gz", *flags)
            seconds = time.monotonic() - start
            lines = output.splitlines()
            met = sum(len(own & words_in(line)) for own, line in zip(wanted, lines, strict=True))
            scoring = ("--metric", "sacrebleu", "--hyp", "-", "--ref", f"{stem}.en.gz", "--json")
            bleu = json.loads(run("evaluate", *scoring, text=output))["sacrebleu"]
            rows.append(
                [name, f"{met} of {sum(map(len, wanted))}", f"{bleu:.2f}", f"{seconds:.1f}"]
            )
    print(*table([[f"{len(glossary)} entries", "Terms", "sacreBLEU", "Seconds"], *rows]), sep="\n")


if __name__ == "__main__":
    main()
