"""Pasting in a text, to see what a model makes of its prepositions, and keeping it as a corpus."""

from itertools import count
from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from annotations.errors import RefusedError
from annotations.models import Corpus, Inventory, Job, Role
from annotations.permissions import Actor
from annotations.queries.core import catalogue
from annotations.queries.core import jobs as job_queries
from annotations.queries.learning.disambiguation import (
    MAX_TEXT,
    check_length,
    is_built_in,
    model_named,
    model_names,
    readings_of,
    role_models,
)
from annotations.services.core import jobs
from annotations.services.corpora.sampling import plan_sample
from annotations.services.imports.importing import InputFile
from annotations.services.learning.builtin_model import plan_learning
from annotations.services.site import starter
from classifiers.bank import builtin
from pdep.jobs import local
from pdep.web.core.navigation import usual_inventory
from pdep.web.learning.marked_text import by_sentence, marked_up

CORPUS_NAME = "my-text"


def _job_to_wait_for(actor: Actor, pasted: str, awaited: str) -> Job | None:
    """None once the built-in model can read the text at once. `awaited` is the id of an earlier answer."""
    earlier = job_queries.job(actor, int(awaited)) if awaited.isdecimal() and len(awaited) < 19 else None
    if earlier and earlier.running:
        return earlier
    if earlier and earlier.state != Job.State.DONE:
        raise RefusedError(earlier.message or f"The job “{earlier}” was cancelled. Try again.")
    if earlier and earlier.queue == Job.Queue.COMMAND:
        return None
    if (plan := plan_learning(actor, pasted)) is None:
        return None
    # If a worker has done the job and something is still missing, its cache is on another computer.
    if earlier or not job_queries.worker_processes():
        return local.start(plan)
    return jobs.start(plan)


def _readings(request: HttpRequest, actor: Actor, pasted: str, name: str, roles: str) -> dict[str, Any]:
    """For the page: the readings, or the progress of the job that they wait for."""
    check_length(pasted, "disambiguate")
    built_in = is_built_in(actor, name)
    if built_in and (job := _job_to_wait_for(actor, pasted, request.POST.get("job", ""))):
        return {"progress": job_queries.progress([job])[0]}
    model = model_named(actor, name)
    readings = readings_of(actor, model, pasted, roles)
    return {
        "model": model,
        "built_in": built_in,
        "pieces": marked_up(pasted, readings),
        "sentences": by_sentence(pasted, readings),
        "reading_count": len(readings),
    }


def _free_corpus_name() -> str:
    taken = set(Corpus.objects.values_list("name", flat=True))
    if CORPUS_NAME not in taken:
        return CORPUS_NAME
    return next(name for number in count(2) if (name := f"{CORPUS_NAME}-{number}") not in taken)


def _start_sampling(actor: Actor, inventory: Inventory | None, name: str, pasted: str) -> Job:
    data = pasted.encode()
    document = InputFile.of_bytes("pasted text", data)
    with transaction.atomic():
        plan = plan_sample(actor, inventory or starter.load_dictionary(actor), name, [document])
        return jobs.start(plan)


@require_http_methods(["GET", "HEAD", "POST"])
def text(request: HttpRequest, inventory: str = "") -> HttpResponse:
    actor = Actor.of(request.user)
    actor.require(Role.READER)
    if inventory:
        found: Inventory | None = catalogue.inventory(actor, inventory)
    else:
        found = usual_inventory(request, list(catalogue.inventories(actor)))
    pasted = request.POST.get("text", "").replace("\r\n", "\n")
    name = request.POST.get("model", builtin.NAME)
    others = [model for model in role_models(actor) if model.inventory != found]
    roles = request.POST.get("roles", others[0].name if others else "")
    context: dict[str, Any] = {
        "inventory": found,
        "models": model_names(actor, found) if found else [builtin.NAME],
        "model_name": name if pasted else "",
        "text": pasted,
        "limit": MAX_TEXT,
        "role_models": others,
        "roles": roles,
        "corpus_name": request.POST.get("corpus") or _free_corpus_name(),
    }
    # Refusals are shown in place, so that the text is not lost.
    if "corpus" in request.POST:
        actor.require(Role.EDITOR)
        try:
            return redirect("job", _start_sampling(actor, found, request.POST["corpus"], pasted).id)
        except RefusedError as error:
            context["corpus_error"] = str(error)
    if pasted:
        try:
            context |= _readings(request, actor, pasted, name, roles)
        except RefusedError as error:
            context["error"] = str(error)
    template = "learning/readings.html" if "HX-Request" in request.headers else "learning/text.html"
    return render(request, template, context)
