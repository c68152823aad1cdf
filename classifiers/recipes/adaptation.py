"""Making confidence hold on a text that is unlike what a classifier learnt. It needs no tags of the text."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from classifiers.recipes.calibration import Calibration, Matrix

VOTES = Calibration(power=2.7, softness=0.12)
"""Divides a use among the labels. It is fixed, so that counts stay comparable when a power is fitted anew."""
SHARE_PRIOR = 20
"""A text's shares are drawn towards the usual ones as if by this many uses."""
SHARE_POWER = 0.5
"""The shares come from the classifier's own guesses. At full strength they would confirm its errors."""
DISTANCE_PRIOR = 10
"""A text's distance is drawn towards 0 as if by this many uses."""
MOST_HELD_BACK = 0.2
"""The probability that is held back in a text at the greatest distance."""
PROFILE_PRIOR = 50
"""With this many tags, a profile is half theirs."""


class ScoreProfile(NamedTuple):
    """How a classifier scores the kind of text on which its calibration holds."""

    shares: Sequence[float]
    """Of each label."""
    best_score: float
    """The mean over the uses."""

    @classmethod
    def of(cls, held_out: Matrix) -> Self:
        votes = VOTES.probabilities(held_out).sum(axis=0) + 1
        return cls((votes / votes.sum()).tolist(), float(held_out.max(axis=1).mean()))

    def moved_towards(self, held_out: Matrix) -> "ScoreProfile":
        """The more held-out scores there are, the nearer the result is to their profile."""
        total = PROFILE_PRIOR + len(held_out)
        votes = PROFILE_PRIOR * np.array(self.shares) + VOTES.probabilities(held_out).sum(axis=0)
        best_scores = PROFILE_PRIOR * self.best_score + float(held_out.max(axis=1).sum())
        return ScoreProfile((votes / total).tolist(), best_scores / total)

    def adapt(
        self, probabilities: NDArray[np.float64], scores: Matrix, texts: Sequence[int | None]
    ) -> NDArray[np.float64]:
        """Adjust each use's probabilities to the other uses in its text. Its best label stays the best."""
        rows_of = defaultdict(list)
        for row, text in enumerate(texts):
            rows_of[text].append(row)
        adapted = probabilities.copy()
        for text, rows in rows_of.items():
            if text is not None and len(rows) > 1:
                reweighted = _reweighted(probabilities[rows], self._share_ratios(scores[rows]) ** SHARE_POWER)
                adapted[rows] = reweighted * (1 - MOST_HELD_BACK * self._distances(scores[rows]))[:, None]
        return adapted

    def _share_ratios(self, scores: Matrix) -> NDArray[np.float64]:
        """For each use, each label's share among the other uses, divided by its usual share.

        This is the first step of the method of Saerens, Latinne and Decaestecker (2002). Further steps
        amplify the classifier's errors.
        """
        usual = np.array(self.shares)
        votes = VOTES.probabilities(scores)
        others = votes.sum(axis=0) - votes
        ratios: NDArray[np.float64] = (others / usual + SHARE_PRIOR) / (len(scores) - 1 + SHARE_PRIOR)
        return ratios

    def _distances(self, scores: Matrix) -> NDArray[np.float64]:
        """For each use, how far the other uses are from what was learnt, from 0 to 1.

        A score is a weighted sum of likenesses to the training instances, so it falls with distance.
        """
        if self.best_score <= 0:  # too few instances were learnt for any to be like another
            return np.zeros(len(scores))
        shortfalls = 1 - scores.max(axis=1).astype(np.float64) / self.best_score
        others = shortfalls.sum() - shortfalls
        distances: NDArray[np.float64] = (others / (len(scores) - 1 + DISTANCE_PRIOR)).clip(0, 1)
        return distances


def _reweighted(probabilities: NDArray[np.float64], weights: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each row keeps its sum. No label overtakes one that was likelier.

    >>> _reweighted(np.array([[0.6, 0.2], [0.6, 0.2]]), np.array([[1, 2], [1, 9]])).round(2).tolist()
    [[0.48, 0.32], [0.4, 0.4]]
    """
    order = np.argsort(-probabilities, axis=1, kind="stable")
    falling = np.minimum.accumulate(np.take_along_axis(probabilities * weights, order, axis=1), axis=1)
    odds = np.empty_like(falling)
    np.put_along_axis(odds, order, falling, axis=1)
    rescaled: NDArray[np.float64] = odds * (probabilities.sum(axis=1) / odds.sum(axis=1))[:, None]
    return rescaled
