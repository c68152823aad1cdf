"""Prepositions and senses, with their counts."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from django.db.models import Count, QuerySet, prefetch_related_objects

from annotations.errors import NotFoundError
from annotations.models import Corpus, Instance, Inventory, Sense
from annotations.models.dictionary import natural_order
from annotations.permissions import Actor
from annotations.queries import catalogue
from annotations.queries.answers import spell
from annotations.queries.scope import Scope, counted_once


def alphabetical(preposition: str) -> tuple[str, str]:
    """A sort key that files 'cept under C."""
    return re.sub(r"^\W+", "", preposition), preposition


def in_order(senses: Iterable[Sense]) -> list[Sense]:
    return sorted(senses, key=lambda sense: (alphabetical(sense.preposition), natural_order(sense.label)))


def senses_of(inventory: Inventory, preposition: str) -> QuerySet[Sense]:
    """The senses that an instance of the preposition can be tagged with."""
    return inventory.senses.filter(preposition=preposition)


def with_boxes(senses: list[Sense]) -> list[Sense]:
    prefetch_related_objects(senses, "box")
    return senses


def sense(actor: Actor, sense_id: int) -> Sense:
    senses = Sense.objects.filter(inventory__in=catalogue.inventories(actor))
    if found := senses.select_related("inventory", "box").filter(id=sense_id).first():
        return found
    raise NotFoundError(f"There is no sense with the id {sense_id}.")


@dataclass
class Headword:
    name: str
    senses: int = 0
    provisional: int = 0
    instances: dict[str, int] = field(default_factory=dict)  # by the name of the corpus


def prepositions(inventory: Inventory, corpora: Sequence[Corpus]) -> list[Headword]:
    """Every preposition that has a sense or an instance."""
    found: dict[str, Headword] = {}
    for name, status, count in inventory.senses.values_list("preposition", "status").annotate(Count("id")):
        headword = found.setdefault(name, Headword(name))
        if status == Sense.Status.ACTIVE:
            headword.senses = count
        elif status == Sense.Status.PROVISIONAL:
            headword.provisional = count
    names = {corpus.id: corpus.name for corpus in corpora}
    counts = Instance.objects.filter(corpus__in=names).values_list("preposition", "corpus")
    for name, corpus, count in counts.annotate(count=Count("*")):
        found.setdefault(name, Headword(name)).instances[names[corpus]] = count
    return [found[name] for name in sorted(found, key=alphabetical)]


def check_preposition(scope: Scope) -> None:
    if not (senses_of(scope.inventory, scope.preposition).exists() or scope.widened().instances().exists()):
        raise NotFoundError(f'{scope.inventory} has no preposition "{scope.preposition}".')


@dataclass
class Usage:
    """Counts of instances. In `total`, a target that stands in two corpora counts once."""

    total: int = 0
    by_corpus: Counter[int] = field(default_factory=Counter)


def usage(scope: Scope) -> dict[int | str | None, Usage]:
    """The use of each sense (by its id), of each mark (by its text), and of no tag at all (None)."""
    targets = scope.targets()
    answers = spell(target.answer for target in targets)
    counts: dict[int | str | None, Usage] = defaultdict(Usage)

    def usages(answer: int | None) -> list[Usage]:
        spelt = answers[answer]
        return [counts[sense] for sense in spelt.sense_ids] or [counts[spelt.mark or None]]

    for (answer, corpus), count in Counter((target.answer, target.corpus) for target in targets).items():
        for found in usages(answer):
            found.by_corpus[corpus] += count
    for answer, count in Counter(target.answer for target in counted_once(targets)).items():
        for found in usages(answer):
            found.total += count
    return counts
