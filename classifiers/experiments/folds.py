"""Stratified folds that keep the copies of a sentence together."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

from classifiers.recipes.folds import Rows
from classifiers.recipes.interface import Labels

Split = tuple[Rows, Rows]
"""The rows to train on, and those to test."""


def splits(rows: Rows, labels: Labels, sentences: Sequence[Hashable], count: int, seed: int) -> list[Split]:
    """Each row is tested once. With few sentences there are fewer folds, and with one there is none.

    scikit-learn's StratifiedGroupKFold does the same, but takes longer than the training that follows.

    >>> [test.tolist() for _, test in splits(np.arange(5), "aabba", "pqrsp", 2, 0)]
    [[0, 2, 4], [1, 3]]
    """
    copies = defaultdict(list)
    for row in rows.tolist():
        copies[sentences[row]].append(row)
    groups = list(copies.values())
    shuffled = [groups[n] for n in np.random.default_rng(seed).permutation(len(groups))]
    dealt = sorted(shuffled, key=lambda group: labels[group[0]][0])
    folds = [sorted(row for group in dealt[n::count] for row in group) for n in range(min(count, len(dealt)))]
    return [(np.setdiff1d(rows, fold), np.array(fold)) for fold in folds if len(fold) < len(rows)]
