"""Trains what `xtrain new` writes, with no edits, on public treebanks and corpora of entities.

DATA holds ud/TREEBANK (Universal Dependencies), icon and masakhaner/LANGUAGE, with the files'
published names. They may be gzipped. A treebank is scored from raw text by the official scorer.
"""

import argparse
import random
import re
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from runner import PROGRAMS
from treebanks import read_treebank

SPLITS = ("train", "dev", "test")
UD_METRICS = ("Words", "Sentences", "UPOS", "UFeats", "Lemmas", "LAS", "ELAS")
WORD_ROW = re.compile(r"^\d+\t.*", re.MULTILINE)


@dataclass(frozen=True)
class Corpus:
    task: str
    pattern: str  # Of each split's file.
    minutes: float = 30
    share_of_arcs: float = 1


def treebank(name: str, minutes: float = 30, share_of_arcs: float = 1) -> Corpus:
    return Corpus("ud", f"ud/{name}/{name}-ud-{{}}*.conllu*", minutes, share_of_arcs)


CORPORA = {
    "tr": treebank("tr_imst"),
    "hbo": treebank("hbo_ptnk"),
    "vi": treebank("vi_vtb"),
    "zh": treebank("zh_gsd"),
    "en": treebank("en_ewt", minutes=60),
    "cs": treebank("cs_cltt"),
    "af": treebank("af_afribooms"),
    "af-half": treebank("af_afribooms", share_of_arcs=0.5),
    "icon": Corpus("constituency", "icon/{}.txt*"),
    **{code: Corpus("ner", f"masakhaner/{code}/{{}}.txt*") for code in ("swa", "wol", "yor")},
}


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def with_fewer_arcs(conllu: str, share: float) -> str:
    chance = random.Random(1)

    def thinned(row: re.Match[str]) -> str:
        fields = row[0].split("\t")
        if chance.random() >= share:
            fields[6:9] = "___"
        return "\t".join(fields)

    return WORD_ROW.sub(thinned, conllu)


def raw_text(conllu: str) -> str:
    """The sentences as running text, with a blank line where a paragraph or document begins."""
    text = ""
    for sentence in conllu.strip().split("\n\n"):
        if text and re.search("^# new(par|doc)", sentence, re.MULTILINE):
            text = text.rstrip() + "\n\n"
        text += re.findall("^# text *= *(.*)", sentence, re.MULTILINE)[0]
        text += "" if "SpaceAfter=No" in sentence.rpartition("\t")[2] else " "
    return text.rstrip() + "\n"


def share_right_near_nine_tenths(gold: str, predicted: str) -> float:
    outcomes: list[bool] = [
        own.split("\t")[6:8] == wanted.split("\t")[6:8]
        for wanted, own in zip(WORD_ROW.findall(gold), WORD_ROW.findall(predicted), strict=True)
        if 0.85 <= float(re.findall(r"Confidence=([\d.]+)", own)[0]) <= 0.95
    ]
    return 100 * sum(outcomes) / len(outcomes)


def score_treebank(predict: list[str | Path], test: Path, language: str) -> str:
    text, output = test.with_suffix(".txt"), test.with_suffix(".conllu")
    text.write_text(raw_text(test.read_text()))
    output.write_text(output_of(*predict, "-i", text))
    has_trees = re.search(r"^(\S+\t){6}\d", output.read_text(), re.MULTILINE)
    level = "2" if has_trees else "1"
    validation = ["udvalidate", "--quiet", "--lang", language, "--level", level, str(output)]
    is_valid = subprocess.run(validation, check=False).returncode == 0
    findings = [f"{'valid' if is_valid else 'INVALID'} at level {level}"]
    if not has_trees:
        # The scorer takes only trees, so the words of a mere segmenter are given flat ones.
        flat = re.sub(r"(?m)^(1(\t[^\t]*){5})\t_\t_", r"\1\t0\troot", output.read_text())
        output.write_text(re.sub(r"(?m)^(\d+(\t[^\t]*){5})\t_\t_", r"\1\t1\tdep", flat))
    else:
        rated = output_of(*predict, "--confidence", "-i", test)
        right = share_right_near_nine_tenths(test.read_text(), rated)
        findings.append(f"right at confidence 0.9: {right:.1f}%")
    rows = (line.split("|") for line in output_of("udeval", "-v", test, output).splitlines())
    scores = [f"{row[0].strip()} {row[3].strip()}" for row in rows if row[0].strip() in UD_METRICS]
    return ", ".join(scores + findings)


def measure(name: str, options: argparse.Namespace) -> str:
    corpus = CORPORA[name]
    experiment = options.out / f"{name}.yaml"
    threads = ["--threads", str(options.threads)]
    new = [options.program, "new", corpus.task, "-o", experiment, "--overwrite", *threads]
    for split in SPLITS:
        file = next(options.data.glob(corpus.pattern.format(split)))
        text = read_treebank(file.name.removesuffix(".gz"), file.parent, options.out)
        if split == "train" and corpus.share_of_arcs < 1:
            text = with_fewer_arcs(text, corpus.share_of_arcs)
        experiment.with_suffix(f".{split}").write_text(text)
        new += [f"--{split}", experiment.with_suffix(f".{split}")]
    output_of(*new, "--minutes", str(options.minutes or corpus.minutes))
    start = time.monotonic()
    printed = output_of(options.program, experiment, "--overwrite", *threads)
    minutes = (time.monotonic() - start) / 60
    scores = re.findall(r"\| (.*?%)", printed)[0]
    if corpus.task == "ud":
        predict = [options.program, "predict", options.out / "models" / f"{name}.mod", *threads]
        scores = score_treebank(predict, experiment.with_suffix(".test"), name.split("-")[0])
    return f"{name}, in {minutes:.1f} minutes: {scores}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("out", type=Path, metavar="OUT", help="for the experiments and models")
    parser.add_argument("--corpus", choices=CORPORA, action="append", help="by default, all")
    parser.add_argument("--minutes", type=float, help="for each run; by default 30, but 60 for en")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--program", type=Path, default=PROGRAMS / "xtrain")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    for name in options.corpus or CORPORA:
        print(measure(name, options), flush=True)


if __name__ == "__main__":
    main()
