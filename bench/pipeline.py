"""Times raw text to CoNLL-U on one core, in xtrain, spaCy and UDPipe 1.

The text is that of a gold file, in its paragraphs. Speeds are its words a second, as the median
over rounds. The peers are timed inside their processes, once their models are loaded and warm. For
xtrain the whole command is timed, less the same command on one short line.

spaCy runs en_core_web_sm without its entity tagger. Its labels are not UD's, so it has no score.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from dataclasses import asdict, dataclass
from pathlib import Path

import machine
from child import Command, run_child
from command_line import at_least, output_file, progress, run
from report import table
from runner import BENCH, PROGRAMS

PEERS = [sys.executable, str(BENCH / "pipeline_peers.py")]


@dataclass(frozen=True)
class Report:
    cpu: str
    versions: dict[str, str]
    words: int
    words_per_s: dict[str, list[float]]
    las: dict[str, str]

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=2) + "\n"

    def to_text(self) -> str:
        spacy = statistics.median(self.words_per_s["spacy"])
        rows = [
            [
                name,
                f"{statistics.median(speeds):,.0f}",
                f"{min(speeds):,.0f}-{max(speeds):,.0f}",
                f"{statistics.median(speeds) / spacy:.2f}x",
                self.las.get(name, "-"),
            ]
            for name, speeds in self.words_per_s.items()
        ]
        header = ["Annotator", "Words/s", "Range", "Against spaCy", "LAS"]
        versions = ", ".join(f"{name} {version}" for name, version in self.versions.items())
        return "\n".join(
            [*table([header, *rows]), "", f"Words: {self.words:,}; CPU: {self.cpu}", versions]
        )


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench pipeline", description=__doc__)
    add = parser.add_argument
    add("model", type=Path, help="an xtrain pipeline with a segmenter")
    add("gold", type=Path, help="an English test set in CoNLL-U")
    udpipe = parser.add_mutually_exclusive_group()
    udpipe.add_argument("--udpipe", type=Path, metavar="FILE", help="a model of UDPipe 1")
    udpipe.add_argument(
        "--udpipe-train",
        type=Path,
        metavar="CONLLU",
        help="train one of the default size for a single pass, which is enough to time it",
    )
    add("--rounds", type=at_least(1), default=5, help="(default: 5)")
    add("--json", type=output_file, metavar="FILE", help="also write every figure here")
    return parser.parse_args()


def raw_text(gold: list[str]) -> str:
    paragraphs: list[list[str]] = [[]]
    for line in gold:
        if line.startswith(("# newpar", "# newdoc")):
            paragraphs.append([])
        elif line.startswith("# text = "):
            paragraphs[-1].append(line.removeprefix("# text = "))
    return "".join(" ".join(sentences) + "\n\n" for sentences in paragraphs if sentences)


def las_of(gold: Path, output: Path) -> str:
    scores = subprocess.check_output(["udeval", "-v", gold, output], text=True)
    row = next(line for line in scores.splitlines() if line.startswith("LAS"))
    return row.split("|")[3].strip()


def xtrain_seconds(model: Path, precision: str, text: Path, output: Path) -> float:
    def whole_command(source: Path) -> float:
        output.unlink(missing_ok=True)
        command: Command = [PROGRAMS / "xtrain", "predict", model, f"--precision={precision}"]
        started = time.perf_counter()
        run_child("xtrain", [*command, "-i", source, "-o", output], 1, output.with_suffix(".out"))
        return time.perf_counter() - started

    short = text.with_name("short.txt")
    short.write_text("It starts.\n")
    start_up = whole_command(short)
    return whole_command(text) - start_up


def peer_seconds(name: str, model: str, text: Path, output: Path) -> float:
    log = output.with_suffix(".out")
    run_child(name, [*PEERS, name, model, text, output], 1, log)
    return float(log.read_text().splitlines()[-1])


def benchmark(args: argparse.Namespace, scratch: Path) -> Report:
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    gold = args.gold.read_text().splitlines()
    words = sum(line.partition("\t")[0].isdigit() for line in gold)
    text = scratch / "text.txt"
    text.write_text(raw_text(gold))
    peers = {"spacy": "en_core_web_sm"}
    if args.udpipe or args.udpipe_train:
        peers["udpipe"] = str(args.udpipe or scratch / "trained.udpipe")
    if args.udpipe_train:
        progress("training UDPipe")
        command: Command = [*PEERS, "train-udpipe", peers["udpipe"], args.udpipe_train]
        run_child("UDPipe's training", command, 1, scratch / "training.out")
    own = {"xtrain": "float32", "xtrain-int8": "int8"}
    outputs = {name: scratch / f"{name}.conllu" for name in own | peers}
    speeds: dict[str, list[float]] = {name: [] for name in outputs}
    for number in range(1, args.rounds + 1):
        for name, output in outputs.items():
            if name in own:
                seconds = xtrain_seconds(args.model, own[name], text, output)
            else:
                seconds = peer_seconds(name, peers[name], text, output)
            speeds[name].append(words / seconds)
            progress(f"round {number}/{args.rounds}: {name} {words / seconds:,.0f} words/s")
    scored = [*own, "udpipe"] if args.udpipe else list(own)
    las = {name: las_of(args.gold, outputs[name]) for name in scored}
    versions = machine.versions("spaCy") | machine.versions("ufal.udpipe")
    del versions["PyTorch"]
    return Report(machine.cpu_model(), versions, words, speeds, las)


if __name__ == "__main__":
    sys.exit(run(benchmark, parse_arguments()))
