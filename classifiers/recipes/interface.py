"""What a recipe takes and what it gives."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from classifiers.features.lexicons import LexicalEntry
from classifiers.text.contexts import Context

if TYPE_CHECKING:
    from classifiers.encoding.schemes import Vectors

Labels = Sequence[Sequence[str]]
"""For each instance, its label or its alternative labels."""

FOCUS_WEIGHT = 0.5
"""An instance with a lower weight is taken to be of another kind than those to be predicted."""


class Examples(NamedTuple):
    """Instances with their features, factored by word."""

    words: Sequence[Mapping[str, Sequence[int]]]
    """For each instance, the keys of the words that each word-finding rule picked."""
    values: Mapping[int, Mapping[str, Sequence[str]]]
    """For each word's key, the values that each extraction rule gave."""
    contexts: Sequence[Context | None] = ()
    """For each instance, its context, or None if it has no target. Not every recipe needs them."""
    vectors: "Vectors | None" = None
    """For each instance, the row that `encode` gave."""
    prepositions: Sequence[str] = ()
    """For each instance. Only a lexicon needs them."""
    lexicon: Sequence[LexicalEntry] = ()

    @classmethod
    def of(cls, contexts: Sequence[Context | None], vectors: "Vectors | None" = None) -> "Examples":
        """Examples without wfr:fer features, for a recipe that reads only contexts and vectors."""
        return cls([{}] * len(contexts), {}, contexts, vectors)

    def joined(self, others: "Examples") -> "Examples":
        """The contexts and vectors of these, and then of the others."""
        import numpy as np

        parts = [part.vectors for part in (self, others) if part.vectors is not None]
        return Examples.of([*self.contexts, *others.contexts], np.vstack(parts) if parts else None)

    def take(self, positions: Iterable[int]) -> "Examples":
        """The instances at these positions."""
        rows = list(positions)
        return Examples(
            [self.words[row] for row in rows],
            self.values,
            [self.contexts[row] for row in rows] if self.contexts else (),
            None if self.vectors is None else self.vectors[rows],
            [self.prepositions[row] for row in rows] if self.prepositions else (),
            self.lexicon,
        )


class Background(NamedTuple):
    """Teaching material, such as the example bank. Tags outweigh it, the more so as there are more."""

    examples: Examples
    labels: Labels


class Ranking(NamedTuple):
    label: str
    runner_up: str | None
    lead: float
    """The best score minus the runner-up's. It is 0 where the classifier has nothing to go on."""
    confidence: float
    """The probability that the label is right."""
    runner_up_confidence: float


class HeldOutRanking(NamedTuple):
    """What a classifier that saw neither a training instance nor a copy of its sentence makes of it."""

    ranking: Ranking
    probability: float
    """Of the instance's own label, or of any of its alternatives. The lowest are the likely mistakes."""


class Reason(NamedTuple):
    feature: str
    weight: float
    """How much of the lead over the runner-up it accounts for."""


class Reasons(NamedTuple):
    features: list[Reason]
    """Heaviest first."""
    nearest: list[int]
    """Positions among the training instances, nearest first."""


class Classifier(Protocol):
    @property
    def labels(self) -> tuple[str, ...]:
        """The labels that it was trained on, commonest first."""

    @property
    def commonest(self) -> str: ...

    @property
    def feature_count(self) -> int: ...

    @property
    def encoder(self) -> str | None:
        """The name of the vectors that its examples must have, if any."""

    @property
    def needs_contexts(self) -> bool: ...

    def rank(self, examples: Examples, texts: Sequence[int | None] | None = None) -> list[Ranking]:
        """`texts` numbers the text or corpus of each instance, so that the confidence is adapted to it.

        An instance whose text is None is ranked by itself. No label depends on `texts`.
        """

    def held_out(self) -> list[HeldOutRanking]:
        """A ranking for each training instance. A classifier that was loaded from bytes cannot give them."""

    def reasons(self, examples: Examples, training: Examples | None = None) -> list[Reasons]:
        """Why each instance is ranked as it is. The nearest instances are sought in `training`."""

    def to_bytes(self) -> bytes: ...


@dataclass(frozen=True)
class Recipe:
    """A way to train a classifier."""

    name: str
    description: str
    settings: dict[str, Any]
    """Recorded with each model, and given to `train` as keyword arguments."""
    train: Callable[..., Classifier]
    needs_contexts: bool = False
    takes_background: bool = False
    """Whether `fit` can be given weights and a background."""

    @property
    def encoder(self) -> str | None:
        """The name of the vectors that its examples must have, if any."""
        return self.settings.get("encoder")

    def without_encoder(self) -> "Recipe":
        return replace(
            self, settings={name: value for name, value in self.settings.items() if name != "encoder"}
        )

    def for_translations(self) -> "Recipe":
        """Translators differ on the same words, so one instance must count for far less than a sense tag."""
        tolerant = {"ridge": 1.5, "balance": 0.0} if "ridge" in self.settings else {}
        return replace(self, settings=self.settings | tolerant)

    def fit(
        self,
        examples: Examples,
        labels: Labels,
        seed: int = 0,
        *,
        weights: Sequence[float] | None = None,
        background: Background | None = None,
    ) -> Classifier:
        """Train on instances that each have one label, or several as alternatives.

        `weights` says how much each counts, where 1 is usual; see also `FOCUS_WEIGHT`. With a background
        there need be no instances. It is never held out, and the confidence's power is not fitted to it.
        """
        if len(labels) != len(examples.words):
            raise ValueError(f"There are {len(examples.words)} instances, but labels for {len(labels)}.")
        if not labels and not background:
            raise ValueError("There are no instances to train on.")
        if any(isinstance(alternatives, str) or not alternatives for alternatives in labels):
            raise ValueError('Give each instance a list of one or more labels, such as ["2(1a)"].')
        if weights is None and background is None:
            return self.train(examples, labels, seed=seed, **self.settings)
        if not self.takes_background:
            raise ValueError(f"The recipe {self.name} takes no weights and no background.")
        return self.train(
            examples, labels, seed=seed, weights=weights, background=background, **self.settings
        )
