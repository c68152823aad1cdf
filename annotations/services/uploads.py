"""Importing files that came through the browser, as a job."""

import secrets
from collections.abc import Sequence
from functools import partial
from pathlib import PurePath
from typing import Any

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile

from annotations.errors import RefusedError
from annotations.models import Instance, Role
from annotations.permissions import Actor
from annotations.services import jobs
from annotations.services.importing import Report, Source, check_size, import_sources
from annotations.services.jobs import Plan, Say, Work
from annotations.services.names import checked_name
from annotations.services.parsing import plan_parse
from annotations.wording import count

MAX_PROBLEMS = 10_000  # kept with a job; `pdep import` lists any number


def _origin(names: Sequence[str]) -> str:
    return names[0] if len(names) == 1 else count(len(names), "file")


def plan_import(actor: Actor, files: Sequence["UploadedFile[Any]"], inventory: str, corpus: str) -> Plan:
    actor.require(Role.EDITOR)
    if not files:
        raise RefusedError("Choose a file to import.")
    inventory = inventory.strip() and checked_name(inventory, "inventory")
    for file in files:
        check_size(str(file.name), file.size or 0)
    stored = [
        (str(file.name), default_storage.save(f"uploads/{secrets.token_hex(16)}", file)) for file in files
    ]
    arguments = {"actor": actor, "files": stored, "inventory": inventory, "corpus": corpus}
    title = f"Import {_origin([name for name, _ in stored])}"
    work = Work("import", "Reading the files", arguments)
    subject = {"kind": "import", "inventory": inventory}
    return Plan(actor, title, subject, [[work]], slow=True, files=[key for _, key in stored])


def finish_import(actor: Actor, report: Report) -> dict[str, Any]:
    """Start on the new sentences, so that they are parsed before anyone asks, and give the step's result."""
    names = ", ".join(corpus.name for corpus in report.corpora)
    plan = plan_parse(actor, Instance.objects.filter(corpus__in=report.corpora), names)
    if any(plan.stages):
        jobs.start(plan)
    result = report.as_json()
    return result | {
        "inventory": report.inventories[0].name,
        "problems": result["problems"][:MAX_PROBLEMS],
        "problem_count": len(report.problems),
    }


def import_uploads(
    say: Say, actor: list[Any], files: list[list[str]], inventory: str, corpus: str
) -> dict[str, Any]:
    sources = [
        Source(name, default_storage.size(key), partial(default_storage.open, key)) for name, key in files
    ]
    names = [source.name for source in sources]
    report = import_sources(
        Actor(*actor),
        sources,
        say,
        origin=_origin(names),
        inventory=inventory,
        corpus=corpus,
        default_corpus=PurePath(names[0]).stem if len(names) == 1 else "",
    )
    return finish_import(Actor(*actor), report)
