"""Turns Python values into the program's arguments.

Each value is joined to its option, and the others follow `--`, so none can be taken for an option.
"""

import json
import math
import os
import re
from collections.abc import Iterable, Mapping
from numbers import Integral, Real

StrPath = str | os.PathLike[str]

# What JSON leaves as it is, but YAML refuses or takes for a line break.
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


def options(**values: StrPath | int | None) -> list[str]:
    """`--name=value` for each value that is not None."""
    return [f"--{name}={_plain(value)}" for name, value in values.items() if value is not None]


def repeated(name: str, values: StrPath | Iterable[StrPath]) -> list[str]:
    """`--name=value` for one value, or for each of several."""
    return [f"--{name}={value}" for value in one_or_several(values)]


def one_or_several(values: StrPath | Iterable[StrPath]) -> list[str]:
    several = [values] if isinstance(values, str | os.PathLike) else values
    return [os.fspath(value) for value in several]


def settings(values: Mapping[str, object] | None) -> list[str]:
    return [f"--set={path}={as_yaml(value)}" for path, value in (values or {}).items()]


def definitions(values: Mapping[str, StrPath | float] | None) -> list[str]:
    return [f"-D{name}={_plain(value)}" for name, value in (values or {}).items()]


def as_yaml(value: object) -> str:
    """The value in YAML's flow style. A string that begins with `!` is YAML already."""
    match value:
        case None | bool():
            return json.dumps(value)
        case Integral():
            return str(int(value))
        case Real():
            return _number(float(value))
        case str() if value.startswith("!"):
            return value
        case str() | os.PathLike():
            return _quoted(os.fspath(value))
        case Mapping():
            entries = (f"{_quoted(str(key))}: {as_yaml(item)}" for key, item in value.items())
            return "{" + ", ".join(entries) + "}"
        case list() | tuple() | range():
            return "[" + ", ".join(map(as_yaml, value)) + "]"
    raise TypeError(f"YAML has no value for the {type(value).__name__} {value!r}")


def _plain(value: object) -> str:
    if isinstance(value, str | os.PathLike):
        return os.fspath(value)
    if isinstance(value, Real):
        return as_yaml(value)
    raise TypeError(f"expected a string, a path or a number, got {value!r}")


def _number(value: float) -> str:
    if not math.isfinite(value):
        return repr(value).replace("inf", ".inf").replace("nan", ".nan")
    # To YAML 1.1, 1e-05 is a string.
    return repr(value) if "." in repr(value) else repr(value).replace("e", ".0e")


def _quoted(text: str) -> str:
    quoted = json.dumps(text, ensure_ascii=False)
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", quoted)
