"""Simulations on tagged instances: calibration, the order of tagging, and the search for mistakes."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from classifiers.recipes import Examples, Labels, Ranking, Recipe
from classifiers.recipes.folds import copies, deal
from classifiers.teaching import teaching_order

BINS = 10


class Verdict(NamedTuple):
    confidence: float
    right: bool


class Acceptance(NamedTuple):
    share: float
    precision: float | None


class Flips(NamedTuple):
    flipped: int
    found: int


def verdicts(rankings: Sequence[Ranking], labels: Labels) -> list[Verdict]:
    return [Verdict(r.confidence, r.label in given) for r, given in zip(rankings, labels, strict=True)]


def cross_validated(recipe: Recipe, examples: Examples, labels: Labels, seed: int = 0) -> list[Verdict]:
    """The verdicts of five fits, each calibrated without the fold that it is tested on."""
    results = []
    for fold in deal(copies(examples), seed):
        held = fold.tolist()
        kept = sorted(set(range(len(labels))) - set(held))
        classifier = recipe.fit(examples.take(kept), [labels[row] for row in kept], seed)
        results += verdicts(classifier.rank(examples.take(held)), [labels[row] for row in held])
    return results


def calibration_error(results: Sequence[Verdict]) -> float:
    """The mean gap between confidence and accuracy, over ten bins of equal width.

    >>> round(calibration_error([Verdict(0.75, True), Verdict(0.75, False), Verdict(1.0, True)]), 3)
    0.167
    """
    confidence, right = np.array(results, float).T
    bins = np.minimum(confidence * BINS, BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / len(results))


def acceptance(results: Sequence[Verdict], threshold: float) -> Acceptance:
    """What comes of accepting every prediction that is at least so sure.

    >>> acceptance([Verdict(0.99, True), Verdict(0.5, False)], 0.98)
    Acceptance(share=0.5, precision=1.0)
    """
    accepted = [result.right for result in results if result.confidence >= threshold]
    return Acceptance(len(accepted) / len(results), sum(accepted) / len(accepted) if accepted else None)


def learning_curve(
    recipe: Recipe, examples: Examples, labels: Labels, *, taught: bool, step: int = 10, seed: int = 0
) -> Iterator[tuple[int, float]]:
    """The count of tags after each step, and the accuracy then on a fifth of the instances, kept apart.

    The first step is random. So are the others, unless `taught` has them follow `teaching_order`.
    """
    test = deal(copies(examples), seed)[0].tolist()
    waiting = sorted(set(range(len(labels))) - set(test))
    random.Random(seed).shuffle(waiting)
    tagged: list[int] = []
    chosen: Sequence[int] = range(step)
    while waiting:
        tagged += (row for place, row in enumerate(waiting) if place in chosen)
        waiting = [row for place, row in enumerate(waiting) if place not in chosen]
        classifier = recipe.fit(examples.take(tagged), [labels[row] for row in tagged], seed)
        results = verdicts(classifier.rank(examples.take(test)), [labels[row] for row in test])
        yield len(tagged), sum(result.right for result in results) / len(results)
        if taught:
            chosen = teaching_order(classifier, examples.take(waiting), step)


def tags_needed(
    recipe: Recipe,
    examples: Examples,
    labels: Labels,
    *,
    taught: bool,
    accuracy: float = 0.85,
    step: int = 10,
    seed: int = 0,
) -> int | None:
    """The tags after which the learning curve first reaches the accuracy, if it ever does."""
    curve = learning_curve(recipe, examples, labels, taught=taught, step=step, seed=seed)
    return next((count for count, reached in curve if reached >= accuracy), None)


def flips_found(
    recipe: Recipe,
    examples: Examples,
    labels: Labels,
    flipped: float = 0.02,
    read: float = 0.04,
    seed: int = 0,
) -> Flips:
    """Give a share of the instances a wrong label, and count those in the first part of the mistakes queue.

    A wrong label is that of another instance, so common labels are the common mistakes.
    """
    chance = random.Random(seed)
    spoilt, rows = list(labels), set()
    for row in chance.sample(range(len(labels)), round(flipped * len(labels))):
        if wrong := [other for other in labels if set(other).isdisjoint(labels[row])]:
            spoilt[row] = chance.choice(wrong)
            rows.add(row)
    held_out = recipe.fit(examples, spoilt, seed).held_out()
    queue = sorted(range(len(labels)), key=lambda row: held_out[row].probability)
    return Flips(len(rows), len(rows.intersection(queue[: round(read * len(labels))])))
