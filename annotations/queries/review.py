"""Predictions, as suggestions to a tagger."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from django.db.models import Count, Exists, OuterRef

from annotations.models import Skip, Tag
from annotations.queries.answers import UNTAGGED, Spelt, answers_beyond, spell
from annotations.queries.scope import Scope

WAITING = "is:untagged is:predicted not is:skipped"
SKIPPED = "is:untagged is:predicted is:skipped"


def queue_sizes(scope: Scope) -> dict[str, int]:
    """How many instances of each preposition are `WAITING`."""
    here = {"instance": OuterRef("instance"), "inventory": scope.inventory}
    tagged = Exists(Tag.objects.filter(answer__isnull=False, **here))
    skipped = Exists(Skip.objects.filter(user=scope.actor.user_id, **here))
    waiting = scope.predictions().filter(~tagged, ~skipped)
    return dict(waiting.values_list("instance__preposition").annotate(count=Count("*")))


class Suggestion(NamedTuple):
    answer: Spelt
    runner_up: Spelt
    lead: float


def suggestions(scope: Scope, instance_ids: Collection[int] | None = None) -> dict[int, Suggestion]:
    """By instance: for those given, or else for the whole of the scope before it was narrowed."""
    found = scope.widened().predictions()
    if instance_ids is not None:
        found = found.filter(instance__in=instance_ids)
    if not (rows := list(found.values_list("instance", "answer", "runner_up", "lead"))):
        return {}
    unusable = set(answers_beyond(scope.inventory, scope.actor.sense_statuses).values_list("id", flat=True))
    answers = spell({answer for row in rows for answer in row[1:3]} - unusable)
    return {
        instance: Suggestion(answers.get(answer, UNTAGGED), answers.get(runner_up, UNTAGGED), lead)
        for instance, answer, runner_up, lead in rows
    }


def briefly(found: Mapping[int, Suggestion]) -> dict[int, tuple[str, str, float]]:
    """As the pages' scripts take them: the two versions, and the lead."""
    versions = {tag: tag.version for tag in {tag for suggestion in found.values() for tag in suggestion[:2]}}
    return {
        key: (versions[best], versions[next_best], round(lead, 2))
        for key, (best, next_best, lead) in found.items()
    }
