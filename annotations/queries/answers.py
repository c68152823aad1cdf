"""Answers, spelt out."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from annotations.database import batched
from annotations.formats.records import Choice
from annotations.models import Answer
from annotations.models.dictionary import natural_order


class Spelt(NamedTuple):
    sense_ids: tuple[int, ...] = ()
    labels: tuple[str, ...] = ()
    mark: str = ""

    def __str__(self) -> str:
        return self.mark or " ".join(self.labels)

    @property
    def choice(self) -> Choice | None:
        return Choice(self.labels, self.mark) if self.labels or self.mark else None


UNTAGGED = Spelt()


def spell(answer_ids: Iterable[int | None]) -> dict[int | None, Spelt]:
    """What each answer says. None, which is no answer, is always among the keys."""
    senses: dict[int, list[tuple[str, int]]] = defaultdict(list)
    spelt: dict[int | None, Spelt] = {None: UNTAGGED}
    for batch in batched(set(filter(None, answer_ids))):
        rows = Answer.objects.filter(id__in=batch).values_list("id", "mark", "senses__label", "senses__id")
        for answer, mark, label, sense in rows:
            if mark:
                spelt[answer] = Spelt(mark=mark)
            else:
                senses[answer].append((label, sense))
    for answer, pairs in senses.items():
        labels, ids = zip(*sorted(pairs, key=lambda pair: natural_order(pair[0])), strict=True)
        spelt[answer] = Spelt(ids, labels)
    return spelt
