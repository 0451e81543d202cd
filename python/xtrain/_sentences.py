"""The parts of an annotated document. Offsets index the string that was given to `predict`."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any


class Word:
    """A syntactic word. A column that is `_`, or that the model's format lacks, is None."""

    __slots__ = ("_fields",)

    def __init__(self, fields: dict[str, Any]) -> None:
        self._fields = fields

    @property
    def id(self) -> int:
        """Its number in the sentence, from 1."""
        return int(self._fields["id"])

    @property
    def form(self) -> str:
        return self._fields.get("form") or ""

    @property
    def lemma(self) -> str | None:
        return self._fields.get("lemma")

    @property
    def upos(self) -> str | None:
        return self._fields.get("upos")

    @property
    def xpos(self) -> str | None:
        return self._fields.get("xpos")

    @property
    def feats(self) -> str | None:
        """As in CoNLL-U: `Case=Nom|Number=Sing`."""
        return self._fields.get("feats")

    @property
    def features(self) -> dict[str, str]:
        """`feats` by name."""
        pairs = (feature.partition("=") for feature in (self.feats or "").split("|") if feature)
        return {name: value for name, _, value in pairs}

    @property
    def head(self) -> int | None:
        """The `id` of its head, or 0 for the root."""
        return self._fields.get("head")

    @property
    def deprel(self) -> str | None:
        return self._fields.get("deprel")

    @property
    def deps(self) -> str | None:
        """Its arcs in the enhanced graph, as in CoNLL-U: `2:nsubj|4:nsubj`."""
        return self._fields.get("deps")

    @property
    def confidence(self) -> float | None:
        """The chance that its arc, or else its label, is right. None without `confidence=True`."""
        return self._fields.get("confidence")

    @property
    def misc(self) -> str | None:
        return self._fields.get("misc")

    @property
    def start(self) -> int | None:
        """None only if the input was an annotated file's content, not text."""
        return self._fields.get("start")

    @property
    def end(self) -> int | None:
        return self._fields.get("end")

    def __getitem__(self, column: str) -> Any:  # noqa: ANN401 (the column decides)
        """Any column of the model's reader, or an attribute of MISC that the model predicts."""
        if column not in self._fields:
            raise KeyError(f"no column {column!r}; there are {', '.join(self._fields)}")
        return self._fields[column]

    def __contains__(self, column: str) -> bool:
        return column in self._fields

    def to_dict(self) -> dict[str, Any]:
        """All its columns and offsets, as for a row of a table."""
        return dict(self._fields)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Word) and self._fields == other._fields

    def __hash__(self) -> int:
        return hash((self.id, self.form, self.start))

    def __repr__(self) -> str:
        known = (f"{name}={value!r}" for name, value in self._fields.items() if value is not None)
        return f"Word({', '.join(known)})"


@dataclass(frozen=True, slots=True)
class Entity:
    """A span of words, from a column of labels such as `B-PER`, or a phrase of a tree."""

    type: str
    text: str
    start: int | None
    end: int | None
    column: str = field(repr=False)
    words: tuple[Word, ...] = field(repr=False)


@dataclass(frozen=True, slots=True)
class Sentence:
    """`confidence` is the mean of its words'. A constituency parser gives `tree` and `phrases`."""

    text: str
    start: int | None
    end: int | None
    words: list[Word] = field(repr=False, hash=False)
    entities: list[Entity] = field(repr=False, hash=False)
    confidence: float | None = field(default=None, repr=False)
    tree: str | None = field(default=None, repr=False)
    phrases: list[Entity] = field(default_factory=list, repr=False, hash=False)


def sentence_from(fields: dict[str, Any]) -> Sentence:
    words = list(map(Word, fields["words"]))
    return Sentence(
        fields["text"],
        fields["start"],
        fields["end"],
        words,
        entities=[_entity_from(entity, words) for entity in fields["entities"]],
        confidence=fields.get("confidence"),
        tree=fields.get("tree"),
        phrases=[_entity_from(phrase, words) for phrase in fields.get("phrases", ())],
    )


def _entity_from(fields: dict[str, Any], words: list[Word]) -> Entity:
    own = tuple(words[fields["first_word"] - 1 : fields["last_word"]])
    return Entity(
        fields["type"], fields["text"], fields["start"], fields["end"], fields["column"], own
    )
