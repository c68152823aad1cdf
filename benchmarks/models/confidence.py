"""Whether confidence holds on another kind of text, with and without adapting it to that text."""

from collections.abc import Mapping
from pathlib import Path
from statistics import fmean

from benchmarks.models.tagged_uses import (
    BEST,
    SURE,
    Given,
    bank_of,
    by_preposition,
    percent,
    running_text,
    semeval_uses,
    with_a_choice,
)
from classifiers.analysis.evaluation import ScoredCase, calibration_error
from classifiers.recipes import Classifier, Examples


def confidence_figures(
    classifiers: Mapping[str, Classifier], tests: Mapping[str, Given], *, adapted: bool
) -> dict[str, object]:
    cases, confidences = [], []
    for preposition in sorted(classifiers.keys() & tests.keys()):
        examples, answers = tests[preposition]
        rankings = classifiers[preposition].rank(examples, [0] * len(answers) if adapted else None)
        for ranking, right in zip(rankings, answers, strict=True):
            cases.append(ScoredCase(preposition, ranking.label in right, False, ranking.confidence))
            confidences.append(ranking.confidence)
    sure = [case.right for case, confidence in zip(cases, confidences, strict=True) if confidence >= SURE]
    return {
        "uses": len(cases),
        "right": percent(case.right for case in cases),
        "mean confidence": round(100 * fmean(confidences), 1),
        "calibration error": round(calibration_error(cases) or 0, 3),
        "share that is 90% sure": round(100 * len(sure) / len(cases), 1),
        "right among those": percent(sure),
    }


def measure(data: Path, scratch: Path) -> dict[str, object]:
    train = by_preposition(use for use in semeval_uses(data, "train") if use.start >= 0)
    models = {
        "SemEval's training set": {
            name: BEST.fit(own.examples, [sorted(right) for right in own.right])
            for name, own in train.items()
        },
        "the bank": {name: BEST.fit(Examples.of([]), [], background=bank_of(name)) for name in train},
    }
    texts = {
        "running text": by_preposition(with_a_choice(running_text(data, "common"))),
        "SemEval's test half": by_preposition(semeval_uses(data, "test")),
    }
    return {
        f"from {source} to {text}": {
            "each use alone": confidence_figures(classifiers, tests, adapted=False),
            "adapted": confidence_figures(classifiers, tests, adapted=True),
        }
        for source, classifiers in models.items()
        for text, tests in texts.items()
    }
