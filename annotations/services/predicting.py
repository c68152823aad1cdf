"""Writing a model's predictions back."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import Count

from annotations.database import batched, give_way, insert
from annotations.errors import RefusedError
from annotations.models import Corpus, Fit, Instance, Prediction, Role, TrainedModel
from annotations.permissions import Actor
from annotations.queries.features import examples
from annotations.queries.learning import evaluation
from annotations.services.jobs import Plan, Say, Work
from annotations.services.parsing import parse_work
from classifiers.recipes import Classifier, load

BATCH = 5000

Ranked = tuple[int, int, int | None, float]  # instance, answer, runner-up, lead


def plan_predict(actor: Actor, model: TrainedModel, corpora: Sequence[Corpus]) -> Plan:
    actor.require(Role.EDITOR)
    if not corpora:
        raise RefusedError("Choose a corpus to predict.")
    model.inventory.corpora.add(*corpora)
    instances = Instance.objects.filter(corpus__in=corpora)
    sizes = instances.values_list("preposition").annotate(size=Count("*")).order_by("-size")
    arguments = {"model_id": model.id, "corpus_ids": [corpus.id for corpus in corpora]}
    fitted = model.fits.filter(current=True).values("preposition")
    return Plan(
        actor,
        f"Predict {', '.join(corpus.name for corpus in corpora)} with {model}",
        {"kind": "predict", "inventory": model.inventory.name, "model": model.name},
        [
            parse_work(instances.filter(preposition__in=fitted)),
            [Work("predict", f"Predicting “{name}”", arguments | {"preposition": name}) for name, _ in sizes],
        ],
    )


def rank(classifier: Classifier, instance_ids: Sequence[int]) -> list[Ranked]:
    return [
        (instance, int(best), int(runner_up) if runner_up else None, float(lead))
        for batch in batched(instance_ids, BATCH)
        for instance, (best, runner_up, lead) in zip(batch, classifier.rank(examples(batch)), strict=True)
    ]


def store(fit: Fit, ranked: Sequence[Ranked]) -> None:
    columns = ["fit_id", "instance_id", "answer_id", "runner_up_id", "lead"]
    insert(Prediction, columns, ((fit.id, *row) for row in ranked))


def predict(fit: Fit, instance_ids: Sequence[int]) -> None:
    """Predict those of the instances that the fit has not predicted yet."""
    done = set(fit.predictions.values_list("instance", flat=True))
    if not (waiting := [instance for instance in instance_ids if instance not in done]):
        return
    with fit.weights.open() as weights:
        classifier = load(weights.read())
    for batch in batched(waiting, BATCH):
        ranked = rank(classifier, batch)
        with transaction.atomic():
            if not Fit.objects.select_for_update(no_key=True).filter(id=fit.id, current=True).exists():
                raise RefusedError(f"{fit} was trained again meanwhile. Predict again.")
            store(fit, ranked)
        give_way()


def predict_preposition(say: Say, model_id: int, corpus_ids: list[int], preposition: str) -> dict[str, Any]:
    fit = Fit.objects.filter(model=model_id, preposition=preposition, current=True).first()
    if fit is None:
        return {"untrained": [preposition]}
    instances = Instance.objects.filter(corpus__in=corpus_ids, preposition=preposition)
    instance_ids = list(instances.order_by("id").values_list("id", flat=True))
    predict(fit, instance_ids)
    return {"predicted": len(instance_ids)}


def plan_evaluation(actor: Actor, model: TrainedModel, corpora: Sequence[Corpus]) -> Plan:
    plan = plan_predict(actor, model, corpora)
    plan.title = f"Test {model} on {', '.join(corpus.name for corpus in corpora)}"
    plan.subject["kind"] = "evaluate"
    plan.stages.append(
        [Work("evaluate", "Scoring", {"model_id": model.id, "corpus_ids": [c.id for c in corpora]})]
    )
    return plan


def evaluate(say: Say, model_id: int, corpus_ids: list[int]) -> dict[str, Any]:
    corpora = list(Corpus.objects.filter(id__in=corpus_ids))
    return {"evaluation": evaluation(TrainedModel.objects.get(id=model_id), corpora)}
