"""Scores, by metric."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Score:
    """One result of an eval task. `text` is as the command prints it, with any signature."""

    metric: str
    value: float
    desc: str | None
    higher_is_better: bool
    text: str


class Scores(dict[str, float]):
    """A dict whose KeyError lists the keys."""

    def __missing__(self, key: str) -> float:
        raise KeyError(f"no score {key!r}; there are {', '.join(map(repr, self)) or 'none'}")


def number_from(value: float | None) -> float:
    """JSON has null for NaN."""
    return math.nan if value is None else value


def score_from(fields: dict[str, Any]) -> Score:
    value = number_from(fields["value"])
    return Score(
        fields["metric"], value, fields["desc"], fields["higher_is_better"], fields["text"]
    )


def by_metric(scores: Sequence[Score]) -> Scores:
    """A metric that occurs again is told apart by its `desc`, or else by a number."""
    counts = Counter(score.metric for score in scores)
    values = Scores()
    for score in scores:
        needs_desc = score.desc and counts[score.metric] > 1
        key = name = f"{score.metric}/{score.desc}" if needs_desc else score.metric
        number = 1
        while key in values:
            number += 1
            key = f"{name}/{number}"
        values[key] = score.value
    return values
