"""Loads a model, and predicts with it."""

from __future__ import annotations

import weakref
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Literal

from ._arguments import StrPath, options, repeated, settings
from ._inputs import Glossary, Input, glossary_fields, requests_for
from ._results import Document, Graph, Result, Translation
from ._worker import Worker

_RESULT_TYPES: dict[str, type[Result]] = {"sentences": Document, "graph": Graph}


class Model:
    """A model in a process of its own, from `load`.

    Threads may share it, and take turns. A fork of Python, or a pickled copy, starts its own
    process when it first predicts.
    """

    def __init__(self, path: Path, arguments: Sequence[str], folder: str) -> None:
        self.path = path
        self._worker = Worker(arguments, folder)
        weakref.finalize(self, self._worker.close)

    def predict(
        self,
        inputs: Iterable[Input],
        *,
        src_tag: str | None = None,
        document: bool = False,
        glossary: Glossary | None = None,
        prefix: str | Iterable[str] | None = None,
        temperature: float | None = None,
        top_k: int | None = None,
        top_p: float | None = None,
        seed: int | None = None,
        no_repeat_ngram_size: int | None = None,
        token_scores: bool = False,
        alignments: bool = False,
        keep_given: bool = False,
        confidence: bool = False,
        token_ranges: bool = False,
        treebank: str | None = None,
    ) -> list[Result]:
        """Gives a Translation, a Document or a Graph for each input, in order.

        An input is a string, a list of words, or a FactoredText. `src_tag` goes before each, as a
        corpus's did. With `document`, each is translated sentence by sentence and keeps its layout.

        The other arguments control the output, as the flags of `xtrain predict` do.
        `glossary` maps terms to their translations, or names a table of them. `prefix` is one for
        all inputs, or one for each. The last four are for taggers and parsers.
        """
        fields = {
            "src_tag": src_tag,
            "document": bool(document),
            **glossary_fields(glossary),
            "temperature": temperature,
            "top_k": top_k,
            "top_p": top_p,
            "seed": seed,
            "no_repeat_ngram_size": no_repeat_ngram_size,
            "token_scores": bool(token_scores),
            "alignments": bool(alignments),
            "keep_given": bool(keep_given),
            "confidence": bool(confidence),
            "token_ranges": bool(token_ranges),
            "treebank": treebank,
        }
        answers: list[bytes] = []
        for request in requests_for(inputs, prefix, fields):
            answers += self._worker.ask(request, inputs_before=len(answers))
        result_type = _RESULT_TYPES.get(self._worker.description()["output"], Translation)
        return list(map(result_type, answers))

    def close(self) -> None:
        """Ends the process. Results stay valid."""
        self._worker.close()

    def __enter__(self) -> Model:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[type[Model], tuple[Path, Sequence[str], str]]:
        return Model, (self.path, self._worker.arguments, self._worker.folder)

    def __repr__(self) -> str:
        return f"<{'closed ' if self._worker.is_closed else ''}Model {str(self.path)!r}>"


def load(
    path: StrPath,
    *,
    task: str | int | None = None,
    src_lang: str | None = None,
    trg_lang: str | None = None,
    set: Mapping[str, object] | None = None,
    precision: Literal["float32", "int8"] | None = None,
    device: str | None = None,
    threads: int | None = None,
    plugins: StrPath | Iterable[StrPath] = (),
) -> Model:
    """Loads the `model_file` of a run, a pack, or a published model by its name or folder.

    The options are those of `xtrain predict`.
    """
    file = Path(path)
    is_name = len(file.parts) == 2 and file.parts[0][0].isalnum() and not file.parent.exists()
    if not is_name:
        file = file.absolute()
    arguments = [
        *options(task=task, precision=precision, device=device, threads=threads),
        *options(**{"src-lang": src_lang, "trg-lang": trg_lang}),
        *settings(set),
        *repeated("plugin", plugins),
        str(file),
    ]
    model = Model(file, arguments, folder=str(Path.cwd()))
    model._worker.description()  # So that a bad model is refused now.
    return model
