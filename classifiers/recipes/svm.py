"""Train a linear support vector machine, one label against the rest."""

import warnings
from collections import Counter
from collections.abc import Sequence

import numpy as np

from classifiers.recipes.interface import Examples
from classifiers.recipes.linear import LinearClassifier
from classifiers.recipes.matrices import frequent_features


def train(
    examples: Examples,
    labels: Sequence[Sequence[str]],
    *,
    seed: int,
    cost: float,
    min_frequency: int,
    tolerance: float,
) -> LinearClassifier:
    """`cost` is the SVM's C. An instance with alternative labels counts for a share of each."""
    cases = [
        (row, label, 1 / len(set(alternatives)))
        for row, alternatives in enumerate(labels)
        for label in sorted(set(alternatives))
    ]
    frequency = Counter(label for _, label, _ in cases)
    ranked = tuple(sorted(frequency, key=lambda label: (-frequency[label], label)))
    if len(ranked) == 1:
        return LinearClassifier.uninformed(ranked)
    matrix, features = frequent_features(examples, min_frequency)
    if not features:
        return LinearClassifier.uninformed(ranked)

    from sklearn.svm import LinearSVC

    rows, targets, shares = zip(*cases, strict=True)
    svm = LinearSVC(C=cost, dual=True, tol=tolerance, random_state=seed)
    with warnings.catch_warnings():
        # Early in tagging there may well be nearly as many senses as instances.
        warnings.filterwarnings("ignore", "The number of unique classes")
        svm.fit(
            matrix[list(rows)], [ranked.index(label) for label in targets], sample_weight=np.array(shares)
        )
    weights, intercepts = svm.coef_.T, svm.intercept_
    if len(ranked) == 2:
        # scikit-learn fits only the second label against the first. The other SVM is its mirror image.
        weights, intercepts = np.hstack([-weights, weights]), np.hstack([-intercepts, intercepts])
    return LinearClassifier(
        ranked, tuple(features), np.ascontiguousarray(weights, np.float32), intercepts.astype(np.float32)
    )
