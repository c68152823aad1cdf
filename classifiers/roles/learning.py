"""Selecting collocations, growing a tree on them, and pruning it by cross-validation."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from classifiers.recipes.calibration import Matrix
from classifiers.recipes.folds import CrossValidation, Rows, deal
from classifiers.roles.collocations import LEAST_POSTERIOR, Evidence, outcomes, tests
from classifiers.roles.trees import COSTS, Tree

VALIDATION_CASES = 2000
"""Inner folds are tried until so many instances have been held out, or all have."""


class Learnt(NamedTuple):
    tests: sparse.csc_array
    tree: Tree

    def scores(self, evidence: Evidence) -> Matrix:
        return self.tree.scores()[self.tree.branches.leaves(outcomes(evidence.matrix, self.tests))]


def learn(
    evidence: Evidence,
    shares: Matrix,
    groups: Sequence[Sequence[int]],
    seed: int,
    least_posterior: float = LEAST_POSTERIOR,
) -> tuple[Learnt, CrossValidation]:
    """The pruned tree, and held-out scores. The instances of a group are held out together.

    Each inner fold selects its own collocations. Those of the whole would have seen its labels.
    """

    def grow(rows: Rows) -> Learnt:
        own = evidence.take(rows)
        features = tests(own, shares[rows], least_posterior)
        return Learnt(features, Tree.grow(outcomes(own.matrix, features), shares[rows], seed))

    everything, folds = np.arange(len(shares)), deal(groups, seed)
    tried: dict[int, Learnt] = {}
    hits, held_out = np.zeros(len(COSTS), np.intp), 0
    for held in folds if len(folds) > 1 else ():
        inner = tried[held[0]] = grow(np.setdiff1d(everything, held))
        hits += inner.tree.hits(outcomes(evidence.matrix[held], inner.tests), shares[held])
        if (held_out := held_out + len(held)) >= VALIDATION_CASES:
            break

    def pruned(grown: Learnt) -> Learnt:
        return grown._replace(tree=grown.tree.pruned(COSTS[hits.argmax()]))

    tried = {first: pruned(inner) for first, inner in tried.items()}

    def score(kept: Rows, held: Rows) -> Matrix:
        return (tried.pop(held[0], None) or pruned(grow(kept))).scores(evidence.take(held))

    return pruned(grow(everything)), CrossValidation(folds, shares.shape, score)
