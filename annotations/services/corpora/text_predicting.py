"""Predicting senses in whole texts: a random part unasked, and the rest on request."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import timedelta
from typing import Any, NamedTuple

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotations.database import among, batched
from annotations.errors import RefusedError
from annotations.models import Frequency, Inventory, Job, Occurrence, Role, TextPrediction, TextRun
from annotations.permissions import OPERATOR
from annotations.queries.core.scope import Scope
from annotations.queries.core.text_predictions import runs_of
from annotations.queries.core.texts import readable_texts
from annotations.services.core import jobs
from annotations.services.core.jobs import Plan, Progress, Work, job_action
from annotations.services.learning import text_runs
from annotations.wording import count
from classifiers import encoding
from classifiers.core import resources
from classifiers.parsing import parse
from classifiers.recipes import Classifier, Examples, load
from classifiers.recipes.examples import context_at, examples_at

KIND = "predict text"
UNASKED = 2000  # uses of a preposition in a text
MOST_CHOSEN = 1000
BATCH = 250  # uses: about two seconds of work
LONG_STEP = 2000  # uses in a step, beyond the first `UNASKED`
PAUSE = timedelta(minutes=1)  # before a page starts again what has just failed or been cancelled


def _examples(classifier: Classifier, preposition: str, uses: Sequence[tuple[str, int, int]]) -> Examples:
    """Each use is a sentence, and the start and end of the preposition in it."""
    sentences = list(dict.fromkeys(text for text, _, _ in uses))
    parses = dict(zip(sentences, parse(sentences), strict=True))
    targets = [(preposition, parses[text], start, end) for text, start, end in uses]
    if not classifier.needs_contexts:
        return examples_at(targets)
    contexts = [context_at(*target) for target in targets]
    return Examples.of(
        contexts, encoding.encode(classifier.encoder, contexts) if classifier.encoder else None
    )


def _predictions(
    classifier: Classifier, preposition: str, occurrence_ids: Collection[int], progress: Progress
) -> dict[int, tuple[int, float]]:
    if len(classifier.labels) == 1 or not occurrence_ids:
        return dict.fromkeys(occurrence_ids, (int(classifier.commonest), 1.0))
    resources.fetch_missing(progress)
    if classifier.encoder:
        encoding.fetch(classifier.encoder, progress)
    occurrences = Occurrence.objects.filter(id__in=among(occurrence_ids))
    rows = list(occurrences.values_list("id", "sentence__text", "start", "end"))
    one_text = [0] * len(rows)
    rankings = classifier.rank(_examples(classifier, preposition, [row[1:] for row in rows]), one_text)
    return {row[0]: (int(best.label), best.confidence) for row, best in zip(rows, rankings, strict=True)}


def _predict(
    progress: Progress, inventory_id: int, corpus_id: int, preposition: str, ids: list[int], at_random: bool
) -> dict[str, Any]:
    run = text_runs.current_run(Inventory.objects.get(id=inventory_id), corpus_id, preposition, progress)
    if run is None:
        return {}
    classifier = load(bytes(run.weights))
    for batch in batched(ids, BATCH):
        progress(f"Predicting the senses of “{preposition}” in the whole text")
        own = TextPrediction.objects.filter(inventory=inventory_id, occurrence__in=among(batch), run=run)
        waiting = set(batch).difference(own.values_list("occurrence", flat=True))
        predicted = _predictions(classifier, preposition, waiting, progress)
        with transaction.atomic():
            if not TextRun.objects.select_for_update(no_key=True).filter(id=run.id, current=True).exists():
                return {}
            if at_random:
                own.update(at_random=True)
            else:  # another step may have predicted some at random meanwhile
                for key in own.values_list("occurrence", flat=True):
                    predicted.pop(key, None)
            text_runs.store(run, predicted, at_random=at_random)
    return {"uses": len(ids)}


@job_action("predict part of a text")
def predict_part(
    progress: Progress, inventory_id: int, corpus_id: int, preposition: str, first: int, size: int
) -> dict[str, Any]:
    """Predict a stretch of the preposition's uses, which are in the random order of their sort keys."""
    uses = Occurrence.objects.filter(population=corpus_id, preposition=preposition).order_by("lot", "id")
    ids = list(uses.values_list("id", flat=True)[first : first + size])
    return _predict(progress, inventory_id, corpus_id, preposition, ids, at_random=True)


@job_action("predict chosen uses")
def predict_chosen(
    progress: Progress, inventory_id: int, corpus_id: int, preposition: str, occurrence_ids: list[int]
) -> dict[str, Any]:
    return _predict(progress, inventory_id, corpus_id, preposition, occurrence_ids, at_random=False)


class _Uses(NamedTuple):
    """A preposition in one text."""

    corpus_id: int
    preposition: str

    def arguments(self, inventory: Inventory) -> dict[str, Any]:
        return {"inventory_id": inventory.id, **self._asdict()}


def _parsed(scope: Scope) -> list[_Uses]:
    """The prepositions that can be predicted. Until a text is counted, its known uses are no random part."""
    counted = Frequency.objects.filter(
        corpus__in=[text.pk for text in readable_texts(scope.actor, scope.corpora)], total__gt=0
    )
    if scope.preposition:
        counted = counted.filter(preposition=scope.preposition)
    rows = counted.order_by("-total", "preposition", "corpus").values_list("corpus", "preposition")
    return list(map(_Uses._make, rows))


def _parts(scope: Scope, uses: _Uses, *, everything: bool) -> list[Work]:
    """The steps that are left to do. A run that is behind is ended here, so that they begin another."""
    inventory, preposition = scope.inventory, uses.preposition
    run = runs_of(scope).filter(population=uses.corpus_id, preposition=preposition, current=True).first()
    done = run.predictions.filter(at_random=True) if run else TextPrediction.objects.none()
    occurrences = Occurrence.objects.filter(population=uses.corpus_id, preposition=preposition)
    if not (everything or text_runs.only_sense(inventory, preposition)):
        occurrences = occurrences[:UNASKED]
    wanted = occurrences.count()
    # More tags alone do not undo, unasked, the hours that a whole text may have taken.
    if run and text_runs.is_behind(run, in_tags=everything or not done[UNASKED:].exists()):
        text_runs.end(run)
    elif done[:wanted].count() == wanted or not (run or text_runs.can_predict(inventory, preposition)):
        return []
    stretches = [(first, BATCH) for first in range(0, min(wanted, UNASKED), BATCH)]
    stretches += [(first, LONG_STEP) for first in range(UNASKED, wanted, LONG_STEP)]
    note = f"Predicting the senses of “{preposition}” in the whole text"
    return [
        Work(predict_part, note, uses.arguments(inventory) | {"first": first, "size": size})
        for first, size in stretches
    ]


def _subject(scope: Scope, *, unasked: bool) -> dict[str, Any]:
    return {
        "kind": KIND,
        "inventory": scope.inventory.name,
        "preposition": scope.preposition,
        "unasked": unasked,
    }


def plan_text_predictions(scope: Scope, prepositions: Collection[str] | None = None) -> Plan:
    """The plan to predict every use in the scope's texts: of its preposition, or of these, or of all."""
    scope.actor.require(Role.EDITOR)
    parsed = [uses for uses in _parsed(scope) if prepositions is None or uses.preposition in prepositions]
    names = {uses.preposition for uses in parsed}
    what = f"“{min(names)}”" if len(names) == 1 else count(len(names), "preposition")
    if not parsed:
        raise RefusedError(
            "No whole text has a use to predict. Make a corpus from plain text, and wait until it is parsed."
        )
    if not any(text_runs.can_predict(scope.inventory, name) for name in names):
        raise RefusedError(f"{scope.inventory} has no model of {what}. Tag some instances, and train it.")
    work = [part for uses in parsed for part in _parts(scope, uses, everything=True)]
    work.sort(key=lambda part: part.arguments["first"])  # so that every preposition soon has shares
    title = f"Predict every use of {what} in the whole text"
    subject = _subject(scope, unasked=False) | {"prepositions": sorted(names)}
    return Plan(scope.actor, title, subject, [work], slow=True)


def _jobs(scope: Scope) -> QuerySet[Job]:
    return Job.objects.filter(subject__kind=KIND, subject__inventory=scope.inventory.name).order_by("id")


def running_job(scope: Scope) -> Job | None:
    """The job that is going through the uses of the scope's preposition or, if it has none, of several."""
    if not scope.actor.has(Role.READER):
        return None
    for job in _jobs(scope).filter(state=Job.State.RUNNING).exclude(subject__has_key="chosen"):
        if scope.preposition in (job.subject["preposition"], *job.subject.get("prepositions", ())):
            return job
    return None


def _may_start(scope: Scope) -> bool:
    return bool(settings.PDEP_RETRAIN_AFTER) and scope.actor.has(Role.READER)


def _start_unasked(scope: Scope, title: str, work: list[Work], **about: Any) -> Job | None:
    """The steps go on the long queue, which no tagger waits for."""
    unasked = _jobs(scope).filter(subject__unasked=True)
    stopped = _jobs(scope).filter(ended_at__gt=timezone.now() - PAUSE).exclude(state=Job.State.DONE)
    if not work or stopped.exists():
        return None
    # They would bury all other jobs. A page may still be asking after one that has only just ended.
    unasked.filter(state=Job.State.DONE, ended_at__lt=timezone.now() - PAUSE).delete()
    return jobs.start(Plan(OPERATOR, title, _subject(scope, unasked=True) | about, [work], slow=True))


def ensure_text_predictions(scope: Scope) -> Job | None:
    """Have a random part of the opened preposition's uses predicted. Give the job, while there is one."""
    parsed = _parsed(scope) if scope.preposition and _may_start(scope) else []
    if not parsed:
        return None
    if running := running_job(scope):
        return running
    work = [part for uses in parsed for part in _parts(scope, uses, everything=False)]
    return _start_unasked(scope, f"Predict a random part of the uses of “{scope.preposition}”", work)


def predict_occurrences(scope: Scope, occurrence_ids: Collection[int]) -> Job | None:
    """Have those of these occurrences predicted that are not yet. They count in no share.

    Give the job, while there is one. It may be an earlier request's, so ask again when it has ended.
    """
    if not _may_start(scope):
        return None
    current = TextPrediction.objects.filter(inventory=scope.inventory, run__current=True)
    done = current.filter(occurrence__in=among(occurrence_ids)).values_list("occurrence", flat=True)
    lacking = Occurrence.objects.filter(id__in=among(set(occurrence_ids).difference(done)))
    texts = {text.pk for text in readable_texts(scope.actor, scope.corpora)}
    waiting = defaultdict(list)
    rows = lacking.order_by("id").values_list("id", "population", "preposition")
    for key, corpus_id, preposition in rows[:MOST_CHOSEN]:
        if corpus_id in texts:
            waiting[_Uses(corpus_id, preposition)].append(key)
    work = [
        Work(
            predict_chosen,
            f"Predicting the senses of “{uses.preposition}”",
            uses.arguments(scope.inventory) | {"occurrence_ids": batch},
        )
        for uses, ids in waiting.items()
        if text_runs.can_predict(scope.inventory, uses.preposition)
        for batch in batched(ids, BATCH)
    ]
    running = (
        _jobs(scope).filter(state=Job.State.RUNNING, subject__has_key="chosen").first() if work else None
    )
    return running or _start_unasked(scope, "Predict some uses of a page's words", work, chosen=True)
