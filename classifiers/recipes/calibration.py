"""Turn a classifier's scores into probabilities."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]

PRIOR_SPREAD = 0.3
"""The standard deviation of the logarithm of the sharpness, before any instance is seen."""
STRAY = 0.002
"""The share of labels taken to be slips, so that one of them cannot flatten every probability."""
STEPS = np.linspace(-2.0, 1.0, 61)
MOST_CASES = 10_000


class Calibration(NamedTuple):
    sharpness: float
    """What the scores are multiplied by before the softmax: the inverse of a temperature."""
    novelty: float
    """The probability that is held back for labels which training has not shown."""

    def probabilities(self, scores: Matrix) -> NDArray[np.float64]:
        """
        >>> Calibration(np.log(3), 0.2).probabilities(np.array([[1.0, 0.0]])).round(2).tolist()
        [[0.6, 0.2]]
        """
        odds = np.exp(self.sharpness * (scores - scores.max(axis=1, keepdims=True)).astype(np.float64))
        shares: NDArray[np.float64] = odds / odds.sum(axis=1, keepdims=True)
        return (1 - self.novelty) * shares


def novelty(shares: Matrix, groups: Sequence[Sequence[int]]) -> float:
    """The chance of a new label: Good and Turing's share of labels seen once, with Laplace's correction.

    `shares` has a row for each instance and a column for each label. A group of copies counts once.
    """
    sentences = np.array([shares[list(group)].mean(axis=0) for group in groups])
    seen_once = np.count_nonzero(sentences, axis=0) == 1
    return float(sentences[:, seen_once].sum() + 1) / (len(groups) + 2)


def sharpness(scores: Matrix, shares: Matrix, prior: float) -> float:
    """The most probable sharpness, given held-out scores and a log-normal prior with this median."""
    every = len(scores) // MOST_CASES + 1
    scores, right = scores[::every], shares[::every] > 0

    def log_posterior(step: float) -> float:
        given = (Calibration(prior * np.exp(step), 0).probabilities(scores) * right).sum(axis=1)
        return float(np.log(given + STRAY / right.shape[1]).sum() - (step / PRIOR_SPREAD) ** 2 / 2)

    return float(prior * np.exp(max(STEPS, key=log_posterior)))
