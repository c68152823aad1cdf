"""What a recipe takes and what it gives."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol


class Examples(NamedTuple):
    """Instances with their features, factored by word."""

    words: Sequence[Mapping[str, Sequence[int]]]
    """For each instance, the keys of the words that each word-finding rule picked."""
    values: Mapping[int, Mapping[str, Sequence[str]]]
    """For each word's key, the values that each extraction rule gave."""


class Ranking(NamedTuple):
    label: str
    runner_up: str | None
    lead: float
    """The best score minus the runner-up's. It is 0 where the classifier has nothing to go on."""


class Classifier(Protocol):
    @property
    def labels(self) -> tuple[str, ...]:
        """The labels that it was trained on, commonest first."""

    @property
    def commonest(self) -> str: ...

    @property
    def feature_count(self) -> int: ...

    def rank(self, examples: Examples) -> list[Ranking]: ...

    def to_bytes(self) -> bytes: ...


@dataclass(frozen=True)
class Recipe:
    """A way to train a classifier."""

    name: str
    description: str
    settings: dict[str, Any]
    """Recorded with each model, and given to `train` as keyword arguments."""
    train: Callable[..., Classifier]

    def fit(self, examples: Examples, labels: Sequence[Sequence[str]], seed: int = 0) -> Classifier:
        """Train on instances that each have one label, or several as alternatives."""
        if len(labels) != len(examples.words):
            raise ValueError(f"There are {len(examples.words)} instances, but labels for {len(labels)}.")
        if not labels:
            raise ValueError("There are no instances to train on.")
        if any(isinstance(alternatives, str) or not alternatives for alternatives in labels):
            raise ValueError('Give each instance a list of one or more labels, such as ["2(1a)"].')
        return self.train(examples, labels, seed=seed, **self.settings)
