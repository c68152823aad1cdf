"""Importing files. All of them are read and checked first, so a refusal changes nothing."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from django.db import connection, transaction
from msgspec import Struct
from msgspec.structs import asdict

from annotations.database import batched, yield_lock
from annotations.errors import RefusedError
from annotations.formats.core.limits import MAX_FILE_BYTES
from annotations.formats.core.options import AS_IT_COMES, Options
from annotations.formats.core.records import FormatError, Place, Problem
from annotations.formats.lists.plain_text import read_text
from annotations.formats.parallel.parallel import language_for
from annotations.formats.readers import holds_snacs, read, read_paired
from annotations.models import (
    Change,
    Corpus,
    Edit,
    FileChunk,
    FoundWord,
    HeldOut,
    Inventory,
    Outcome,
    Prediction,
    Role,
    StoredParse,
    Vector,
    WordValues,
)
from annotations.permissions import Actor
from annotations.queries.core import catalogue
from annotations.queries.tagging.differences import Changed, TagDifference
from annotations.rehearsal import on_temporary_tables, rolled_back
from annotations.services.core.catalogue import note_new_instances
from annotations.services.core.changes import writing
from annotations.services.core.jobs import Progress
from annotations.services.core.names import checked_name
from annotations.services.imports import destination, languages, over_starter
from annotations.services.imports.contents import BATCH, Contents, Spool, likely_cause
from annotations.services.imports.entry_choices import restore_choices
from annotations.services.imports.entry_parts import restore_parts
from annotations.services.imports.instances import InstanceWriter, key_targets, repeated_ids, unmatched_key
from annotations.services.imports.inventory import restore_frequencies, restore_inventory
from annotations.services.imports.labels import settle_labels
from annotations.services.imports.links import restore_links
from annotations.services.imports.senses import write_senses
from annotations.services.imports.tags import TagNotTaken
from annotations.services.learning.bank import recognise_pdep
from annotations.wording import count
from classifiers.translations.language import MAX_CHARACTERS, language_of

T = TypeVar("T")


class InputFile(NamedTuple):
    name: str
    size: int
    open: Callable[[], AbstractContextManager[Any]]  # gives a binary stream

    @classmethod
    def at(cls, path: Path, name: str = "") -> "InputFile":
        return cls(name or str(path), path.stat().st_size, partial(path.open, "rb"))

    @classmethod
    def of_bytes(cls, name: str, data: bytes) -> "InputFile":
        return cls(name, len(data), partial(BytesIO, data))

    def read_bytes(self) -> bytes:
        with self.open() as stream:
            return bytes(stream.read())

    def holds_snacs(self, options: Options) -> bool:
        check_size(self.name, self.size)
        with self.open() as stream:
            return holds_snacs(self.name, stream, options)


def _problem_as_json(problem: Problem) -> dict[str, Any]:
    described = {"file": problem.place.file, "line": problem.place.line, "message": problem.message}
    return described | {"tag_not_taken": True} if isinstance(problem, TagNotTaken) else described


@dataclass
class ImportReport:
    """What an import added, and what it repaired or could not take."""

    inventories: list[Inventory]
    corpora: list[Corpus]
    senses: int
    boxes: int
    instances: int
    tags: int
    problems: list[Problem]
    dry_run: bool = False  # nothing was kept
    new_inventory: bool = False
    corpora_in_words: str = ""  # such as "the new corpus notes"
    differences: list[TagDifference] = field(default_factory=list)  # in the first inventory

    def __str__(self) -> str:
        senses = count(self.senses, "sense")
        boxes = count(self.boxes, "pattern box", "pattern boxes")
        return f"{senses}, {boxes}, {count(self.instances, 'instance')} and {count(self.tags, 'tag')}"

    @property
    def destination(self) -> str:
        names = " and ".join(map(str, self.inventories))
        return f"the new inventory {names}" if self.new_inventory else names

    def without_differences(self, sides: Collection[Changed]) -> "ImportReport":
        """The report as it stands once those differences have been taken."""
        taken = {(one.file, one.line) for one in self.differences if one.changed in sides}

        def is_settled(problem: Problem) -> bool:
            return isinstance(problem, TagNotTaken) and (problem.place.file, problem.place.line) in taken

        return replace(
            self,
            differences=[one for one in self.differences if one.changed not in sides],
            problems=[one for one in self.problems if not is_settled(one)],
        )

    def as_json(self) -> dict[str, Any]:
        problems = [_problem_as_json(problem) for problem in sorted(self.problems)]
        counts = {name: getattr(self, name) for name in ("senses", "boxes", "instances", "tags")}
        if self.differences:
            sides = Counter(difference.changed for difference in self.differences)
            counts["differences"] = {side.value: sides[side] for side in Changed}
        return counts | {"problems": problems}


def check_size(name: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise RefusedError(
            f"{name} is larger than {MAX_FILE_BYTES >> 20} MiB. Split it, and import the parts."
        )


def read_language(source: InputFile) -> str:
    """The text of a language file that is in order."""
    try:
        with source.open() as stream:
            text = read_text(source.name, stream.read(4 * MAX_CHARACTERS + 4))
        return language_for(source.name, text or " ").text
    except FormatError as error:
        raise RefusedError(f"{error} Nothing was imported.") from None


def read_sources(
    sources: Sequence[InputFile], progress: Progress, options: Options = AS_IT_COMES
) -> Contents:
    for source in sources:
        check_size(source.name, source.size)
    contents = Contents()
    if options.paired and len(sources) != 2:
        raise RefusedError("Give one file of English lines, and one of their translations.")
    for source in sources[:1] if options.paired else sources:
        progress(f"Reading {source.name}")
        try:
            with source.open() as stream:
                if options.paired:
                    with sources[1].open() as other:
                        contents.add_file(
                            read_paired([(source.name, stream), (sources[1].name, other)], options)
                        )
                else:
                    contents.add_file(read(source.name, stream, options))
        except FormatError as error:
            raise RefusedError(f"{error} Nothing was imported.") from None
    return contents


def _key_corpus(actor: Actor, contents: Contents, corpus: str) -> str:
    """The corpus whose instances the keys tag, which must exist or be made by the same files."""
    name = " ".join(corpus.split()) if contents.tags else ""
    if name and contents.corpora.keys().isdisjoint(("", name)):
        catalogue.named_corpora(actor, [name])
    return name


def _check_not_empty(contents: Contents, origin: str, key_corpus: str) -> None:
    if not contents.size:
        no_cause = Problem(
            Place(origin), "It holds no instance, sense or tag. Check the file and the options."
        )
        place, message = contents.problems[0] if contents.problems else no_cause
        raise RefusedError(f"{place}: {message} Nothing was imported.")
    if contents.size > len(contents.tags):
        return
    targets, unmatched = key_targets(key_corpus), []
    for keys in contents.tags.batches():
        found = targets.find({key.preposition for key in keys}, {key.source_id for key in keys})
        matches = [len(found[key.preposition, key.source_id]) for key in keys]
        if 1 in matches:
            return
        unmatched += [unmatched_key(key, size, key_corpus) for key, size in zip(keys, matches, strict=True)]
    place, message = likely_cause([Problem(at, f"Left out: {text}") for at, text in unmatched])
    raise RefusedError(f"{place}: {message} Nothing was imported.")


def _batches(records: Spool[T], what: str, progress: Progress) -> Iterator[list[T]]:
    for number, batch in enumerate(records.batches()):
        progress(f"Writing {what}: {number * BATCH:,} of {len(records):,}")
        # A tagger may wait for one of these, and PostgreSQL takes longer over each row.
        yield from batched(batch, BATCH if connection.vendor == "sqlite" else BATCH // 4)
        if not connection.in_atomic_block:
            yield_lock()


def _described(item: Struct | None) -> dict[str, Any]:
    """The fields that a file describes, except its name and its settings for the example bank.

    Those settings hold only if the file's senses are the inventory's first.
    """
    left_out = ("name", "descends_from_pdep", "uses_bank")
    return {name: value for name, value in asdict(item).items() if name not in left_out} if item else {}


def _create(
    contents: Contents, inventory: str, corpora: dict[str, str], about: dict[str, Any], shared: bool
) -> tuple[Inventory, bool, dict[str, Corpus]]:
    """The inventory, whether it is new, and the corpora. What is new is as its file describes it."""
    heads = [record.head for record in contents.inventories]
    listed = {corpus.name: corpus for head in heads for corpus in head.corpora}
    defaults = about | {"shared": shared} | _described(heads[0].inventory if heads else None)
    if language := contents.languages[0].text if contents.languages else "":
        languages.check_unmixed(contents)
        defaults |= languages.about_translations(language_of(language), "their position")
    target, new = Inventory.objects.get_or_create(
        name=checked_name(inventory, "inventory"), defaults=defaults
    )
    if language:
        languages.check_destination(target)
    if heads and heads[0].inventory.shared and not target.shared:
        raise RefusedError(
            f"All prepositions share these senses, and in {target} each has its own. Name another inventory."
        )
    found = {
        given: Corpus.objects.get_or_create(name=name, defaults=about | _described(listed.get(given)))[0]
        for given, name in corpora.items()
    }
    for given, corpus in found.items():
        languages.set_language(corpus, listed[given].language if given in listed else language)
    target.corpora.add(*found.values())
    return target, new, found


def _record(change: Change, report: ImportReport, origin: str) -> None:
    """Update the import's line in the history. Each batch does, so it is true of an interrupted import."""
    if report.senses or report.boxes or report.instances or report.tags:
        change.summary = f"Imported {report} from {origin}"
        change.save()


def write_contents(
    actor: Actor,
    contents: Contents,
    progress: Progress,
    *,
    origin: str,
    inventory: str = catalogue.DEFAULT_INVENTORY,
    corpus: str = "",
    default_corpus: str = "",
    about: dict[str, Any] | None = None,
    shared: bool = False,
    hold_edits: bool = False,
) -> ImportReport:
    """Add what the site lacks, in short batches that can be repeated.

    Nothing there is overwritten, except that PDEP's words replace the starter's.
    Keys tag the instances of `corpus` or, without one, of any corpus. `about` holds the credit and
    the like for an inventory or corpus that is new.
    """
    actor.require(Role.EDITOR)
    names = destination.corpus_names(contents, corpus, default_corpus)
    corpora_in_words = destination.corpora_in_words(names.values())
    key_corpus = _key_corpus(actor, contents, corpus)
    settle_labels(Inventory.objects.filter(name=inventory).first(), contents)
    with transaction.atomic():
        over_starter.make_way(inventory, contents)
        target, new, corpora = _create(contents, inventory, names, about or {}, shared)
        with writing(actor, target):
            replaced = over_starter.take_over(target, contents, about or {})
            restored = [restore_inventory(target, record) for record in contents.inventories]
            senses, boxes, problems = write_senses(target, contents, new=new)
            if contents.senses:
                recognise_pdep(target)
            senses, boxes = map(sum, zip((senses, boxes), replaced, *restored, strict=True))
            problems += [lost for record in contents.inventories for lost in restore_links(target, record)]
            for record in contents.inventories:
                problems += restore_parts(target, record.head.entry_parts, record.place)
                problems += restore_choices(target, record.head.entry_choices, record.place)
            problems += [kept for one in contents.inventories for kept in restore_frequencies(corpora, one)]
        report = ImportReport(
            [target], list(corpora.values()), senses, boxes, 0, 0, problems, new_inventory=new
        )
        report.corpora_in_words = corpora_in_words
        change = Change(author_id=actor.user_id, inventory=target)
        _record(change, report, origin)

    writer = InstanceWriter(
        actor, target, corpora, key_corpus, first_labels=contents.is_published_pdep, hold_edits=hold_edits
    )
    sides: list[tuple[Spool[Any], str, Callable[[Any], None]]] = [
        (
            contents.instances,
            "instances",
            lambda batch: writer.add_instances(list(map(contents.settled, batch))),
        ),
        (contents.tags, "keys", writer.add_keys),
    ]
    for records, what, add in sides:
        for batch in _batches(records, what, progress):
            with transaction.atomic():
                add(batch)
                report.instances, report.tags = writer.added, writer.tags.added
                _record(change, report, origin)

    report.problems += contents.problems + writer.problems + writer.tags.problems
    report.differences = writer.tags.differences
    if writer.added and contents.keyed:
        report.problems += repeated_ids(Place(origin), corpora.values())
    return report


def _dry_run(contents: Contents, progress: Progress) -> AbstractContextManager[None]:
    """A context in which the real import runs and is rolled back, so a dry run cannot differ from it."""
    if len(contents.instances) + len(contents.tags) <= BATCH:
        return rolled_back()
    progress("Trying it on a copy of the site")
    return on_temporary_tables(
        [Edit, FileChunk, FoundWord, HeldOut, Outcome, Prediction, StoredParse, Vector, WordValues]
    )


def import_sources(
    actor: Actor,
    sources: Sequence[InputFile],
    progress: Progress,
    *,
    inventory: str = "",
    shared: bool = False,
    options: Options = AS_IT_COMES,
    dry_run: bool = False,
    hold_edits: bool = False,
    problems: Sequence[Problem] = (),
    **names: str,
) -> ImportReport:
    """Read files and write what they hold, by default into the inventory that they name, or `pdep`.

    STREUSLE holds two shared inventories. With no name it fills both; otherwise it gives the
    functions to an inventory whose name ends in "function", and the roles to any other.
    """
    snacs = all(source.holds_snacs(options) for source in sources)
    read_first = {
        name: read_sources(
            sources, progress, options._replace(layer="function" if name.endswith("function") else "role")
        )
        for name in destination.named_inventories(inventory, snacs=snacs)
    }
    first_read = next(iter(read_first.values()))
    _check_not_empty(first_read, names["origin"], _key_corpus(actor, first_read, names.get("corpus", "")))
    with _dry_run(first_read, progress) if dry_run else nullcontext():
        first, *others = (
            write_contents(
                actor,
                contents,
                progress,
                inventory=name or destination.own_inventory(contents),
                shared=shared or snacs,
                about=None,
                hold_edits=hold_edits,
                **names,
            )
            for name, contents in read_first.items()
        )
    if not dry_run:
        note_new_instances(first.corpora)
    first.problems += problems
    first.dry_run = dry_run
    for other in others:
        first.inventories += other.inventories
        first.senses += other.senses
        first.tags += other.tags
    return first
