"""The recipes `core` and `best`: a least-squares SVM on the cues and, for `best`, an encoder's vectors."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from classifiers.recipes import calibration
from classifiers.recipes.adaptation import ScoreProfile
from classifiers.recipes.calibration import Calibration, Matrix
from classifiers.recipes.cue_space import CueSpace
from classifiers.recipes.folds import HeldOutScores, Rows, copies, shuffle_into_folds
from classifiers.recipes.interface import FOCUS_WEIGHT, Background, Examples, Labels
from classifiers.recipes.least_squares import NO_FOCUS, Focus, solve_exactly, solve_iteratively
from classifiers.recipes.linear import LinearClassifier, TrainingScores
from classifiers.recipes.shares import label_shares

USUAL = Calibration(power=3.0, floor=0.0, softness=0.12)
BACKGROUND_WEIGHT = 0.4
FOCUS_TAGS = 50
"""With this many tags in focus, the focus has half of its strength."""
CALIBRATION_CASES = 1000
WEIGHT_STEP = 1 / 64
MOST_WEIGHTS = 100_000_000
"""Features times labels. With hundreds of labels, the rarest features are left out to keep within it."""


def train(
    examples: Examples,
    labels: Labels,
    *,
    seed: int,
    ridge: float,
    balance: float,
    exact_limit: int,
    encoder: str | None = None,
    weights: Sequence[float] | None = None,
    background: Background | None = None,
) -> LinearClassifier:
    """Up to `exact_limit` instances are solved in closed form, and more than that by iteration.

    Ridge regression shrinks a rare label's scores most, so a target is its frequency ** -`balance`.
    """
    own = len(labels)
    counts_for = np.array([1] * own if weights is None else weights, np.float32)
    if background:
        counts_for = np.append(counts_for, np.full(len(background.labels), BACKGROUND_WEIGHT, np.float32))
        examples = examples.joined(background.examples)
        labels = [*labels, *background.labels]
        balance = 0.0  # its labels' shares are flatter than those of real text already
    ridges = ridge / counts_for
    focus = _focus(counts_for)

    names, shares = label_shares(labels)
    groups = copies(examples)
    novelty = calibration.novelty(shares, groups)
    if len(names) == 1:
        return LinearClassifier.uninformed(names, shares[:own], novelty)

    targets = shares * (shares.sum(axis=0) + 1) ** -balance
    targets /= targets.sum(axis=1).mean()
    exact = len(labels) <= exact_limit
    # Among very many instances, the features that occur once would be most of the model's size.
    space, design = CueSpace.fit(examples, encoder, 1 if exact else 2, MOST_WEIGHTS // len(names))
    if exact:
        solution, scores = solve_exactly(design, targets, ridges, groups, focus)
        scores, background_scores = np.split(scores, [own])
        if len(background_scores):
            profile = ScoreProfile.of(background_scores).moved_towards(scores)
        else:
            profile = ScoreProfile.of(scores)
        rows = np.arange(own)
        trial = TrainingScores(shares[:own], scores.copy)
    else:

        def score(kept: Rows, held: Rows) -> Matrix:
            kept = np.concatenate([kept, np.arange(own, len(design))])
            fitted = solve_iteratively(design.take(kept), targets[kept], ridges[kept], focus.among(kept))
            return design.take(held).times(fitted.weights) + fitted.intercepts

        folds = shuffle_into_folds(copies(examples.take(range(own))), seed)
        validation = HeldOutScores(folds, (own, len(names)), score)
        rows, scores = validation.sample(CALIBRATION_CASES)
        profile = ScoreProfile.of(scores)
        solution = solve_iteratively(design, targets, ridges, focus)
        trial = TrainingScores(shares[:own], validation.scores)

    calibrated = USUAL.fitted(scores, shares[rows], novelty)
    kept_space, kept_weights = _compact(space, solution.weights)
    return LinearClassifier(names, kept_space, kept_weights, solution.intercepts, calibrated, trial, profile)


def _focus(counts_for: Matrix) -> Focus:
    """On the instances that weigh enough, if there are lighter ones too."""
    rows = np.flatnonzero(counts_for >= FOCUS_WEIGHT)
    return Focus(rows, len(rows) / (len(rows) + FOCUS_TAGS)) if len(rows) < len(counts_for) else NO_FOCUS


def _compact(space: CueSpace, weights: Matrix) -> tuple[CueSpace, NDArray[np.float16]]:
    """Round the features' weights, which makes most of them 0, and drop the features that have no other."""
    rounded, dense = np.split(weights, [len(space.features)])
    rounded = np.rint(rounded / WEIGHT_STEP).astype(np.int16)
    used = rounded.any(axis=1)
    kept = replace(space, features=tuple(compress(space.features, used)))
    return kept, np.vstack([rounded[used] * np.float32(WEIGHT_STEP), dense]).astype(np.float16)
