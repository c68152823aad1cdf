"""The paper's `wfr:fer:value` features as the columns of a design."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from classifiers.recipes.designs import Design
from classifiers.recipes.interface import Examples
from classifiers.recipes.matrices import design_matrix, frequent_features


@dataclass(frozen=True, eq=False)
class PaperSpace:
    features: tuple[str, ...]

    parts = tuple[tuple[str, int], ...]()
    encoder = None
    needs_contexts = False

    @classmethod
    def fit(cls, examples: Examples, min_frequency: int) -> tuple[Self, Design]:
        """The space of the features that so many examples have, and the examples in it."""
        matrix, features = frequent_features(examples, min_frequency)
        return cls(tuple(features)), Design.without_vectors(matrix)

    def place(self, examples: Examples) -> Design:
        matrix = design_matrix(examples, self.features)
        # The order of a sum changes its last digits, and a score must not depend on the other instances.
        matrix.sort_indices()
        return Design.without_vectors(matrix)

    def stored(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """What is kept as JSON, and what as arrays."""
        return {"features": self.features}, {}

    @classmethod
    def restored(cls, fields: Mapping[str, Any], arrays: Mapping[str, Any]) -> Self:
        return cls(tuple(fields["features"]))
