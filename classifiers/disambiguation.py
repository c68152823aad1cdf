"""Raw text in, the senses of its prepositions out."""

import re
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from classifiers.contexts import Context, Span
from classifiers.encoding import encode
from classifiers.parsing import parse
from classifiers.recipes import Classifier, Examples, Ranking, load
from classifiers.recipes.examples import examples_at
from classifiers.spotting import Spotter, sentences

POOLED = ""
"""The key of the classifier that serves every preposition without one of its own."""
BATCH = 500

_SURROGATE = re.compile("[\\ud800-\\udfff]")
"""JSON can carry half of a character, which no tokenizer can take."""
_ONE_AT_A_TIME = threading.Lock()
"""A process has one parser and one encoder, and neither is safe to share among threads."""


class Outcome(NamedTuple):
    """What a classifier's label stands for."""

    label: str
    definition: str = ""
    sense_class: str = ""
    is_mark: bool = False


class Excerpt(NamedTuple):
    text: str
    start: int
    end: int


class Role(NamedTuple):
    """What a second model, whose senses all prepositions share, makes of the same target."""

    label: str
    definition: str
    confidence: float


class Reading(NamedTuple):
    """A preposition and its sense. Offsets count code points in the text as it was given."""

    text_index: int
    """Which of the texts it is in, from 0."""
    preposition: str
    start: int
    end: int
    sense: str
    definition: str
    sense_class: str
    is_mark: bool
    confidence: float
    runner_up: str | None
    runner_up_confidence: float
    governor: Excerpt | None
    complement: Excerpt | None
    sentence: Span
    role: Role | None = None

    def as_dict(self) -> dict[str, Any]:
        """The fields as JSON would have them, with `class` for `sense_class`."""
        return {
            "class" if name == "sense_class" else name: value._asdict()
            if isinstance(value, Excerpt | Role)
            else value
            for name, value in self._asdict().items()
            if name != "role" or value
        } | {"sentence": {"start": self.sentence[0], "end": self.sentence[1]}}


class Disambiguator:
    def __init__(
        self,
        name: str,
        classifiers: Mapping[str, bytes],
        prepositions: Iterable[str],
        outcomes: Mapping[str, Outcome],
    ) -> None:
        """A classifier's bytes are asked for when its preposition is first met.

        A preposition that no classifier serves is not reported. It is still looked for, so that the
        *of* in *because of* is not taken for a preposition by itself.
        """
        self.name = name
        self._stored = classifiers
        self._keys = frozenset(classifiers)
        self._loaded: dict[str, Classifier] = {}
        self._spotter = Spotter({*prepositions, *self._keys})
        self._outcomes = outcomes

    def disambiguate(self, texts: Iterable[str], roles: "Disambiguator | None" = None) -> Iterator[Reading]:
        """The readings of each text in turn, from left to right. With `roles`, each has its role too."""
        if roles and POOLED not in roles._keys:
            raise ValueError(f"{roles.name} is no model of roles: each preposition has its own senses there.")
        if isinstance(texts, str):
            raise TypeError("Give a list of texts, even if there is only one.")
        waiting = (
            (index, Excerpt(text[start:end], start, end))
            for index, text in enumerate(_SURROGATE.sub("\ufffd", text) for text in texts)
            for start, end in sentences(text)
        )
        while batch := list(islice(waiting, BATCH)):
            with _ONE_AT_A_TIME:
                readings = list(self._read(batch, roles))
            yield from readings

    def _read(self, batch: Sequence[tuple[int, Excerpt]], roles: "Disambiguator | None") -> Iterator[Reading]:
        places, targets = [], []
        for place, parsed in zip(batch, parse([sentence.text for _, sentence in batch]), strict=True):
            for preposition, start, end in self._spotter.spot(parsed):
                if preposition in self._keys or POOLED in self._keys:
                    places.append(place)
                    targets.append((preposition, parsed, start, end))
        examples = examples_at(targets)
        rankings = self._rank(examples, [preposition for preposition, *_ in targets])
        others = roles._rank(examples, examples.prepositions) if roles else {}
        for row, context in enumerate(filter(None, examples.contexts)):
            role = Role(*roles._outcome(others[row].label)[:2], others[row].confidence) if roles else None
            yield self._reading(*places[row], context, rankings[row])._replace(role=role)

    def _rank(self, examples: Examples, prepositions: Sequence[str]) -> dict[int, Ranking]:
        served = defaultdict(list)
        for row, preposition in enumerate(prepositions):
            served[preposition if preposition in self._keys else POOLED].append(row)
        rankings: dict[int, Ranking] = {}
        for key, rows in served.items():
            if key not in self._loaded:
                self._loaded[key] = load(self._stored[key])
            classifier, chosen = self._loaded[key], examples.take(rows)
            if classifier.encoder:
                chosen = chosen._replace(vectors=encode(classifier.encoder, chosen.contexts))
            rankings.update(zip(rows, classifier.rank(chosen), strict=True))
        return rankings

    def _outcome(self, label: str) -> Outcome:
        return self._outcomes.get(label, Outcome(label))

    def _reading(self, index: int, sentence: Excerpt, context: Context, ranking: Ranking) -> Reading:
        def excerpt(span: Span | None) -> Excerpt | None:
            if span is None:
                return None
            return Excerpt(sentence.text[slice(*span)], sentence.start + span[0], sentence.start + span[1])

        outcome = self._outcome(ranking.label)
        return Reading(
            text_index=index,
            preposition=context.preposition,
            start=sentence.start + context.start,
            end=sentence.start + context.end,
            sense=outcome.label,
            definition=outcome.definition,
            sense_class=outcome.sense_class,
            is_mark=outcome.is_mark,
            confidence=ranking.confidence,
            runner_up=None if ranking.runner_up is None else self._outcome(ranking.runner_up).label,
            runner_up_confidence=ranking.runner_up_confidence,
            governor=excerpt(context.governor),
            complement=excerpt(context.complement),
            sentence=(sentence.start, sentence.end),
        )
