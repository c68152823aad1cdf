"""Writing a model's predictions back, with their reasons."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import orjson
from django.db import transaction
from django.db.models import Count
from django.utils.functional import cached_property

from annotations.database import batched, insert, snapshot, yield_lock
from annotations.errors import RefusedError
from annotations.models import Corpus, Fit, HeldOut, Instance, Prediction, Role, TrainedModel
from annotations.permissions import OPERATOR, Actor
from annotations.queries.core.answers import AnswerText, answer_texts
from annotations.queries.core.scope import Scope, TargetRow
from annotations.queries.learning.learning import evaluation, scorable
from annotations.queries.learning.outside import check_has_weights
from annotations.queries.tagging.features import unparsed
from annotations.services.core.jobs import Plan, Progress, Work, job_action
from annotations.services.learning.background import BankExamples
from annotations.services.learning.examples import encode_work, examples
from annotations.services.learning.parsing import parse_work
from annotations.services.learning.reasons import Explainer
from classifiers.recipes import Classifier, Ranking, load
from classifiers.teaching import teaching_order

BATCH = 5000
DESCRIBED_CONFIDENCE = 0.5  # at most, since the fit only repeats the description that it was taught
LESSONS = 100  # instances that are put in teaching order; the rest follow, the most doubtful first
PREDICTION = (
    "instance_id",
    "answer_id",
    "runner_up_id",
    "confidence",
    "runner_up_confidence",
    "seen",
    "reasons",
    "lesson",
)
HELD_OUT = ("instance_id", "given_id", "answer_id", "confidence", "probability", "disputed")


class OvertakenError(Exception):
    """The fit that some work began from has been replaced, so the work must begin again."""


@dataclass
class PredictionRows:
    """Rows that are worked out before the transaction that stores them."""

    predictions: list[tuple[Any, ...]] = field(default_factory=list)
    held_out: list[tuple[Any, ...]] = field(default_factory=list)

    def store(self, fit: Fit) -> None:
        insert(Prediction, ["fit_id", *PREDICTION], ((fit.id, *row) for row in self.predictions))
        insert(HeldOut, ["fit_id", *HELD_OUT], ((fit.id, *row) for row in self.held_out))


@dataclass
class Predictor:
    classifier: Classifier
    trained_on: Sequence[Sequence[int]]  # each instance's id, sentence and offset
    progress: Progress
    explainer: Explainer
    described: Collection[int] = ()  # the instances that it learnt because they fit a sense's description

    @cached_property
    def _seen(self) -> set[tuple[int, ...]]:
        return {tuple(target[1:]) for target in self.trained_on}

    @cached_property
    def _answer_texts(self) -> dict[int | None, AnswerText]:
        return answer_texts(map(int, self.classifier.labels))

    def held_out_row(
        self, target: TargetRow, tag: AnswerText, ranking: Ranking, probability: float | None = None
    ) -> tuple[Any, ...]:
        agrees = tag.allows(self._answer_texts[int(ranking.label)])
        if probability is None:  # at most what the two likeliest leave, unless it is one of them
            second = ranking.runner_up is not None and tag.allows(self._answer_texts[int(ranking.runner_up)])
            rest = min(ranking.runner_up_confidence, 1 - ranking.confidence - ranking.runner_up_confidence)
            probability = ranking.runner_up_confidence if second else rest
            if agrees:
                probability = ranking.confidence
        return target.id, target.answer, int(ranking.label), ranking.confidence, probability, not agrees

    def predict(self, targets: Sequence[TargetRow], *, teach: bool = False) -> PredictionRows:
        """The untagged get reasons. The tagged are held against their tags, unless they were trained on."""
        data = examples(self.classifier, [target.id for target in targets], self.progress)
        untagged = [row for row, target in enumerate(targets) if target.answer is None]
        open_data = data.take(untagged)
        reasons = dict(zip(untagged, self.explainer.explain(open_data), strict=True)) if untagged else {}
        order = teaching_order(self.classifier, open_data, LESSONS) if teach else []
        lessons = {untagged[position]: place for place, position in enumerate(order)}
        tags = answer_texts(target.answer for target in targets)
        rankings = self.classifier.rank(data, [target.corpus for target in targets])
        output = PredictionRows()
        for row, (target, ranking) in enumerate(zip(targets, rankings, strict=True)):
            seen = (target.sentence, target.start) in self._seen
            why = reasons.get(row)
            if why and target.id in self.described:
                why["described"] = True
                ranking = ranking._replace(confidence=min(ranking.confidence, DESCRIBED_CONFIDENCE))
            answers = (int(ranking.label), ranking.runner_up and int(ranking.runner_up))
            odds = (ranking.confidence, ranking.runner_up_confidence)
            stored = orjson.dumps(why).decode() if why else None
            output.predictions.append((target.id, *answers, *odds, seen, stored, lessons.get(row)))
            if target.answer and not seen:
                output.held_out.append(self.held_out_row(target, tags[target.answer], ranking))
        return output


def predictable(scope: Scope) -> list[TargetRow]:
    waiting = set(unparsed(scope.instances()).values_list("id", flat=True))
    return [target for target in scope.targets if target.id not in waiting]


def predict(fit: Fit, targets: Sequence[TargetRow], progress: Progress, *, again: bool = False) -> None:
    """Predict those of the instances that the fit has not predicted yet or, with `again`, all of them."""
    done = set() if again else set(fit.predictions.values_list("instance", flat=True))
    if not (waiting := [target for target in targets if target.id not in done]):
        return
    with snapshot():
        if not Fit.objects.filter(id=fit.id, current=True).exists():
            raise OvertakenError
        weights, trained_on = fit.read_weights(), fit.read_targets()
    classifier = load(weights)
    explainer = Explainer(classifier, [row[0] for row in trained_on], progress, BankExamples.learnt_by(fit))
    described = fit.settings.get("bank", {}).get("described", ())
    predictor = Predictor(classifier, trained_on, progress, explainer, described)
    for batch in batched(waiting, BATCH):
        output = predictor.predict(batch)
        with transaction.atomic():
            if not Fit.objects.select_for_update(no_key=True).filter(id=fit.id, current=True).exists():
                raise OvertakenError
            if again:
                fit.predictions.filter(instance__in=[row[0] for row in output.predictions]).delete()
                fit.held_out.filter(instance__in=[row[0] for row in output.held_out]).delete()
            output.store(fit)
        yield_lock()


def largest_first(scope: Scope) -> list[str]:
    """The fits that the instances need, in an order in which the workers finish together."""
    sizes = (
        scope.instances()
        .values_list("preposition")
        .annotate(size=Count("*"))
        .order_by("-size", "preposition")
    )
    return list(dict.fromkeys(scope.inventory.owner(name) for name, _ in sizes))


def _plan_predictions(actor: Actor, model: TrainedModel, corpora: Sequence[Corpus]) -> Plan:
    actor.require(Role.EDITOR)
    if not corpora:
        raise RefusedError("Choose a corpus to predict.")
    encoders: dict[str | None, list[str]] = {}
    for preposition, settings in model.fits.filter(current=True).values_list("preposition", "settings"):
        encoders.setdefault(settings.get("encoder"), []).append(preposition)
    instances = Instance.objects.filter(corpus__in=corpora)
    served = {
        encoder: instances if model.inventory.shared else instances.filter(preposition__in=names)
        for encoder, names in encoders.items()
    }
    arguments = {"model_id": model.id, "corpus_ids": [corpus.id for corpus in corpora]}
    return Plan(
        actor,
        f"Predict {', '.join(corpus.name for corpus in corpora)} with {model}",
        {"kind": "predict", "inventory": model.inventory.name, "model": model.name},
        [
            [work for part in served.values() for work in parse_work(part)],
            [work for encoder, part in served.items() for work in encode_work(part, encoder)],
            [
                Work(predict_preposition, f"Predicting “{name or 'all'}”", arguments | {"preposition": name})
                for name in largest_first(Scope(OPERATOR, model.inventory, corpora))
            ],
        ],
    )


def plan_predict(actor: Actor, model: TrainedModel, corpora: Sequence[Corpus]) -> Plan:
    """The plan to predict the corpora. They are opened in the model's inventory, to be reviewed there."""
    plan = _plan_predictions(actor, model, corpora)
    check_has_weights(model, "predict")
    model.inventory.corpora.add(*corpora)
    return plan


@job_action("predict")
def predict_preposition(
    progress: Progress, model_id: int, corpus_ids: list[int], preposition: str
) -> dict[str, Any]:
    model = TrainedModel.objects.get(id=model_id)
    corpora = list(Corpus.objects.filter(id__in=corpus_ids))
    while fit := model.current_fit(preposition):
        targets = predictable(Scope(OPERATOR, model.inventory, corpora, preposition))
        with suppress(OvertakenError):
            predict(fit, targets, progress)
            return {"predicted": len(targets)}
    return {"untrained": [preposition]}


def plan_evaluation(actor: Actor, model: TrainedModel, corpora: Sequence[Corpus]) -> Plan:
    plan = _plan_predictions(actor, model, corpora)
    scorable(Scope(OPERATOR, model.inventory, corpora))  # refused now, and not after all is predicted
    plan.title = f"Test {model} on {', '.join(corpus.name for corpus in corpora)}"
    plan.subject["kind"] = "evaluate"
    if model.is_outside:  # it can predict nothing more
        plan.stages.clear()
    arguments = {"model_id": model.id, "corpus_ids": [corpus.id for corpus in corpora]}
    plan.stages.append([Work(evaluate, "Scoring", arguments)])
    return plan


@job_action("evaluate")
def evaluate(progress: Progress, model_id: int, corpus_ids: list[int]) -> dict[str, Any]:
    corpora = list(Corpus.objects.filter(id__in=corpus_ids))
    return {"evaluation": evaluation(TrainedModel.objects.get(id=model_id), corpora)}
