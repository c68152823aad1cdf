"""Training a model: one fit for each preposition."""

import hashlib
from collections.abc import Sequence
from typing import Any

import orjson
from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import Count, Q

from annotations.errors import RefusedError
from annotations.models import Corpus, Fit, Instance, Inventory, Role, TrainedModel
from annotations.permissions import OPERATOR, Actor
from annotations.queries.answers import spell
from annotations.queries.dictionary import senses_of
from annotations.queries.features import examples, unparsed
from annotations.queries.scope import Scope, Target, counted_once
from annotations.services import predicting
from annotations.services.answers import answer_for
from annotations.services.jobs import Plan, Say, Work
from annotations.services.names import checked_name
from annotations.services.parsing import parse_work
from classifiers.features import VERSION
from classifiers.recipes import DEFAULT_RECIPE, RECIPES, Examples, library_versions

SEED = 0


def plan_training(
    actor: Actor,
    inventory: Inventory,
    name: str,
    corpora: Sequence[Corpus],
    *,
    recipe: str = DEFAULT_RECIPE,
    preposition: str = "",
    suggest: bool = True,
) -> Plan:
    """Train on the corpora's tags. With `suggest`, then predict the inventory's untagged instances."""
    actor.require(Role.EDITOR)
    if recipe not in RECIPES:
        raise RefusedError(f'There is no recipe "{recipe}". Choose from: {", ".join(RECIPES)}.')
    learn_from = Scope(OPERATOR, inventory, corpora, preposition).instances()
    if not learn_from.exists():
        raise RefusedError("There are no instances to train on. Choose a corpus that has some.")
    model, _ = TrainedModel.objects.get_or_create(
        name=checked_name(name, "model"), defaults={"inventory": inventory}
    )
    if model.inventory_id != inventory.id:
        raise RefusedError(
            f'The model "{model}" belongs to the inventory {model.inventory}. Choose another name.'
        )

    # The largest first, so that the workers finish together.
    sizes = learn_from.values_list("preposition").annotate(size=Count("*")).order_by("-size", "preposition")
    names = [name for name, _ in sizes]
    needed = Q(id__in=learn_from.filter(answer__isnull=False).values("id"))
    suggest_for = list(inventory.corpora.all()) if suggest else []
    needed |= Q(
        id__in=Scope(OPERATOR, inventory, suggest_for)
        .instances()
        .filter(answer=None, preposition__in=names)
        .values("id")
    )
    if not preposition:  # a fit that these corpora say nothing about is retired
        names += (
            model.fits.filter(current=True)
            .exclude(preposition__in=names)
            .values_list("preposition", flat=True)
        )
    arguments = {
        "model_id": model.id,
        "recipe": recipe,
        "corpus_ids": [corpus.id for corpus in corpora],
        "suggest_ids": [corpus.id for corpus in suggest_for],
    }
    return Plan(
        actor,
        f"Train {model}" + (f" for “{preposition}”" if preposition else ""),
        {"kind": "train", "inventory": inventory.name, "model": model.name, "preposition": preposition},
        [
            parse_work(Instance.objects.filter(needed)),
            [Work("fit", f"Training “{name}”", arguments | {"preposition": name}) for name in names],
        ],
    )


def _training_set(scope: Scope) -> tuple[list[Target], list[list[str]]]:
    """The instances with features and a sense, and their labels: the answer for each sense by itself."""
    usable = set(scope.instances().filter(features_version=VERSION).values_list("id", flat=True))
    targets = [target for target in scope.targets if target.id in usable]
    answers = spell(target.answer for target in targets)
    targets = counted_once([target for target in targets if answers[target.answer].sense_ids])
    senses = sorted({sense for answer in answers.values() for sense in answer.sense_ids})
    label = {sense: str(answer_for(scope.inventory, [sense])) for sense in senses}
    return targets, [[label[sense] for sense in answers[target.answer].sense_ids] for target in targets]


def _replace(model: TrainedModel, preposition: str) -> None:
    TrainedModel.objects.select_for_update(no_key=True).get(id=model.id)
    for old in model.fits.select_for_update(no_key=True).filter(preposition=preposition, current=True):
        old.current = False
        discard_files(old)
        old.save()
        old.predictions.all().delete()


def discard_files(fit: Fit) -> None:
    fit.weights.delete(save=False)
    fit.targets.delete(save=False)


def fit_preposition(
    say: Say, model_id: int, recipe: str, corpus_ids: list[int], suggest_ids: list[int], preposition: str
) -> dict[str, Any]:
    model = TrainedModel.objects.get(id=model_id)
    scope = Scope(OPERATOR, model.inventory, list(Corpus.objects.filter(id__in=corpus_ids)), preposition)
    senses = sorted(senses_of(OPERATOR, model.inventory, preposition).values_list("id", flat=True))
    targets, labels = _training_set(scope)
    data = examples([target.id for target in targets])
    if not targets:
        if len(senses) != 1 or not scope.instances().exists():
            with transaction.atomic():
                _replace(model, preposition)
            return {"untrained": [preposition]}
        data, labels = Examples([{}], {}), [[str(answer_for(model.inventory, senses))]]

    untagged = Scope(
        OPERATOR, model.inventory, list(Corpus.objects.filter(id__in=suggest_ids)), preposition
    ).instances()
    untagged = untagged.filter(answer=None).exclude(id__in=unparsed(untagged).values("id"))
    suggested = list(untagged.values_list("id", flat=True))
    result = {"trained": 1, "instances": len(targets), "predicted": len(suggested)}

    settings, versions = RECIPES[recipe].settings | {"seed": SEED}, library_versions()
    trained_on = [(target.sentence, target.start) for target in targets]
    sources = [recipe, settings, versions, VERSION, corpus_ids, senses, trained_on, data.words, labels]
    digest = hashlib.sha256(orjson.dumps(sources)).hexdigest()
    old = model.fits.filter(preposition=preposition, current=True).first()
    if old and old.digest == digest:
        predicting.predict(old, suggested)
        return result

    classifier = RECIPES[recipe].fit(data, labels, SEED)
    # Whatever the old fit predicted is predicted again, so that no review queue goes empty.
    predicted_before = old.predictions.values_list("instance", flat=True) if old else []
    ranked = predicting.rank(classifier, sorted({*suggested, *predicted_before}))
    weights = classifier.to_bytes()
    with transaction.atomic():
        _replace(model, preposition)
        fit = model.fits.create(
            preposition=preposition,
            recipe=recipe,
            settings=settings,
            versions=versions,
            senses=senses,
            digest=digest,
            instance_count=len(targets),
            feature_count=classifier.feature_count,
            commonest_id=int(classifier.commonest),
            weights=ContentFile(weights, f"{model.id}-{digest}.npz"),
            targets=ContentFile(orjson.dumps(trained_on), f"{model.id}-{digest}.json"),
        )
        fit.corpora.set(scope.corpora)
        predicting.store(fit, ranked)
    return result
