"""Checks the inputs of `predict`, and writes them as requests to the worker."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from ._errors import InputError

# A request ends at either limit. The engine sorts it by length, so small ones waste padding.
MOST_INPUTS = 2048
MOST_CHARACTERS = 1 << 21

_to_json = json.JSONEncoder(ensure_ascii=False).encode


@dataclass(frozen=True)
class FactoredText:
    """An input for a model with source factors: a line, and that of each factor's file."""

    text: str
    factors: Sequence[str]


Input = str | Sequence[str] | FactoredText


def requests_for(inputs: Iterable[Input], src_tag: str | None, document: bool) -> Iterator[bytes]:
    """The lines to send. Inputs are taken only as they are needed."""
    if isinstance(inputs, str | bytes | FactoredText):
        raise TypeError("predict takes a list of inputs; for one, write predict([text])[0]")
    if not isinstance(src_tag, str | None):
        raise TypeError(f"src_tag must be a string, got {src_tag!r}")
    options = f'"src_tag":{json.dumps(src_tag)},"document":{json.dumps(bool(document))}'.encode()
    before = 0
    for chunk in _chunks(inputs):
        yield b'{"inputs":[%b],"first_index":%d,%b}\n' % (b",".join(chunk), before, options)
        before += len(chunk)


def encoded(text: str, place: str) -> bytes:
    """The text in UTF-8, or an error that names its place."""
    try:
        return text.encode()
    except UnicodeEncodeError as error:
        raise InputError(
            f"{place}: the text holds the lone surrogate U+{ord(text[error.start]):04X}, which is "
            "no character; was it read in the wrong encoding?"
        ) from None


def _chunks(inputs: Iterable[Input]) -> Iterator[list[bytes]]:
    chunk: list[bytes] = []
    characters = 0
    for number, item in enumerate(inputs, 1):
        place = f"<input>:{number}"
        text = _to_json(_value_of(item, place))
        chunk.append(encoded(text, place))
        characters += len(text)
        if len(chunk) == MOST_INPUTS or characters >= MOST_CHARACTERS:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk


def _value_of(item: object, place: str) -> object:
    if isinstance(item, str):
        return item
    if isinstance(item, FactoredText):
        factors = [item.factors] if isinstance(item.factors, str) else list(item.factors)
        return {"text": item.text, "factors": factors}
    if isinstance(item, Iterable) and not isinstance(item, bytes | Mapping | set):
        words = list(item)
        if all(isinstance(word, str) for word in words):
            return {"words": words}
    raise TypeError(
        f"{place}: an input is a string, a list of strings or a FactoredText, got {item!r:.80}"
    )
