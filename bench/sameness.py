"""What the comparisons of outputs share: the text, the counts and their table."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from child import BenchError
from command_line import progress
from report import table
from treebanks import read_treebank

DIFFERENCES_SHOWN = 3
NEARLY_ALL = 0.98  # A near tie between two tokens may go either way.


@dataclass(frozen=True)
class Share:
    same: int
    lines: int
    needed: float

    def passes(self) -> bool:
        return self.same >= self.needed * self.lines

    def __str__(self) -> str:
        return f"{self.same:,}/{self.lines:,}"


@dataclass(frozen=True)
class Error:
    value: float
    allowed: float

    def passes(self) -> bool:
        return self.value <= self.allowed

    def __str__(self) -> str:
        return f"{self.value:.1e}"


type Findings = dict[str, Share | Error]


@dataclass(frozen=True)
class Report:
    cpu: str
    versions: dict[str, str]
    models: dict[str, Findings]

    def passes(self) -> bool:
        return all(own.passes() for row in self.models.values() for own in row.values())

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=2) + "\n"

    def to_text(self) -> str:
        columns = list({name: None for row in self.models.values() for name in row})
        rows = [["Model", *columns, "Agrees"]]
        for model, row in self.models.items():
            verdict = "yes" if all(own.passes() for own in row.values()) else "NO"
            rows.append([model, *(str(row.get(name, "-")) for name in columns), verdict])
        versions = ", ".join(f"{name} {value}" for name, value in self.versions.items())
        return "\n".join([*table(rows), "", f"CPU: {self.cpu}", f"Versions: {versions}"])


def share_same[T](
    lines: list[str], own: Sequence[T], expected: Sequence[T], needed: float = NEARLY_ALL
) -> Share:
    """Also shows the first differences."""
    differing = [row for row in zip(lines, own, expected, strict=True) if row[1] != row[2]]
    for line, found, wanted in differing[:DIFFERENCES_SHOWN]:
        progress(f"  {line!r:.300}\n    xtrain: {found!r:.900}\n    peer:   {wanted!r:.900}")
    return Share(len(lines) - len(differing), len(lines), needed)


def distinct(outputs: list[str]) -> Share:
    """Agreement says little of a model that writes the same whatever it reads."""
    return Share(len(set(outputs)), len(outputs), 0.1)


def without_stray_bytes(outputs: list[str]) -> list[str]:
    """For a byte that is no character, xtrain writes U+FFFD, and ByT5's tokenizer nothing."""
    return [output.replace("\ufffd", "").strip() for output in outputs]


def spread(lines: list[str], count: int) -> list[str]:
    """Takes lines from all over, since the treebank has one genre after another."""
    return lines[:: max(1, len(lines) // count)][:count]


def english_documents(data: Path | None, scratch: Path) -> list[list[str]]:
    """The sentences of each document in UD English EWT's dev set."""
    parts = read_treebank("en_ewt-ud-dev.conllu", data, scratch).split("# newdoc")
    documents = [re.findall(r"^# text = (.+)$", part, re.MULTILINE) for part in parts]
    if not any(documents):
        raise BenchError("the treebank has no '# text =' lines")
    return [document for document in documents if document]
