"""Checks the inputs of `predict`, and writes them as requests to the worker."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ._arguments import StrPath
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
Glossary = Mapping[str, str | Sequence[str]] | StrPath


def requests_for(
    inputs: Iterable[Input], prefix: str | Iterable[str] | None, options: Mapping[str, object]
) -> Iterator[bytes]:
    """The lines to send. Inputs are taken only as they are needed."""
    if isinstance(inputs, str | bytes | FactoredText):
        raise TypeError("predict takes a list of inputs; for one, write predict([text])[0]")
    if not isinstance(options["src_tag"], str | None):
        raise TypeError(f"src_tag must be a string, got {options['src_tag']!r}")
    try:
        fields = encoded(json.dumps(options, ensure_ascii=False, allow_nan=False), "an option")
    except ValueError:
        raise InputError("temperature and top_p must be finite") from None
    before = 0
    for chunk in _chunks(_with_prefixes(inputs, prefix)):
        yield b'{"inputs":[%b],"first_index":%d,%b\n' % (b",".join(chunk), before, fields[1:])
        before += len(chunk)


def glossary_fields(glossary: Glossary | None) -> dict[str, object]:
    """A mapping is sent whole. The worker reads a file itself."""
    if glossary is None or isinstance(glossary, Mapping):
        return {"glossary": None if glossary is None else dict(glossary), "glossary_file": None}
    return {"glossary_file": str(Path(glossary).absolute())}


def encoded(text: str, place: str) -> bytes:
    """The text in UTF-8, or an error that names its place."""
    try:
        return text.encode()
    except UnicodeEncodeError as error:
        raise InputError(
            f"{place}: the text holds the lone surrogate U+{ord(text[error.start]):04X}, which is "
            "no character; was it read in the wrong encoding?"
        ) from None


def _with_prefixes(
    inputs: Iterable[Input], prefix: str | Iterable[str] | None
) -> Iterator[tuple[Input, str]]:
    if prefix is None or isinstance(prefix, str):
        return ((item, prefix or "") for item in inputs)
    items, prefixes = list(inputs), list(prefix)
    if len(items) != len(prefixes):
        raise InputError(f"there are {len(items)} inputs, but {len(prefixes)} prefixes")
    return zip(items, prefixes, strict=True)


def _chunks(inputs: Iterable[tuple[Input, str]]) -> Iterator[list[bytes]]:
    chunk: list[bytes] = []
    characters = 0
    for number, (item, prefix) in enumerate(inputs, 1):
        place = f"<input>:{number}"
        value = _value_of(item, place)
        if prefix:
            value = {**({"text": value} if isinstance(value, str) else value), "prefix": prefix}
        text = _to_json(value)
        chunk.append(encoded(text, place))
        characters += len(text)
        if len(chunk) == MOST_INPUTS or characters >= MOST_CHARACTERS:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk


def _value_of(item: object, place: str) -> str | dict[str, object]:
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
