"""The paper's `wfr:fer:value` features as the columns of a design."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Self

from classifiers.features.lexicons import LexicalEntry
from classifiers.recipes.designs import Design
from classifiers.recipes.interface import Examples
from classifiers.recipes.matrices import design_matrix, frequent_features


@dataclass(frozen=True, eq=False)
class PaperSpace:
    features: tuple[str, ...]
    lexicon: tuple[LexicalEntry, ...] = ()
    """The entries that give any of its features, so that it reads raw text as it read its training."""

    parts = tuple[tuple[str, int], ...]()
    encoder = None
    needs_contexts = False

    @classmethod
    def fit(
        cls, examples: Examples, min_frequency: int, only: Collection[str] | None = None
    ) -> tuple[Self, Design]:
        """The space of the features that so many examples have, or `only` those, and the examples in it."""
        matrix, features = frequent_features(examples, min_frequency, only)
        used = {feature.partition(":")[2] for feature in features}
        lexicon = tuple(entry for entry in examples.lexicon if f"{entry.rule}:{entry.value}" in used)
        return cls(tuple(features), lexicon), Design.without_vectors(matrix)

    def place(self, examples: Examples) -> Design:
        matrix = design_matrix(examples._replace(lexicon=self.lexicon), self.features)
        # The order of a sum changes its last digits, and a score must not depend on the other instances.
        matrix.sort_indices()
        return Design.without_vectors(matrix)

    def stored(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """What is kept as JSON, and what as arrays."""
        return {"features": self.features, "lexicon": self.lexicon}, {}

    @classmethod
    def restored(cls, fields: Mapping[str, Any], arrays: Mapping[str, Any]) -> Self:
        return cls(tuple(fields["features"]), tuple(map(LexicalEntry._make, fields["lexicon"])))
