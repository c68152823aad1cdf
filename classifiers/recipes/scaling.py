"""Standardise an encoder's vectors, in which a few dimensions would otherwise drown the rest."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from classifiers.encoding import PARTS
from classifiers.recipes.calibration import Matrix

MOST_ROWS = 5000
PRIOR_ROWS = 3
"""A dimension's variance is drawn towards the median as if by this many instances."""


class Scaler(NamedTuple):
    centre: Matrix
    """A row for each part."""
    spread: Matrix

    @classmethod
    def fit(cls, vectors: NDArray[np.float16]) -> Self:
        centres, spreads = [], []
        for block in np.split(
            vectors[:: len(vectors) // MOST_ROWS + 1].astype(np.float32), len(PARTS), axis=1
        ):
            present = block[block.any(axis=1)]
            centre = present.sum(axis=0) / max(len(present), 1)
            squares = np.square(present - centre).sum(axis=0)
            typical = np.median(squares) / max(len(present), 1) or 1.0
            centres.append(centre)
            spreads.append(np.sqrt((squares + PRIOR_ROWS * typical) / (len(present) + PRIOR_ROWS)))
        return cls(np.array(centres, np.float32), np.array(spreads, np.float32))

    def scale(self, vectors: NDArray[np.float16], total: float) -> Matrix:
        """Each part gets its share of `total` as its squared length. One that is all zeros stays so."""
        if vectors.shape[1] != self.centre.size:
            raise ValueError("These vectors are not from the encoder that the classifier was trained with.")
        blocks = vectors.astype(np.float32).reshape(len(vectors), *self.centre.shape)
        present = blocks.any(axis=2)
        blocks -= self.centre
        blocks /= self.spread
        squares = np.maximum(np.vecdot(blocks, blocks), 1e-9)
        blocks *= np.sqrt(present * np.array([total * part.share for part in PARTS]) / squares)[..., None]
        return blocks.reshape(vectors.shape)
