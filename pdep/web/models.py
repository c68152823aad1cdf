"""Training models, and putting them to work."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from annotations.models import Role
from annotations.permissions import Actor
from annotations.queries import catalogue, learning
from annotations.services import jobs
from annotations.services.predicting import plan_evaluation, plan_predict
from annotations.services.training import plan_training, plan_working_model
from classifiers.recipes import DEFAULT_RECIPE, RECIPES


@require_safe
def models(request: HttpRequest, inventory: str) -> HttpResponse:
    actor = Actor.of(request.user)
    found = catalogue.inventory(actor, inventory)
    context = {
        "inventory": found,
        "models": learning.summaries(actor, found),
        "corpora": catalogue.corpora(actor, found),
        "all_corpora": catalogue.all_corpora(actor),
        "recipes": RECIPES.values(),
        "default_recipe": DEFAULT_RECIPE,
    }
    return render(request, "models/models.html", context)


@require_POST
def train(request: HttpRequest, inventory: str) -> HttpResponse:
    actor, form = Actor.of(request.user), request.POST
    actor.require(Role.EDITOR)
    found = catalogue.inventory(actor, inventory)
    if "name" in form:
        corpora = catalogue.named_corpora(actor, form.getlist("corpus"))
        plan = plan_training(
            actor, found, form.get("name", ""), corpora, recipe=form.get("recipe", DEFAULT_RECIPE)
        )
    else:
        plan = plan_working_model(actor, found, form.get("preposition", ""))
    return redirect("job", jobs.start(plan).id)


@require_POST
def run(request: HttpRequest, name: str) -> HttpResponse:
    actor = Actor.of(request.user)
    actor.require(Role.EDITOR)
    plan = plan_evaluation if "evaluate" in request.POST else plan_predict
    corpora = catalogue.named_corpora(actor, request.POST.getlist("corpus"))
    return redirect("job", jobs.start(plan(actor, catalogue.trained_model(actor, name), corpora)).id)
