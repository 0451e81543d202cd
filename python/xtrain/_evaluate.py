"""Scores outputs against references."""

import json
import os
import re
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ._arguments import StrPath, one_or_several, repeated
from ._child import output_of
from ._errors import Error
from ._inputs import encoded
from ._results import Document, Graph, Result
from ._scores import Scores, number_from

Texts = StrPath | Iterable[str | Result]
"""A file, or its items."""

_SKIPPED = "@@NO_DECODING_ATTEMPTED@@"
_LINE_BREAK = re.compile(r"\r\n?|\n")
# The metrics for which an item is a block of lines.
_OF_ANNOTATION = re.compile(
    r"\s*(tokens|sentences|words|[ux]pos|u?feats|alltags|lemmas|(c|m|e|eu)?las|uas|blex"
    r"|span_f1\w*|brackets\w*|smatch\w*|!(Treebank|SpanF1|Bracket|Smatch)Evaluator)\b"
)


def evaluate(
    hypotheses: Texts,
    references: Texts | Iterable[Texts],
    metrics: str | Iterable[str] | None = None,
    *,
    sources: Texts | None = None,
    report: StrPath | None = None,
    overwrite: bool = False,
    plugins: StrPath | Iterable[StrPath] = (),
) -> dict[str, float]:
    """Gives each metric's score, as `xtrain evaluate` does.

    Each side is a path, or a list of strings or results. Several references are a list of such
    lists, or of Path objects. A metric is a name or a component; text has sacrebleu by default.
    For trees, tags and entities, `report` names an HTML page to write on the errors.
    """
    outputs = _listed(hypotheses)
    is_annotation = isinstance(outputs, list) and any(
        isinstance(output, Document | Graph) for output in outputs
    )
    if is_annotation and metrics is None:
        raise TypeError("annotation has no default metric; name one, such as 'las' or 'smatch'")
    names = one_or_several("sacrebleu" if metrics is None else metrics)
    in_blocks = any(map(_OF_ANNOTATION.match, names)) or is_annotation

    with TemporaryDirectory(prefix="xtrain-") as folder:

        def file_of(texts: Texts, name: str) -> str:
            return str(_as_file(texts, Path(folder, name), in_blocks))

        arguments = [f"--hyp={file_of(outputs, 'hypotheses')}"]
        several = _reference_sets(references)
        for i, texts in enumerate(several):
            name = f"references[{i}]" if len(several) > 1 else "references"
            arguments.append(f"--ref={file_of(texts, name)}")
        if sources is not None:
            arguments.append(f"--src={file_of(sources, 'sources')}")
        if report is not None:
            arguments.append(f"--report={Path(report).absolute()}")
        if overwrite:
            arguments.append("--overwrite")
        arguments += repeated("metric", names) + repeated("plugin", plugins)
        try:
            output = output_of(["evaluate", "--json", *arguments])
        except Error as error:
            error.args = (str(error).replace(folder + os.sep, ""),)
            raise
    return Scores({name: number_from(value) for name, value in json.loads(output[-1]).items()})


def _listed(texts: Texts | Iterable[Texts]) -> Path | list[Any]:
    return Path(texts).absolute() if isinstance(texts, str | os.PathLike) else list(texts)


def _reference_sets(references: Texts | Iterable[Texts]) -> list[Texts]:
    items = _listed(references)
    if isinstance(items, Path) or all(isinstance(item, str | Result) for item in items):
        return [items]
    return items


def _as_file(texts: Texts, scratch: Path, in_blocks: bool) -> Path:
    items = _listed(texts)
    if isinstance(items, Path):
        return items
    with scratch.open("wb") as file:
        for number, item in enumerate(items, 1):
            place = f"{scratch.name}:{number}"
            if not isinstance(item, str | Result):
                raise TypeError(f"{place}: expected a string or a result, got {item!r:.80}")
            file.write(encoded(_as_block(item) if in_blocks else _as_line(item), place))
    return scratch


def _as_block(item: str | Result) -> str:
    text = (item if isinstance(item, str) else item.output).strip("\r\n")
    return text + "\n\n" if text else ""


def _as_line(item: str | Result) -> str:
    if isinstance(item, Result):
        item = _SKIPPED if item.status == "skipped" else item.output
    return _LINE_BREAK.sub(" ", item.rstrip("\r\n")) + "\n"
