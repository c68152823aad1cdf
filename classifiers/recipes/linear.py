"""A trained linear classifier: a weight for each feature and label."""

import io
import json
import zipfile
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from classifiers.recipes.interface import Examples, Ranking
from classifiers.recipes.matrices import design_matrix


@dataclass(frozen=True, eq=False)
class LinearClassifier:
    labels: tuple[str, ...]
    """Commonest first, which is also how ties are broken."""
    features: tuple[str, ...]
    weights: NDArray[np.float32]
    """A row for each feature and a column for each label."""
    intercepts: NDArray[np.float32]

    @classmethod
    def uninformed(cls, labels: tuple[str, ...]) -> Self:
        """The classifier that always gives the commonest label."""
        return cls(labels, (), np.zeros((0, len(labels)), np.float32), np.zeros(len(labels), np.float32))

    @property
    def commonest(self) -> str:
        return self.labels[0]

    @property
    def feature_count(self) -> int:
        return len(self.features)

    def rank(self, examples: Examples) -> list[Ranking]:
        if len(self.labels) == 1:
            return [Ranking(self.commonest, None, 0.0)] * len(examples.words)
        matrix = design_matrix(examples, self.features)
        # The order of a sum changes its last digits, and a score must not depend on the other instances.
        matrix.sort_indices()
        scores = matrix @ self.weights + self.intercepts
        # With no known feature only the intercepts would speak, and frequency is the better guide.
        scores[np.diff(matrix.indptr) == 0] = 0
        order = np.argsort(-scores, axis=1, kind="stable")[:, :2]
        best, second = np.take_along_axis(scores, order, axis=1).T
        return [
            Ranking(self.labels[label], self.labels[runner_up], lead)
            for (label, runner_up), lead in zip(order.tolist(), (best - second).tolist(), strict=True)
        ]

    def to_bytes(self) -> bytes:
        """An `.npz` file. The names are JSON, since NumPy would pad each to the length of the longest."""
        names = json.dumps({"labels": self.labels, "features": self.features}).encode()
        file = io.BytesIO()
        np.savez(file, names=np.frombuffer(names, np.uint8), weights=self.weights, intercepts=self.intercepts)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        try:
            with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
                names = json.loads(arrays["names"].tobytes())
                return cls(
                    tuple(names["labels"]), tuple(names["features"]), arrays["weights"], arrays["intercepts"]
                )
        except (EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile) as error:
            raise ValueError("This is not a stored classifier, or it is damaged. Train it again.") from error
