"""Instances as points: sparse features, with an encoder's dense vectors beside them."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from classifiers.recipes.calibration import Matrix
from classifiers.recipes.folds import Rows

POWER_ITERATIONS = 4
COMMON = 0.04
"""A feature that this share of the instances have is quicker to multiply as a dense column."""


@dataclass(frozen=True, eq=False)
class Design:
    """A matrix with a row for each instance, kept as its sparse columns and its dense ones."""

    features: sparse.csr_array
    vectors: Matrix

    @classmethod
    def without_vectors(cls, features: sparse.csr_array) -> "Design":
        return cls(features.astype(np.float32), np.zeros((features.shape[0], 0), np.float32))

    def __len__(self) -> int:
        return len(self.vectors)

    @property
    def width(self) -> int:
        return int(self.features.shape[1] + self.vectors.shape[1])

    def take(self, rows: Rows | slice) -> "Design":
        return Design(self.features[rows], self.vectors[rows])

    def times(self, weights: Matrix) -> Matrix:
        """The product with a matrix that has a row for each of our columns."""
        split = self.features.shape[1]
        product: Matrix = self.features @ weights[:split] + self.vectors @ weights[split:]
        return product

    def weighted_sums(self, coefficients: Matrix) -> Matrix:
        """The product of our transpose with a matrix that has a row for each instance."""
        return np.vstack([self.features.T @ coefficients, self.vectors.T @ coefficients])

    def squared_lengths(self) -> Matrix:
        lengths: Matrix = self.features.power(2).sum(axis=1) + np.vecdot(self.vectors, self.vectors)
        return lengths

    def products(self, other: "Design") -> Matrix:
        """The inner product of each of our instances with each of the other's."""
        frequency = np.bincount(other.features.indices, minlength=other.features.shape[1])
        common = frequency > COMMON * len(other)
        ours = np.hstack([self.features[:, common].toarray(), self.vectors])
        # NumPy halves the work when it sees an array multiplied by its own transpose.
        theirs = ours if other is self else np.hstack([other.features[:, common].toarray(), other.vectors])
        products: Matrix = ours @ theirs.T
        products += (self.features[:, ~common] @ other.features[:, ~common].T).toarray()
        return products

    def cosines(self, other: "Design") -> Matrix:
        lengths = np.sqrt(np.outer(self.squared_lengths(), other.squared_lengths()))
        cosines = self.products(other)
        cosines /= np.maximum(lengths, 1e-9)
        return cosines

    def principal_components(self, count: int, seed: int) -> Matrix:
        """The instances' coordinates on about their first principal axes, by randomised power iteration."""
        coordinates = np.random.default_rng(seed).standard_normal((len(self), count), np.float32)
        for _ in range(POWER_ITERATIONS):
            basis = np.linalg.qr(coordinates - coordinates.mean(axis=0)).Q
            sums = self.weighted_sums(basis - basis.mean(axis=0))
            coordinates = self.times(sums)
        variances, rotation = np.linalg.eigh(sums.T @ sums)
        centred = coordinates - coordinates.mean(axis=0)
        # Few or equal instances span fewer axes than were asked for, and the rest hold only rounding errors.
        components: Matrix = centred @ rotation * (variances > 1e-4) / np.sqrt(variances.clip(min=1e-4))
        return components
