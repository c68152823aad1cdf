"""Making a classifier's confidence hold for some of the instances that it learnt, such as one corpus's."""

from collections.abc import Sequence
from dataclasses import replace

from classifiers.recipes import Classifier


def calibrated_on(classifier: Classifier, rows: Sequence[int]) -> Classifier:
    """With its confidence fitted to the held-out scores of these training instances alone.

    With no rows it is as sure as a classifier that has seen no tags.
    """
    from classifiers.recipes.best import USUAL
    from classifiers.recipes.linear import LinearClassifier

    if not isinstance(classifier, LinearClassifier) or not classifier.trial or len(classifier.labels) == 1:
        return classifier
    scores = classifier.trial.scores()[list(rows)]
    shares = classifier.trial.shares[list(rows)]
    untried = classifier.calibration._replace(power=USUAL.power)
    return replace(
        classifier,
        calibration=untried.fitted(scores, shares, untried.novelty),
        profile=classifier.profile.moved_towards(scores) if classifier.profile else None,
    )
