"""A set of instances that someone has open."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from django.db.models import F, FilteredRelation, Q, QuerySet

from annotations.models import Corpus, Instance, Inventory
from annotations.queries.selectors import condition


class Target(NamedTuple):
    """As much of an instance as counting needs."""

    id: int
    corpus: int
    sentence: int
    start: int | None
    answer: int | None


@dataclass(frozen=True)
class Scope:
    inventory: Inventory
    corpora: Sequence[Corpus]
    preposition: str = ""  # empty: every preposition
    selectors: tuple[str, ...] = ()  # all must hold

    def narrowed(self, *selectors: str) -> "Scope":
        return replace(self, selectors=(*self.selectors, *filter(str.strip, selectors)))

    def widened(self) -> "Scope":
        return replace(self, selectors=())

    def instances(self) -> QuerySet[Any]:
        """Each has `tag`, its tag in the inventory, and `answer`, which is None where it is untagged."""
        found = Instance.objects.filter(corpus__in=self.corpora)
        if self.preposition:
            found = found.filter(preposition=self.preposition)
        found = found.annotate(tag=FilteredRelation("tags", condition=Q(tags__inventory=self.inventory)))
        found = found.annotate(answer=F("tag__answer"))
        return found.filter(*(condition(selector, self.inventory) for selector in self.selectors))

    def targets(self) -> list[Target]:
        rows = self.instances().values_list("id", "corpus", "sentence", "start", "answer")
        return sorted(map(Target._make, rows))


def counted_once(targets: Sequence[Target]) -> list[Target]:
    """Where the same target stands in several corpora, keep one corpus's copies: the first with a tag."""
    home = {(sentence, start): corpus for _, corpus, sentence, start, _ in reversed(targets)}
    if len(home) == len(targets):
        return list(targets)
    home |= {(sentence, start): corpus for _, corpus, sentence, start, tag in reversed(targets) if tag}
    return [target for target in targets if home[target.sentence, target.start] == target.corpus]
