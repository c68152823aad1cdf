"""Stored features, read for a distribution or a classifier."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import chain

from django.db.models import QuerySet

from annotations.database import batched
from annotations.errors import RefusedError
from annotations.models import FoundWord, Instance, WordValues
from annotations.queries.answers import Spelt
from annotations.queries.scope import Scope
from classifiers.distributions import Distribution, distribution
from classifiers.features import VERSION
from classifiers.selectors import split_feature


def unparsed(instances: QuerySet[Instance]) -> QuerySet[Instance]:
    return instances.exclude(features_version=VERSION).exclude(start=None)


@dataclass(frozen=True)
class FeatureCounts:
    counts: Distribution[int | None]  # grouped by answer
    answers: dict[int | None, Spelt]
    instances: int
    copies: int  # instances left out because their target stands in another open corpus

    def values(self) -> list[tuple[str, int]]:
        return self.counts.ranked()

    def by_sense(self) -> dict[str, dict[str, int]]:
        """For each value, its count by label. A tag of several senses counts for each of them."""
        found: dict[str, dict[str, int]] = defaultdict(dict)
        for answer, counts in self.counts.by_group.items():
            for label in self.answers[answer].labels:
                for value, count in counts.items():
                    senses = found[value]
                    senses[label] = senses.get(label, 0) + count
        return found


def values_of(scope: Scope, feature: str) -> tuple[dict[int, list[int]], dict[int, list[str]]]:
    """A wfr:fer of the open instances, factored: each instance's words, and each word's values."""
    try:
        finding, extraction = split_feature(feature)
    except ValueError as error:
        raise RefusedError(str(error)) from None
    words: dict[int, list[int]] = {target.id: [] for target in scope.targets}
    found = FoundWord.objects.filter(instance__in=scope.widened().instances().values("id"), rule=finding)
    for instance, word in found.values_list("instance", "word"):
        if instance in words:
            words[instance].append(word)
    values: dict[int, list[str]] = {}
    for batch in batched(set(chain.from_iterable(words.values()))):
        described = WordValues.objects.filter(word__in=batch, rule=extraction).values_list("word", "packed")
        values |= {word: WordValues.unpack(packed) for word, packed in described}
    return words, values


def feature_counts(scope: Scope, feature: str) -> FeatureCounts:
    """The distribution of a wfr:fer over the open instances."""
    words, values = values_of(scope, feature)
    targets = scope.distinct_targets
    counts = distribution([(target.answer, words[target.id]) for target in targets], values)
    return FeatureCounts(counts, scope.answers, len(targets), len(scope.targets) - len(targets))
