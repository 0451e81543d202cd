"""What `predict` gives. Each result keeps its line of JSON, and parses it when first asked."""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, cast

from ._sentences import Entity, Sentence, sentence_from

if TYPE_CHECKING:
    from spacy.tokens import Doc
    from spacy.vocab import Vocab

Status = Literal["ok", "cropped", "skipped"]


class Token(NamedTuple):
    """A token of an output, and its log-probability."""

    text: str
    score: float


@dataclass(frozen=True, slots=True)
class Alignment:
    """Each link is the index of a source word, and that of the word which translates it."""

    source_words: tuple[str, ...]
    words: tuple[str, ...]
    links: tuple[tuple[int, int], ...]


@dataclass(frozen=True, slots=True)
class Candidate:
    """An entry of an n-best list. `reached_limit` says that the search cut it off."""

    text: str
    score: float | None
    reached_limit: bool
    tokens: tuple[Token, ...] | None = None
    alignment: Alignment | None = None


def _candidate_from(fields: dict[str, Any]) -> Candidate:
    own = dict(fields)
    if "tokens" in own:
        own["tokens"] = tuple(Token(**token) for token in own["tokens"])
    if found := own.get("alignment"):
        links = tuple((source, target) for source, target in found["links"])
        own["alignment"] = Alignment(tuple(found["source_words"]), tuple(found["words"]), links)
    return Candidate(**own)


@dataclass(frozen=True, slots=True)
class Segment:
    """A sentence of a translated document: its place in the source, and its translation."""

    start: int
    end: int
    text: str
    score: float | None


class Node(NamedTuple):
    variable: str
    concept: str


class Edge(NamedTuple):
    source: str
    role: str
    target: str


class Attribute(NamedTuple):
    source: str
    role: str
    value: str


class Result:
    """The model's answer for one input: a Translation, a Document or a Graph."""

    # The model's file decides the kind, and a type checker cannot read that. So the members of all
    # three are declared here, and callers need no casts.
    if TYPE_CHECKING:

        @property
        def candidates(self) -> list[Candidate]: ...
        @property
        def nbest(self) -> list[Candidate]: ...
        @property
        def segments(self) -> list[Segment]: ...
        @property
        def tokens(self) -> tuple[Token, ...] | None: ...
        @property
        def alignment(self) -> Alignment | None: ...
        @property
        def conllu(self) -> str: ...
        @property
        def sentences(self) -> list[Sentence]: ...
        @property
        def entities(self) -> list[Entity]: ...
        @property
        def least_certain(self) -> list[Sentence]: ...
        @property
        def penman(self) -> str: ...
        @property
        def top(self) -> str | None: ...
        @property
        def nodes(self) -> list[Node]: ...
        @property
        def edges(self) -> list[Edge]: ...
        @property
        def attributes(self) -> list[Attribute]: ...
        def to_spacy(self, vocab: Vocab | None = None) -> Doc: ...

    def __init__(self, line: bytes) -> None:
        self._line = line

    @cached_property
    def _fields(self) -> dict[str, Any]:
        return cast("dict[str, Any]", json.loads(self._line))

    @property
    def source(self) -> str:
        """The input. For a list of words, they are joined by spaces."""
        return cast("str", self._fields["source"])

    @property
    def output(self) -> str:
        """The best output, in the model's own format. Empty if the input was skipped."""
        return self._fields["text"] or ""

    @property
    def text(self) -> str:
        """The output; but of a Document, the text that it annotates."""
        return self.output

    @property
    def score(self) -> float | None:
        """The log-probability, if the model gives one."""
        return self._fields.get("score")

    @property
    def status(self) -> Status:
        """`cropped` if the model saw only the input's start, `skipped` if it saw none."""
        return cast("Status", self._fields["status"])

    def __eq__(self, other: object) -> bool:
        # The index is only its place in a request.
        return isinstance(other, Result) and (
            self._fields | {"index": 0} == other._fields | {"index": 0}
        )

    def __hash__(self) -> int:
        return hash((self.source, self.output))

    def __reduce__(self) -> tuple[type[Result], tuple[bytes]]:
        return type(self), (self._line,)

    def _repr(self, text: str, **details: object) -> str:
        shown = text if len(text) <= 200 else text[:200] + "…"
        details["status"] = None if self.status == "ok" else self.status
        known = (f", {name}={value!r}" for name, value in details.items() if value is not None)
        return f"{type(self).__name__}({shown!r}{''.join(known)})"


class Translation(Result):
    """Text from a translator, or from any other model that writes lines."""

    @cached_property
    def candidates(self) -> list[Candidate]:
        """Best first. There are several if the search has `one_best: false`."""
        return list(map(_candidate_from, self._fields["candidates"]))

    @property
    def tokens(self) -> tuple[Token, ...] | None:
        """Of the best candidate. None without `token_scores=True`."""
        return self.candidates[0].tokens if self.candidates else None

    @property
    def alignment(self) -> Alignment | None:
        """Of the best candidate. None without `alignments=True`."""
        return self.candidates[0].alignment if self.candidates else None

    @property
    def nbest(self) -> list[Candidate]:
        """Another name for `candidates`."""
        return self.candidates

    @cached_property
    def segments(self) -> list[Segment]:
        """Empty without `document=True`."""
        return [Segment(**fields) for fields in self._fields.get("segments", ())]

    def __repr__(self) -> str:
        return self._repr(self.text, score=self.score)


class Document(Result):
    """Sentences from a tagger, a parser or a segmenter."""

    @property
    def text(self) -> str:
        """The string that was given, which all offsets index."""
        return self.source

    @property
    def conllu(self) -> str:
        """Columns that CoNLL-U lacks stand in MISC."""
        return self._fields.get("conllu") or ""

    @cached_property
    def sentences(self) -> list[Sentence]:
        return list(map(sentence_from, self._fields.get("sentences", ())))

    @cached_property
    def entities(self) -> list[Entity]:
        return [entity for sentence in self.sentences for entity in sentence.entities]

    @property
    def least_certain(self) -> list[Sentence]:
        """The sentences, least certain first. Empty without `confidence=True`."""
        return [self.sentences[index] for index in self._fields.get("least_certain", ())]

    def to_spacy(self, vocab: Vocab | None = None) -> Doc:
        """A spaCy Doc with the same text. Give `nlp.vocab` to use it with a pipeline."""
        from ._spacy import as_doc

        return as_doc(self.text, self.sentences, vocab)

    def __repr__(self) -> str:
        return self._repr(self.text, sentences=len(self.sentences))


class Graph(Result):
    """A graph from an AMR parser. Inverse roles, such as `ARG0-of`, are turned round."""

    @property
    def penman(self) -> str:
        """Without the comments that `text` has."""
        lines = self.output.split("\n")
        return "\n".join(line for line in lines if line and not line.startswith("#"))

    @property
    def top(self) -> str | None:
        """The variable of the root. None if the input was skipped."""
        return self._graph.get("top")

    @cached_property
    def nodes(self) -> list[Node]:
        return [Node(**fields) for fields in self._graph.get("nodes", ())]

    @cached_property
    def edges(self) -> list[Edge]:
        return [Edge(**fields) for fields in self._graph.get("edges", ())]

    @cached_property
    def attributes(self) -> list[Attribute]:
        return [Attribute(**fields) for fields in self._graph.get("attributes", ())]

    @property
    def _graph(self) -> dict[str, Any]:
        return self._fields.get("graph") or {}

    def __repr__(self) -> str:
        return self._repr(" ".join(self.penman.split()), score=self.score)
