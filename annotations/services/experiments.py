"""Starting an experiment, doing its parts, and writing its report."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
import orjson
from django.db import transaction

from annotations.database import insert
from annotations.errors import RefusedError
from annotations.experiments import method_named
from annotations.experiments.method import Study, Verdict
from annotations.models import Corpus, Experiment, Finding, Inventory, Job, Outcome, Role
from annotations.permissions import OPERATOR, Actor
from annotations.queries import catalogue
from annotations.queries.experiments import jobs_of
from annotations.queries.lexicons import lexicon_versions
from annotations.services import jobs
from annotations.services.catalogue import record
from annotations.services.jobs import Plan, Say, Work
from classifiers.features import VERSION
from classifiers.parsing import parser_name
from classifiers.recipes import library_versions


def _study(experiment: Experiment) -> Study[Any]:
    settings = msgspec.convert(experiment.settings, method_named(experiment.kind).settings)
    return Study(experiment.inventory, catalogue.named_corpora(OPERATOR, experiment.corpora), settings)


def create(
    actor: Actor, kind: str, inventory: Inventory, corpora: Sequence[Corpus], settings: Mapping[str, Any]
) -> tuple[Experiment, Plan]:
    """Numbers may come as text. A refusal leaves nothing behind."""
    actor.require(Role.EDITOR)
    method = method_named(kind)
    try:
        checked = msgspec.convert(settings, method.settings, strict=False)
    except msgspec.ValidationError as error:
        raise RefusedError(f"The settings of {kind} are wrong. {str(error).replace('$.', '')}.") from None
    if not corpora:
        raise RefusedError("Choose a corpus to learn from.")
    experiment = Experiment(
        inventory=inventory,
        kind=kind,
        author_id=actor.user_id,
        corpora=[corpus.name for corpus in corpora],
        settings=msgspec.to_builtins(checked),
        versions=library_versions()
        | lexicon_versions()
        | {"parser": parser_name(), "features": str(VERSION)},
    )
    study = _study(experiment)
    first, parts = method.prepare(study), method.parts(study)
    experiment.save()
    return experiment, _plan(actor, experiment, first, parts)


def _plan(actor: Actor, experiment: Experiment, first: list[list[Work]], parts: Sequence[str]) -> Plan:
    own = {"experiment_id": experiment.id}
    return Plan(
        actor,
        f"{method_named(experiment.kind).title} on {', '.join(experiment.corpora)}",
        {"kind": "experiment", "inventory": experiment.inventory.name, "experiment": experiment.id},
        [
            *first,
            [Work("experiment", part, own | {"part": part}) for part in parts],
            [Work("report", "Writing the report", own)],
        ],
        slow=True,
    )


def resumption(actor: Actor, experiment: Experiment) -> Plan:
    """For the parts that a cancelled or failed job left undone."""
    actor.require(Role.EDITOR)
    if experiment.report is not None or jobs_of(experiment).filter(state=Job.State.RUNNING).exclude(
        queue=Job.Queue.COMMAND
    ):
        raise RefusedError(f"Experiment {experiment.id} is {'done' if experiment.report else 'running'}.")
    for job in jobs_of(experiment).filter(state=Job.State.RUNNING):  # its command may have been killed
        jobs.end(job.id, Job.State.CANCELLED)
    method, study = method_named(experiment.kind), _study(experiment)
    done = set(experiment.findings.values_list("part", flat=True))
    return _plan(
        actor, experiment, method.prepare(study), [part for part in method.parts(study) if part not in done]
    )


def run_part(say: Say, experiment_id: int, part: str) -> dict[str, Any]:
    experiment = Experiment.objects.get(id=experiment_id)
    if not experiment.findings.filter(part=part).exists():
        found = method_named(experiment.kind).run(_study(experiment), part, say)
        stored = orjson.dumps({"result": found.result, "verdicts": list(map(tuple, found.verdicts))})
        outcomes = [(experiment_id, v.instance, v.given, v.predicted, v.right) for v in found.verdicts]
        with transaction.atomic():
            row = (experiment_id, part, found.instances, found.digest, stored)
            if insert(Finding, ["experiment_id", "part", "instances", "digest", "result"], [row]):
                insert(Outcome, ["experiment_id", "instance_id", "given", "predicted", "right"], outcomes)
    return {}


def write_report(say: Say, experiment_id: int) -> dict[str, Any]:
    experiment = Experiment.objects.get(id=experiment_id)
    findings = sorted(experiment.findings.all(), key=lambda finding: finding.part)
    results, verdicts = dict[str, Any](), list[Verdict]()
    for finding in findings:
        stored = orjson.loads(bytes(finding.result))
        results |= {finding.part: stored["result"]} if stored["result"] else {}
        verdicts += map(Verdict._make, stored["verdicts"])
    report = method_named(experiment.kind).report(_study(experiment), results, verdicts)
    read = {finding.digest: finding.instances for finding in findings}  # folds of one pool read the same
    experiment.data = {
        "instances": sum(read.values()),
        "digest": hashlib.sha256("".join(read).encode()).hexdigest(),
    }
    experiment.report = orjson.dumps(report)
    experiment.save(update_fields=["data", "report"])
    return {}


def delete(actor: Actor, experiment: Experiment) -> None:
    actor.require(Role.EDITOR)
    with transaction.atomic():
        for job in jobs_of(experiment).filter(state=Job.State.RUNNING):
            jobs.end(job.id, Job.State.CANCELLED)
        record(actor, f"Deleted {experiment}: {experiment.kind} on {', '.join(experiment.corpora)}")
        experiment.delete()
