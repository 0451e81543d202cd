"""Converts a document to a spaCy Doc.

A Doc's text is made of its tokens. So white space other than single spaces becomes tokens, and
words that do not spell their multiword token, as `de` and `el` for `del`, become one.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby

import spacy
from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS
from spacy.tokens import Doc, Span
from spacy.util import filter_spans
from spacy.vocab import Vocab

from ._sentences import Sentence, Word


@dataclass
class _Token:
    text: str
    sentence: int
    word: Word | None = None  # Whose annotation it has; None for white space.
    space_after: bool = False


class _Tokens:
    """Divides a text into spaCy's tokens."""

    def __init__(self, text: str, sentences: Sequence[Sentence]) -> None:
        self.all: list[_Token] = []
        self.index_of: dict[tuple[int, int], int] = {}  # By sentence and word id.
        if any(sentence.start is None for sentence in sentences):
            self._add_forms(sentences)
        else:
            self._add_text(text, sentences)

    def head_of(self, index: int) -> int:
        token = self.all[index]
        if token.word is None:
            return index - 1 if index > 0 else 1
        return self.index_of.get((token.sentence, token.word.head or 0), index)

    def _add_text(self, text: str, sentences: Sequence[Sentence]) -> None:
        done = 0
        for number, sentence in enumerate(sentences):
            for (start, end), group in groupby(sentence.words, lambda word: (word.start, word.end)):
                words = list(group)
                self._add_gap(text[done:start])
                self._add(_Token(text[start:end], number, _highest(words, sentence)), words)
                done = end or 0
        self._add_gap(text[done:])

    def _add_forms(self, sentences: Sequence[Sentence]) -> None:
        """For input that was annotated already, whose words have no offsets."""
        for number, sentence in enumerate(sentences):
            for word in sentence.words:
                space_after = "SpaceAfter=No" not in (word.misc or "").split("|")
                self._add(_Token(word.form, number, word, space_after), [word])

    def _add(self, token: _Token, words: Sequence[Word]) -> None:
        for word in words:
            self.index_of[token.sentence, word.id] = len(self.all)
        self.all.append(token)

    def _add_gap(self, gap: str) -> None:
        if self.all and gap.startswith(" "):
            self.all[-1].space_after = True
            gap = gap[1:]
        if gap:
            self.all.append(_Token(gap, self.all[-1].sentence if self.all else 0))


def as_doc(text: str, sentences: Sequence[Sentence], vocab: Vocab | None) -> Doc:
    tokens = _Tokens(text, sentences)
    is_parsed = any(word.head is not None for sentence in sentences for word in sentence.words)
    numbers = [token.sentence for token in tokens.all]
    starts: list[bool | int | None] = [i == 0 or n != numbers[i - 1] for i, n in enumerate(numbers)]
    doc = Doc(
        _default_vocab() if vocab is None else vocab,
        words=[token.text for token in tokens.all],
        spaces=[token.space_after for token in tokens.all],
        heads=list(map(tokens.head_of, range(len(numbers)))) if is_parsed else None,
        deps=[_relation(token.word) for token in tokens.all] if is_parsed else None,
        sent_starts=None if is_parsed else starts,  # spaCy finds them from the trees.
    )
    _set_tags(doc, tokens)
    _set_entities(doc, tokens, sentences)
    return doc


@cache
def _default_vocab() -> Vocab:
    return spacy.blank("xx").vocab


def _highest(words: Sequence[Word], sentence: Sentence) -> Word:
    """The word nearest the root. With its head, the merged token cannot make a cycle."""

    def depth(word: Word) -> int:
        steps = 0
        while word.head and steps < len(sentence.words):
            word = sentence.words[word.head - 1]
            steps += 1
        return steps

    return words[0] if len(words) == 1 else min(words, key=depth)


def _relation(word: Word | None) -> str:
    if word is None:
        return "dep"
    return "ROOT" if word.head == 0 else word.deprel or "dep"


def _set_tags(doc: Doc, tokens: _Tokens) -> None:
    has_upos = any(token.word and token.word.upos for token in tokens.all)
    for target, token in zip(doc, tokens.all, strict=True):
        if (word := token.word) is None:
            target.pos_ = "SPACE" if has_upos else ""
            continue
        target.lemma_ = word.lemma or ""
        target.tag_ = word.xpos or word.upos or ""
        if word.upos is not None and word.upos in UNIVERSAL_TAGS:  # spaCy refuses any other.
            target.pos_ = word.upos
        if features := {name: value for name, value in word.features.items() if value}:
            target.set_morph(features)


def _set_entities(doc: Doc, tokens: _Tokens, sentences: Sequence[Sentence]) -> None:
    columns: dict[str, list[Span]] = {}
    for number, sentence in enumerate(sentences):
        for entity in sentence.entities:
            first = tokens.index_of[number, entity.words[0].id]
            last = tokens.index_of[number, entity.words[-1].id]
            columns.setdefault(entity.column, []).append(Span(doc, first, last + 1, entity.type))
    for column, spans in columns.items():
        doc.spans[column] = spans
    if columns:  # `ents` may not overlap, as the spans of two columns may.
        doc.set_ents(filter_spans(span for spans in columns.values() for span in spans))
