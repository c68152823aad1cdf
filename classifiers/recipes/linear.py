"""A trained linear classifier: a weight for each column of its space and each label."""

import io
import json
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from heapq import nlargest
from operator import attrgetter
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from classifiers.recipes.adaptation import ScoreProfile
from classifiers.recipes.calibration import Calibration, Matrix
from classifiers.recipes.cue_space import CueSpace
from classifiers.recipes.designs import Design
from classifiers.recipes.interface import Examples, HeldOutRanking, Ranking, Reason, Reasons
from classifiers.recipes.paper_space import PaperSpace
from classifiers.roles.space import TreeSpace

FORMAT = 2
FEATURES_SHOWN = 6
PARTS_SHOWN = 2
"""A part of a vector sums hundreds of columns, so the parts would crowd out the features that say more."""
NEIGHBOURS_SHOWN = 3
BATCH = 500


class TrainingScores(NamedTuple):
    """What a fresh classifier keeps of its training."""

    shares: Matrix
    """For each instance, its share in each label."""
    scores: Callable[[], Matrix]
    """Gives each instance's held-out scores."""


@dataclass(frozen=True, eq=False)
class LinearClassifier:
    labels: tuple[str, ...]
    """Commonest first, which is also how ties are broken."""
    space: PaperSpace | CueSpace | TreeSpace
    weights: NDArray[np.floating[Any]]
    """A row for each column of the space, and a column for each label."""
    intercepts: Matrix
    calibration: Calibration
    trial: TrainingScores | None = None
    profile: ScoreProfile | None = None
    """Without one, the confidence is not adapted to a text."""

    @classmethod
    def uninformed(cls, labels: tuple[str, ...], shares: Matrix, novelty: float) -> Self:
        """The classifier that always gives the commonest label, and holds all labels equally likely."""
        zeros = np.zeros(len(labels), np.float32)
        trial = TrainingScores(shares, lambda: np.zeros_like(shares))
        return cls(labels, PaperSpace(()), zeros[None][:0], zeros, Calibration(novelty=novelty), trial)

    @classmethod
    def certain(cls, label: str) -> Self:
        """The classifier for a preposition that has only one sense."""
        return cls.uninformed((label,), np.zeros((0, 1), np.float32), novelty=0.0)

    @property
    def commonest(self) -> str:
        return self.labels[0]

    @property
    def feature_count(self) -> int:
        return len(self.space.features)

    @property
    def encoder(self) -> str | None:
        return self.space.encoder

    @property
    def needs_contexts(self) -> bool:
        return self.space.needs_contexts

    def rank(self, examples: Examples, texts: Sequence[int | None] | None = None) -> list[Ranking]:
        scores = self._scores(self.space.place(examples))
        probabilities = self.calibration.probabilities(scores)
        if texts is not None and len(texts) != len(scores):
            raise ValueError(f"There are {len(scores)} instances, but texts for {len(texts)}.")
        if texts is not None and self.profile:
            probabilities = self.profile.adapt(probabilities, scores, texts)
        return self._rankings(scores, probabilities)

    def held_out(self) -> list[HeldOutRanking]:
        if self.trial is None:
            raise ValueError("A stored classifier does not keep its held-out rankings. Train it again.")
        scores, found = self.trial.scores(), list[HeldOutRanking]()
        for rows in _batches(len(scores)):
            probabilities = self.calibration.probabilities(scores[rows])
            given = (probabilities * (self.trial.shares[rows] > 0)).sum(axis=1)
            found += map(HeldOutRanking, self._rankings(scores[rows], probabilities), given.tolist())
        return found

    def reasons(self, examples: Examples, training: Examples | None = None) -> list[Reasons]:
        design = self.space.place(examples)
        order = _best_two(self._scores(design))
        nearest = _nearest(design, self.space.place(training)) if training else iter(())
        return [
            Reasons(self._heaviest(design, row, *pair), next(nearest, [])) for row, pair in enumerate(order)
        ]

    def _scores(self, design: Design) -> Matrix:
        scores = design.times(self.weights.astype(np.float32, copy=False)) + self.intercepts
        # With no known feature only the intercepts would speak, and frequency is the better guide.
        scores[design.squared_lengths() == 0] = 0
        return scores

    def _rankings(self, scores: Matrix, probabilities: NDArray[np.float64]) -> list[Ranking]:
        if len(self.labels) == 1:
            return [Ranking(self.commonest, None, 0.0, only, 0.0) for (only,) in probabilities.tolist()]
        return [
            Ranking(
                self.labels[best],
                self.labels[second],
                float(row[best] - row[second]),
                odds[best],
                odds[second],
            )
            for (best, second), row, odds in zip(
                _best_two(scores), scores, probabilities.tolist(), strict=True
            )
        ]

    def _heaviest(self, design: Design, row: int, best: int, second: int) -> list[Reason]:
        def gaps(columns: Any) -> Any:
            return self.weights[columns, best].astype(np.float32) - self.weights[columns, second]

        held = slice(*design.features.indptr[row : row + 2])
        columns = design.features.indices[held]
        weights = (design.features.data[held] * gaps(columns)).tolist()
        reasons = list(map(Reason, (self.space.features[column] for column in columns), weights))
        dense = design.vectors[row] * gaps(slice(self.feature_count, None))
        parts = []
        for title, width in self.space.parts:
            block, dense = np.split(dense, [width])
            parts.append(Reason(title, float(block.sum())))
        weight = attrgetter("weight")
        shown = nlargest(FEATURES_SHOWN, reasons + nlargest(PARTS_SHOWN, parts, weight), weight)
        return [reason for reason in shown if reason.weight > 0]

    def to_bytes(self) -> bytes:
        """An `.npz` file. The names are JSON, since NumPy would pad each to the length of the longest."""
        space, arrays = self.space.stored()
        header = {
            "format": FORMAT,
            "labels": self.labels,
            "calibration": self.calibration,
            "profile": self.profile,
            "space": space,
        }
        arrays |= {"weights": self.weights, "intercepts": self.intercepts}
        file = io.BytesIO()
        np.savez_compressed(file, header=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        try:
            with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
                header = json.loads(arrays["header"].tobytes())
                if header["format"] != FORMAT:
                    raise ValueError(f"Its format is {header['format']}.")
                fields = header["space"]
                kind = TreeSpace if "roots" in fields else CueSpace if "encoder" in fields else PaperSpace
                return cls(
                    tuple(header["labels"]),
                    kind.restored(fields, arrays),
                    arrays["weights"],
                    arrays["intercepts"],
                    Calibration(*header["calibration"]),
                    profile=ScoreProfile(*header["profile"]) if header.get("profile") else None,
                )
        except (EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile) as error:
            raise ValueError(
                "This is not a stored classifier of this version, or it is damaged. Train it again."
            ) from error


def _best_two(scores: Matrix) -> list[list[int]]:
    """The columns of each row's best two scores. A single label is its own runner-up."""
    order = np.argsort(-scores, axis=1, kind="stable")
    pairs: list[list[int]] = order[:, [0, min(1, scores.shape[1] - 1)]].tolist()
    return pairs


def _batches(size: int) -> Iterator[slice]:
    return (slice(start, start + BATCH) for start in range(0, size, BATCH))


def _nearest(design: Design, training: Design) -> Iterator[list[int]]:
    for rows in _batches(len(design)):
        cosines = design.take(rows).cosines(training)
        each, picks = np.arange(len(cosines)), []
        for _ in range(NEIGHBOURS_SHOWN):  # far quicker than sorting every row
            best = cosines.argmax(axis=1)
            picks.append(np.where(cosines[each, best] > 0, best, -1))
            cosines[each, best] = 0
        yield from ([place for place in row if place >= 0] for row in np.transpose(picks).tolist())
