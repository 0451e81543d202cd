"""Scores damaged copies of an AMR file with xtrain and with the `smatch` package, on one CPU."""

import argparse
import gzip
import json
import os
import random
import resource
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import penman
import smatch

# A variable and its branches, as `penman` lays them out. The first branch holds the concept.
type Node = tuple[str, list[tuple[str, Any]]]

PROGRAM = Path(__file__).resolve().parent.parent / "build/bin/xtrain"
DAMAGE_RATES = {"light": 0.1, "heavy": 0.4}


def walk(node: Node) -> Iterator[Node]:
    yield node
    for _, target in node[1]:
        if isinstance(target, tuple):
            yield from walk(target)


class Damager:
    """Makes a parser's mistakes: wrong concepts and roles, and edges lost or misplaced."""

    def __init__(self, graphs: list[Node], rate: float) -> None:
        branches = [branch for graph in graphs for node in walk(graph) for branch in node[1]]
        self.concepts = [target for role, target in branches if role == "/"]
        self.roles = [role for role, target in branches if isinstance(target, tuple)]
        self.rate = rate
        self.random = random.Random(1)

    def happens(self, share: float = 1) -> bool:
        return self.random.random() < self.rate * share

    def damage(self, node: Node) -> Node:
        variable, ((_, concept), *edges) = node
        kept: list[tuple[str, Any]] = []
        for role, target in edges:
            if self.happens(1 / 4):
                continue
            if isinstance(target, tuple):
                target = self.damage(target)
                if self.happens():
                    role = self.random.choice(self.roles)
                if len(target[1]) > 1 and self.happens(1 / 2):
                    kept.append(target[1].pop())
            kept.append((role, target))
        self.random.shuffle(kept)
        if self.happens():
            concept = self.random.choice(self.concepts)
        return variable, [("/", concept), *kept]


def outputs_for(graphs: list[Node]) -> dict[str, list[Node]]:
    outputs = {
        name: list(map(Damager(graphs, rate).damage, graphs)) for name, rate in DAMAGE_RATES.items()
    }
    return outputs | {"mismatched": graphs[1:] + graphs[:1]}


def read_graphs(file: Path) -> list[Node]:
    data = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
    return [tree.node for tree in penman.iterparse(data.decode())]


def write_graphs(graphs: list[Node], file: Path) -> Path:
    file.write_text("".join(penman.format(penman.Tree(graph)) + "\n\n" for graph in graphs))
    return file


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_xtrain(program: Path, output: Path, reference: Path) -> tuple[float, float]:
    """The F1 and the CPU seconds, those of starting the program included."""
    started = children_seconds()
    printed = subprocess.check_output(
        [program, "evaluate", "--metric", "smatch", "--hyp", output, "--ref", reference, "--json"]
    )
    return json.loads(printed)["smatch"], children_seconds() - started


def time_package(output: Path, reference: Path) -> tuple[float, float]:
    """The F1, which changes from run to run, and the CPU seconds."""
    started = time.process_time()
    with output.open() as found, reference.open() as wanted:
        [(_, _, f1)] = smatch.score_amr_pairs(found, wanted)
    return f1, time.process_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference", type=Path, help="PENMAN graphs, perhaps gzipped")
    parser.add_argument("--program", type=Path, default=PROGRAM)
    options = parser.parse_args()

    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    graphs = read_graphs(options.reference)
    print(f"| {len(graphs)} graphs | xtrain F1 | CPU s | smatch F1 | CPU s |")
    print("|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        reference = write_graphs(graphs, Path(folder, "reference"))
        for name, damaged in outputs_for(graphs).items():
            output = write_graphs(damaged, Path(folder, name))
            results = (
                time_xtrain(options.program, output, reference),
                time_package(output, reference),
            )
            cells = " | ".join(f"{100 * f1:.2f} | {seconds:.2f}" for f1, seconds in results)
            print(f"| {name} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
