"""Recipes: the ways to train a classifier. NumPy and scikit-learn are imported when one is used."""

import importlib.metadata
from collections.abc import Sequence
from typing import Any

from classifiers.recipes.interface import Classifier, Examples, Ranking, Recipe

__all__ = [
    "DEFAULT_RECIPE",
    "RECIPES",
    "Classifier",
    "Examples",
    "Ranking",
    "Recipe",
    "library_versions",
    "load",
]


def _linear_svm(examples: Examples, labels: Sequence[Sequence[str]], **settings: Any) -> Classifier:
    from classifiers.recipes import svm

    return svm.train(examples, labels, **settings)


RECIPES: dict[str, Recipe] = {
    "litkowski": Recipe(
        name="litkowski",
        description="The PDEP paper's: a linear SVM with C = 0.01 on the features seen five times or more.",
        settings={"cost": 0.01, "min_frequency": 5, "tolerance": 0.1},
        train=_linear_svm,
    ),
}
DEFAULT_RECIPE = "litkowski"


def load(data: bytes) -> Classifier:
    """The classifier whose `to_bytes` gave this. Nothing in the data is ever run."""
    from classifiers.recipes.linear import LinearClassifier

    return LinearClassifier.from_bytes(data)


def library_versions() -> dict[str, str]:
    """The versions of the libraries that a model's results depend on."""
    return {
        name: importlib.metadata.version(name) for name in ("nltk", "numpy", "scikit-learn", "scipy", "spacy")
    }
