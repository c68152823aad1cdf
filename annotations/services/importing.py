"""Importing files. All of them are read and checked first, so a refusal changes nothing."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from django.db import transaction

from annotations.database import batched, give_way
from annotations.errors import RefusedError
from annotations.formats.conllulex import Layer
from annotations.formats.limits import MAX_FILE_BYTES
from annotations.formats.readers import read
from annotations.formats.records import (
    BoxRecord,
    FormatError,
    InstanceRecord,
    Problem,
    Record,
    SenseRecord,
    TagRecord,
)
from annotations.models import Change, Corpus, Inventory, Role
from annotations.permissions import Actor
from annotations.queries import catalogue
from annotations.services.changes import writing
from annotations.services.import_instances import InstanceWriter
from annotations.services.import_senses import write_senses
from annotations.services.jobs import Say
from annotations.services.names import checked_name
from annotations.wording import count

BATCH = 2000
SNACS = ["snacs-role", "snacs-function"]
T = TypeVar("T")


class Source(NamedTuple):
    name: str
    size: int
    open: Callable[[], AbstractContextManager[Any]]  # gives a binary stream

    @classmethod
    def at(cls, path: Path, name: str = "") -> "Source":
        return cls(name or str(path), path.stat().st_size, partial(path.open, "rb"))


@dataclass
class Contents:
    """Records, sorted by their kind."""

    senses: list[SenseRecord] = field(default_factory=list)
    boxes: list[BoxRecord] = field(default_factory=list)
    instances: list[InstanceRecord] = field(default_factory=list)
    tags: list[TagRecord] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    def add(self, records: Iterable[Record]) -> None:
        kinds: dict[type, list[Any]] = {
            SenseRecord: self.senses,
            BoxRecord: self.boxes,
            InstanceRecord: self.instances,
            TagRecord: self.tags,
            Problem: self.problems,
        }
        for record in records:
            kinds[type(record)].append(record)


@dataclass
class Report:
    """What an import added, and what it repaired or could not take."""

    inventories: list[Inventory]
    corpora: list[Corpus]
    senses: int
    boxes: int
    instances: int
    tags: int
    problems: list[Problem]

    def __str__(self) -> str:
        senses, boxes = count(self.senses, "sense"), count(self.boxes, "pattern box", "pattern boxes")
        return f"{senses}, {boxes}, {count(self.instances, 'instance')} and {count(self.tags, 'tag')}"

    def as_json(self) -> dict[str, Any]:
        problems = [place._asdict() | {"message": message} for place, message in sorted(self.problems)]
        counts = {name: getattr(self, name) for name in ("senses", "boxes", "instances", "tags")}
        return counts | {"problems": problems}


def check_size(name: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise RefusedError(
            f"{name} is larger than {MAX_FILE_BYTES >> 20} MiB. Split it, and import the parts."
        )


def read_sources(sources: Sequence[Source], say: Say, layer: Layer = "role") -> Contents:
    for source in sources:
        check_size(source.name, source.size)
    contents = Contents()
    for source in sources:
        say(f"Reading {source.name}")
        try:
            with source.open() as stream:
                contents.add(read(source.name, stream, layer=layer))
        except FormatError as error:
            raise RefusedError(f"{error} Nothing was imported.") from None
    return contents


def _corpus_names(contents: Contents, corpus: str) -> dict[str, str]:
    """The corpus for each name that the files give, and for none."""
    given = dict.fromkeys(record.corpus for record in contents.instances)
    if "" in given and not corpus.strip():
        raise RefusedError("These files do not say which corpus they are. Give it a name.")
    return {name: checked_name(name or corpus, "corpus") for name in given}


def _batches(records: Sequence[T], what: str, say: Say) -> Iterator[list[T]]:
    for number, batch in enumerate(batched(records, BATCH)):
        say(f"Writing {what}: {number * BATCH:,} of {len(records):,}")
        yield batch
        give_way()


def write_contents(
    actor: Actor,
    contents: Contents,
    say: Say,
    *,
    origin: str,
    inventory: str = catalogue.DEFAULT_INVENTORY,
    corpus: str = "",
    default_corpus: str = "",
    about: dict[str, Any] | None = None,
    shared: bool = False,
) -> Report:
    """Add what the site lacks, in short batches that can be repeated. Nothing there is overwritten.

    Keys tag the instances of `corpus` or, without one, of any corpus. `about` holds the credit and
    the like for an inventory or corpus that is new.
    """
    actor.require(Role.EDITOR)
    names = _corpus_names(contents, corpus or default_corpus)
    key_corpus = " ".join(corpus.split()) if contents.tags else ""
    if key_corpus and key_corpus not in names.values():
        catalogue.named_corpora(actor, [key_corpus])
    with transaction.atomic():
        target, new = Inventory.objects.get_or_create(
            name=checked_name(inventory, "inventory"), defaults={**(about or {}), "shared": shared}
        )
        corpora = {
            given: Corpus.objects.get_or_create(name=name, defaults=about)[0] for given, name in names.items()
        }
        target.corpora.add(*corpora.values())
        with writing(actor, target):
            labelled: list[InstanceRecord | TagRecord] = [*contents.instances, *contents.tags]
            senses, boxes, problems = write_senses(target, contents.senses, contents.boxes, labelled, new=new)

    writer = InstanceWriter(actor, target, corpora, key_corpus)
    for batch in _batches(contents.instances, "instances", say):
        writer.add_instances(batch)
    for keys in _batches(contents.tags, "keys", say):
        writer.add_keys(keys)

    problems += contents.problems + writer.problems
    report = Report([target], list(corpora.values()), senses, boxes, writer.instances, writer.tags, problems)
    if senses or boxes or writer.instances or writer.tags:
        Change.objects.create(
            author_id=actor.user_id, inventory=target, summary=f"Imported {report} from {origin}"
        )
    return report


def import_sources(
    actor: Actor,
    sources: Sequence[Source],
    say: Say,
    *,
    inventory: str = "",
    shared: bool = False,
    problems: Sequence[Problem] = (),
    **names: str,
) -> Report:
    """Read files and write what they hold, by default into `pdep`.

    CoNLL-U-Lex holds two shared inventories. With no name it fills both; otherwise it gives the
    functions to an inventory whose name ends in "function", and the roles to any other.
    """
    snacs = all(source.name.lower().endswith(".conllulex") for source in sources)
    chosen = [inventory.strip()] if inventory.strip() else SNACS if snacs else [catalogue.DEFAULT_INVENTORY]
    read_first = {
        name: read_sources(sources, say, "function" if name.endswith("function") else "role")
        for name in chosen
    }
    first, *others = (
        write_contents(actor, contents, say, inventory=name, shared=shared or snacs, about=None, **names)
        for name, contents in read_first.items()
    )
    first.problems += problems
    for other in others:
        first.inventories += other.inventories
        first.senses += other.senses
        first.tags += other.tags
    return first
