"""Scoring predictions against tags."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from typing import Any, NamedTuple


class Case(NamedTuple):
    """A test instance. `predicted` and `commonest` are None where the model has no fit for it."""

    preposition: str
    right: Collection[Hashable]
    predicted: Hashable | None
    commonest: Hashable | None


def _score(cases: Sequence[Case]) -> dict[str, Any]:
    correct = sum(case.predicted in case.right for case in cases)
    baseline = sum(case.commonest in case.right for case in cases)
    total = len(cases)
    return {"accuracy": correct / total, "correct": correct, "total": total, "baseline": baseline / total}


def score(cases: Iterable[Case]) -> dict[str, Any]:
    """Accuracy and the most-frequent-sense baseline, overall and for each preposition.

    A prediction is right when it is any of the tag's senses.

    >>> figures = score([Case("in", {1, 2}, 2, 3), Case("on", {4}, 5, 4)])
    >>> figures["accuracy"], figures["prepositions"]["on"]["baseline"]
    (0.5, 1.0)
    """
    grouped = defaultdict(list)
    for case in cases:
        grouped[case.preposition].append(case)
    overall = _score([case for group in grouped.values() for case in group])
    return overall | {"prepositions": {name: _score(grouped[name]) for name in sorted(grouped)}}
