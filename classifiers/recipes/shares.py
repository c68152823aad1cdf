"""Labels as a matrix."""

from collections import Counter

import numpy as np

from classifiers.recipes.calibration import Matrix
from classifiers.recipes.interface import Labels


def label_shares(labels: Labels) -> tuple[tuple[str, ...], Matrix]:
    """The labels, commonest first, and each instance's share in each. Alternatives share equally.

    >>> names, shares = label_shares([["b"], ["a", "b"]])
    >>> names, shares.tolist()
    (('b', 'a'), [[1.0, 0.0], [0.5, 0.5]])
    """
    frequency = Counter(label for alternatives in labels for label in set(alternatives))
    names = tuple(sorted(frequency, key=lambda label: (-frequency[label], label)))
    columns = {label: column for column, label in enumerate(names)}
    shares = np.zeros((len(labels), len(names)), np.float32)
    for row, alternatives in enumerate(labels):
        shares[row, [columns[label] for label in alternatives]] = 1 / len(set(alternatives))
    return names, shares
