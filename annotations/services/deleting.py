"""Deleting a model, or an inventory or a corpus that holds only what was imported, sampled or copied."""

from collections.abc import Iterator
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from annotations.database import batched
from annotations.errors import RefusedError
from annotations.models import (
    Batch,
    Corpus,
    Document,
    Edit,
    Experiment,
    Inventory,
    Job,
    Outcome,
    Role,
    Sentence,
    TrainedModel,
)
from annotations.permissions import Actor
from annotations.queries.history import OF_INSTANCES
from annotations.services.catalogue import record
from annotations.services.training import retire
from annotations.wording import count

NAMED = 5


def _named(lead: str, things: QuerySet[Any]) -> Iterator[str]:
    if names := [str(thing) for thing in things.distinct().order_by("id")]:
        more = f" and {len(names) - NAMED:,} more" if len(names) > NAMED else ""
        yield f"{lead}: {', '.join(names[:NAMED])}{more}"


def obstacles(thing: Inventory | Corpus) -> list[str]:
    """What stands in the way of deleting it."""
    models: QuerySet[TrainedModel]
    if isinstance(thing, Inventory):
        edits = Edit.objects.filter(change__inventory=thing)
        batches, models = (
            Batch.objects.filter(inventory=thing),
            thing.trained_models.filter(fits__current=True),
        )
        experiments = thing.experiments.all()
    else:
        edits = Edit.objects.filter(kind__in=OF_INSTANCES, subject__in=thing.instances.values("id"))
        batches = Batch.objects.filter(assignments__instance__corpus=thing)
        models = TrainedModel.objects.filter(fits__current=True, fits__corpora=thing)
        tested = Outcome.objects.filter(instance__corpus=thing)
        experiments = Experiment.objects.filter(id__in=tested.values("experiment"))
    edited = edits.count()
    return [
        *([f"people have made {count(edited, 'edit')} in it"] if edited else []),
        *_named("it has batches", batches),
        *_named("it has models", models),
        *_named("it is in experiments", experiments),
        *_named("it is in releases", thing.releases.all()),
        *_named("jobs that may be using it are running", Job.objects.filter(state=Job.State.RUNNING)),
    ]


def _delete_corpus(corpus: Corpus) -> None:
    for document in Document.objects.filter(population__corpus=corpus):
        document.text.delete(save=False)
    sentences = set(corpus.instances.values_list("sentence", flat=True))
    corpus.delete()
    for batch in batched(sentences):
        Sentence.objects.filter(id__in=batch, instances=None).delete()


def delete(actor: Actor, thing: Inventory | Corpus) -> None:
    """An inventory's corpora stay, and so do a corpus's inventories."""
    actor.require(Role.EDITOR)
    what = f"{thing._meta.verbose_name} {thing}"
    with transaction.atomic():
        # Every edit takes its inventory's lock, and a corpus can be tagged in any inventory.
        list(Inventory.objects.select_for_update().order_by("id"))
        if reasons := obstacles(thing):
            raise RefusedError(f"The {what} was not deleted, because {'; '.join(reasons)}.")
        if isinstance(thing, Corpus):
            _delete_corpus(thing)
        else:
            thing.delete()
        record(actor, f"Deleted the {what}")


def delete_model(actor: Actor, model: TrainedModel) -> None:
    """With its weights and predictions. Its fits stay, empty, for the tags and the history that cite them."""
    actor.require(Role.EDITOR)
    with transaction.atomic():
        if Job.objects.filter(state=Job.State.RUNNING, subject__model=model.name).exists():
            raise RefusedError(f"A job is using {model}. Cancel it, or wait for it.")
        for preposition in list(model.fits.filter(current=True).values_list("preposition", flat=True)):
            retire(model, preposition)
        record(actor, f"Deleted the model {model}")
