"""The review queue."""

from dataclasses import replace
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from annotations.models import Inventory, Role, TrainedModel
from annotations.permissions import Actor
from annotations.queries import catalogue
from annotations.queries import review as queries
from annotations.queries.answers import Spelt
from annotations.queries.dictionary import alphabetical
from annotations.queries.scope import Scope
from pdep.web.legend import Legend
from pdep.web.listing import rows_wanted
from pdep.web.navigation import open_preposition

PAGE = 50
ORDERS = {"surest": "-lead", "doubtful": "lead", "corpus": "instance"}


def _models(
    request: HttpRequest, inventory: Inventory, preposition: str = ""
) -> tuple[TrainedModel | None, list[TrainedModel]]:
    """The model that the address names, or else the one trained last; and those to choose from."""
    models = catalogue.recent_models(Actor.of(request.user), inventory, preposition)
    named = [model for model in models if model.name == request.GET.get("model")]
    return next(iter(named or models), None), models


@require_safe
def queues(request: HttpRequest, inventory: str) -> HttpResponse:
    actor = Actor.of(request.user)
    actor.require(Role.LEXICOGRAPHER)
    found = catalogue.inventory(actor, inventory)
    model, models = _models(request, found)
    sizes = queries.queue_sizes(actor, model, Scope(found, catalogue.corpora(actor, found))) if model else {}
    context = {
        "inventory": found,
        "model": model,
        "models": models,
        "queues": sorted(sizes.items(), key=lambda pair: alphabetical(pair[0])),
        "total": sum(sizes.values()),
    }
    return render(request, "review/queues.html", context)


def _queue(request: HttpRequest, model: TrainedModel, scope: Scope, legend: Legend) -> dict[str, Any]:
    actor, skipped = Actor.of(request.user), bool(request.GET.get("skipped"))
    waiting = queries.queue(actor, model, scope, skipped=skipped)
    by_label = {sense.label: sense for sense in legend.senses}
    if sense := by_label.get(request.GET.get("predicted", "")):
        waiting = waiting.filter(answer__senses=sense)
    waiting = waiting.order_by(ORDERS.get(request.GET.get("order", ""), "-lead"), "instance")
    if wanted := rows_wanted(request):
        waiting = waiting.filter(instance__in=wanted)
    listed = list(waiting.values_list("instance", "id"))

    def option(tag: Spelt) -> dict[str, str]:
        definition = legend.definitions[tag.sense_ids[0]] if tag.sense_ids else ""
        return {"label": str(tag), "hue": legend.hue(tag), "definition": definition}

    return {
        "rows": [
            (row, option(row.answer), option(row.runner_up))
            for row in queries.suggestions(scope, list(waiting[: len(wanted) or PAGE]))
        ],
        "total": len(listed),
        "skipped": skipped,
        "skipped_count": queries.queue(actor, model, scope, skipped=True).count(),
        "listing": {"ids": [instance for instance, _ in listed], "predictions": [key for _, key in listed]},
    }


@require_safe
def review(request: HttpRequest, inventory: str, preposition: str) -> HttpResponse:
    actor = Actor.of(request.user)
    actor.require(Role.LEXICOGRAPHER)
    scope = everything = open_preposition(actor, inventory, preposition)
    if corpus := request.GET.get("corpus"):
        scope = replace(scope, corpora=catalogue.named_corpora(actor, [corpus]))
    model, models = _models(request, scope.inventory, scope.preposition)
    legend = Legend(scope)
    context = {
        "inventory": scope.inventory,
        "preposition": scope.preposition,
        "legend": legend,
        "model": model,
        "models": models,
        "corpora": everything.corpora,
    }
    template = "review/rows.html" if rows_wanted(request) else "review/queue.html"
    return render(request, template, context | (_queue(request, model, scope, legend) if model else {}))
