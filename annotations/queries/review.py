"""The review queue: predictions for instances that have no tag."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Count, Exists, OuterRef, QuerySet

from annotations.models import Prediction, Skip, Tag, TrainedModel
from annotations.permissions import Actor
from annotations.queries.answers import Spelt, spell
from annotations.queries.concordance import Line, lines
from annotations.queries.scope import Scope


def predictions(model: TrainedModel, scope: Scope) -> QuerySet[Prediction]:
    fits = model.fits.filter(current=True)
    if scope.preposition:
        fits = fits.filter(preposition=scope.preposition)
    found = Prediction.objects.filter(fit__in=fits, instance__corpus__in=scope.corpora)
    return found.filter(instance__in=scope.instances().values("id")) if scope.selectors else found


def queue(actor: Actor, model: TrainedModel, scope: Scope, *, skipped: bool = False) -> QuerySet[Prediction]:
    """What waits for this person or, with `skipped`, what they have put aside."""
    here = {"instance": OuterRef("instance"), "inventory": model.inventory_id}
    tagged = Exists(Tag.objects.filter(answer__isnull=False, **here))
    put_aside = Exists(Skip.objects.filter(user=actor.user_id, **here))
    return predictions(model, scope).filter(~tagged, put_aside if skipped else ~put_aside)


def queue_sizes(actor: Actor, model: TrainedModel, scope: Scope) -> dict[str, int]:
    return dict(queue(actor, model, scope).values_list("fit__preposition").annotate(count=Count("*")))


class Suggestion(NamedTuple):
    id: int
    line: Line
    answer: Spelt
    runner_up: Spelt
    lead: float


def suggestions(scope: Scope, page: Sequence[Prediction]) -> list[Suggestion]:
    answers = spell(answer for found in page for answer in (found.answer_id, found.runner_up_id))
    shown = {line.id: line for line in lines(scope, [found.instance_id for found in page])}
    return [
        Suggestion(
            found.id,
            shown[found.instance_id],
            answers[found.answer_id],
            answers[found.runner_up_id],
            found.lead,
        )
        for found in page
    ]
