"""Raw text in, the senses of its prepositions out."""

import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

from classifiers.encoding import encode
from classifiers.parsing import parse
from classifiers.readings import Excerpt, LabelMeaning, Reading, RoleReading
from classifiers.recipes import Classifier, Examples, Ranking, load
from classifiers.recipes.examples import context_at, examples_at
from classifiers.spotting import Spot, Spotter, streamed_sentences
from classifiers.text.contexts import Context, Span
from classifiers.text.parses import Parse

POOLED = ""
"""The key of the classifier that serves every preposition without one of its own."""
BATCH = 500
"""Sentences. A longer text is read in stretches of so many, and the confidence is adapted to each."""

Text = str | Iterable[str]
"""A text, whole or in pieces, such as the lines of an open file."""

_ONE_AT_A_TIME = threading.Lock()
"""A process has one parser, which is not safe to share among threads."""


def _batches(texts: Iterable[Text]) -> Iterator[list[tuple[int, Excerpt]]]:
    """The sentences, each with its text's index. Where a text is cut does not depend on the other texts."""
    batch: list[tuple[int, Excerpt]] = []
    for index, text in enumerate(texts):
        sentences = streamed_sentences([text] if isinstance(text, str) else text)
        while stretch := list(islice(sentences, BATCH)):
            if len(batch) + len(stretch) > BATCH:
                yield batch
                batch = []
            batch += [(index, Excerpt(sentence, start, start + len(sentence))) for start, sentence in stretch]
            if len(batch) == BATCH:
                yield batch
                batch = []
    if batch:
        yield batch


class Disambiguator:
    notice = ""
    """What its user should be told, such as that it is doing without its encoder."""
    bank_sentences = 0
    """Of an exported model: how many model-written sentences of the example bank it learnt from."""

    def __init__(
        self,
        name: str,
        classifiers: Mapping[str, bytes],
        prepositions: Iterable[str],
        outcomes: Mapping[str, LabelMeaning],
    ) -> None:
        """A classifier's bytes are asked for when its preposition is first met, and then its outcomes."""
        self.name = name
        self._stored = classifiers
        self._keys = frozenset(classifiers)
        self._loaded: dict[str, Classifier] = {}
        self._spotter = Spotter({*prepositions, *self._keys})
        self._outcomes = outcomes

    def disambiguate(self, texts: Iterable[Text], roles: "Disambiguator | None" = None) -> Iterator[Reading]:
        """The readings of each text in turn, from left to right. With `roles`, each has its role too."""
        if roles and POOLED not in roles._keys:
            raise ValueError(f"{roles.name} is no model of roles: each preposition has its own senses there.")
        if isinstance(texts, str):
            raise TypeError("Give a list of texts, even if there is only one.")
        for batch in _batches(texts):
            with _ONE_AT_A_TIME:
                readings = list(self._read(batch, roles))
            yield from readings

    def _spots(self, parsed: Parse) -> list[Spot]:
        """The places in a sentence that are worth ranking."""
        return self._spotter.spot(parsed)

    def _kept(self, ranked: Mapping[Spot, Ranking | None]) -> list[Spot]:
        """The spots of a sentence that get a reading."""
        return list(ranked)

    def _read(self, batch: Sequence[tuple[int, Excerpt]], roles: "Disambiguator | None") -> Iterator[Reading]:
        parses = parse([sentence.text for _, sentence in batch])
        spots = [self._spots(parsed) for parsed in parses]
        contexts = [
            context_at(spot.preposition, parsed, spot.start, spot.end)
            for parsed, own in zip(parses, spots, strict=True)
            for spot in own
        ]
        # Words that may be no prepositions, such as infinitive "to", would distort the senses' shares.
        texts = [
            index if spot.is_prepositional else None
            for (index, _), own in zip(batch, spots, strict=True)
            for spot in own
        ]
        rankings = self._rank(contexts, texts)
        role_rankings = roles._rank(contexts, texts) if roles else {}

        first_row = 0
        for (index, sentence), own in zip(batch, spots, strict=True):
            rows = {spot: row for row, spot in enumerate(own, first_row)}
            first_row += len(own)
            for spot in self._kept({spot: rankings.get(row) for spot, row in rows.items()}):
                row = rows[spot]
                reading = self._reading(index, sentence, contexts[row], rankings.get(row))
                yield reading._replace(role=roles._role(role_rankings[row])) if roles else reading

    def _rank(self, contexts: Sequence[Context], texts: Sequence[int | None]) -> dict[int, Ranking]:
        """Rank each context that a classifier serves. The keys are positions in `contexts`."""
        served = defaultdict(list)
        for row, context in enumerate(contexts):
            key = context.preposition if context.preposition in self._keys else POOLED
            if key in self._keys:
                served[key].append(row)
        for key in served.keys() - self._loaded.keys():
            self._loaded[key] = load(self._stored[key])

        # All are encoded together, since one pass of the encoder serves the prepositions of a sentence.
        encoders = {self._loaded[key].encoder for key in served}
        vectors = {}
        for encoder in filter(None, encoders):
            keys = [key for key in served if self._loaded[key].encoder == encoder]
            wanted = {row for key in keys for row in served[key]}
            chosen = [context if row in wanted else None for row, context in enumerate(contexts)]
            vectors[encoder] = encode(encoder, chosen, every_core=True)

        rankings: dict[int, Ranking] = {}
        for key, rows in served.items():
            classifier = self._loaded[key]
            own = [contexts[row] for row in rows]
            if classifier.needs_contexts:
                examples = Examples.of(own, vectors[classifier.encoder][rows] if classifier.encoder else None)
            else:
                examples = examples_at(context[:4] for context in own)
            ranked = classifier.rank(examples, [texts[row] for row in rows])
            rankings.update(zip(rows, ranked, strict=True))
        return rankings

    def _outcome(self, label: str) -> LabelMeaning:
        return self._outcomes.get(label, LabelMeaning(label))

    def _role(self, ranking: Ranking) -> RoleReading:
        outcome = self._outcome(ranking.label)
        return RoleReading(outcome.label, outcome.definition, ranking.confidence)

    def _reading(self, index: int, sentence: Excerpt, context: Context, ranking: Ranking | None) -> Reading:
        def excerpt(span: Span | None) -> Excerpt | None:
            if span is None:
                return None
            return Excerpt(sentence.text[slice(*span)], sentence.start + span[0], sentence.start + span[1])

        reading = Reading(
            text_index=index,
            preposition=context.preposition,
            start=sentence.start + context.start,
            end=sentence.start + context.end,
            sense=None,
            definition="",
            sense_class="",
            is_mark=False,
            confidence=0.0,
            runner_up=None,
            runner_up_confidence=0.0,
            governor=excerpt(context.governor),
            complement=excerpt(context.complement),
            sentence=(sentence.start, sentence.end),
        )
        if ranking is None:
            return reading._replace(reason=f"{self.name} has not been trained for “{context.preposition}”.")
        outcome = self._outcome(ranking.label)
        return reading._replace(
            sense=outcome.label,
            definition=outcome.definition,
            sense_class=outcome.sense_class,
            is_mark=outcome.is_mark,
            confidence=ranking.confidence,
            runner_up=None if ranking.runner_up is None else self._outcome(ranking.runner_up).label,
            runner_up_confidence=ranking.runner_up_confidence,
        )
