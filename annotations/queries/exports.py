"""Writing dumps."""

import io
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import IO, Any

from annotations.database import snapshot
from annotations.errors import RefusedError
from annotations.formats import keys, mysql
from annotations.formats.choices import read_choice, write_choice
from annotations.formats.json_export import write_json
from annotations.formats.records import BoxRecord, Choice, InstanceRecord, SenseRecord, TagRecord
from annotations.models import Role, Sense, TrainedModel, User
from annotations.models.dictionary import Publishable
from annotations.permissions import Actor
from annotations.queries.answers import Spelt, spell
from annotations.queries.dictionary import in_order
from annotations.queries.review import predictions
from annotations.queries.scope import Scope

Open = Callable[[str], AbstractContextManager[IO[bytes]]]  # opens one of the export's files by name


@dataclass(frozen=True)
class Export:
    actor: Actor
    scope: Scope
    model: TrainedModel | None = None

    def senses(self) -> list[Sense]:
        return in_order(self.scope.inventory.senses.select_related("box"))

    def answers(self) -> dict[int | None, Spelt]:
        return spell(self.scope.inventory.answers.values_list("id", flat=True))

    def instances(self, *more: str) -> Iterator[tuple[Any, ...]]:
        fields = ["corpus__name", "preposition", "source_id", "sentence__text", "given_offset", "given_sense"]
        rows = self.scope.instances().order_by("id").values_list(*fields, "answer", *more)
        return rows.iterator(chunk_size=5000)


def _text(file: IO[bytes]) -> io.TextIOWrapper:
    return io.TextIOWrapper(file, encoding="utf-8", newline="")


def _says(given: str, choice: Choice | None) -> bool:
    """Whether the sense text that came with an instance still says what its tag does."""
    said, tagged = read_choice(given) or Choice(), choice or Choice()
    return said.mark == tagged.mark and set(said.labels) == set(tagged.labels)


def _instance_records(export: Export) -> Iterator[InstanceRecord]:
    choices = {answer: spelt.choice for answer, spelt in export.answers().items()}
    for corpus, preposition, source_id, sentence, offset, given, answer in export.instances():
        choice = choices[answer]
        sense = given if _says(given, choice) else write_choice(choice)
        yield InstanceRecord(corpus, preposition, source_id, sentence, None, choice, offset, sense, {})


def _mysql(export: Export, open_file: Open) -> None:
    senses = [sense for sense in export.senses() if not sense.provisional]
    with open_file("prepdefs.sql") as file, _text(file) as out:
        mysql.write_definitions(out, (SenseRecord(s.preposition, s.label, s.definition) for s in senses))
    with open_file("prepprops.sql") as file, _text(file) as out:
        boxed = (sense for sense in senses if hasattr(sense, "box"))
        mysql.write_boxes(out, (BoxRecord(s.preposition, s.label, s.box.contents()) for s in boxed))
    with open_file("prepcorp.sql") as file, _text(file) as out:
        mysql.write_instances(out, _instance_records(export))


def _about(thing: Publishable) -> dict[str, Any]:
    return {name: getattr(thing, name) for name in ("name", "credit", "published", "model_labelled")}


def _json_instances(export: Export) -> Iterator[dict[str, Any]]:
    answers = export.answers()
    people = dict(User.objects.values_list("id", "username")) if export.actor.has(Role.READER) else {}
    for row in export.instances("id", "start", "end", "metadata", "tag__origin", "tag__author"):
        corpus, preposition, source_id, sentence, given_offset, given_sense, answer, *more = row
        key, start, end, metadata, origin, author = more
        yield {
            "id": key,
            "corpus": corpus,
            "preposition": preposition,
            "source_id": source_id,
            "sentence": sentence,
            "offset": start,
            "end": end,
            "senses": answers[answer].labels,
            "mark": answers[answer].mark,
            "origin": origin,
            "tagged_by": people.get(author),
            "given_offset": given_offset,
            "given_sense": given_sense,
            "metadata": metadata,
        }


def _json(export: Export, open_file: Open) -> None:
    corpora = [_about(corpus) | {"random_sample": corpus.random_sample} for corpus in export.scope.corpora]
    senses = (
        {name: getattr(sense, name) for name in ("id", "preposition", "label", "definition", "status")}
        | {"pattern_box": sense.box.contents() if hasattr(sense, "box") else None}
        for sense in export.senses()
    )
    with open_file("") as out:
        head = {"inventory": _about(export.scope.inventory), "corpora": corpora}
        write_json(out, head, senses=senses, instances=_json_instances(export))


def _key(export: Export, open_file: Open) -> None:
    if export.model:
        found = predictions(export.model, export.scope).order_by("instance")
        rows = found.values_list("instance__preposition", "instance__source_id", "answer")
    else:
        rows = export.scope.instances().order_by("id").values_list("preposition", "source_id", "answer")
    choices = {answer: spelt.choice for answer, spelt in export.answers().items()}
    tags = (
        TagRecord(name, key, choice) for name, key, answer in rows.iterator() if (choice := choices[answer])
    )
    with open_file("") as file, _text(file) as out:
        keys.write_key(out, tags)


@dataclass(frozen=True)
class Format:
    title: str
    description: str
    suffix: str  # none: a folder of files
    writer: Callable[[Export, Open], None]
    takes_model: bool = False


FORMATS = {
    "mysql": Format(
        "MySQL", "PDEP's three tables: definitions, pattern boxes and tagged sentences.", "", _mysql
    ),
    "json": Format(
        "JSON", "Senses, pattern boxes, instances and tags, in one versioned file.", ".json", _json
    ),
    "key": Format(
        "Senseval key",
        "A line for each tag, or for each of a model's predictions.",
        ".key",
        _key,
        takes_model=True,
    ),
}


def export_format(name: str, model: TrainedModel | None = None) -> Format:
    if name not in FORMATS:
        raise RefusedError(f'There is no format "{name}". Choose from: {", ".join(FORMATS)}.')
    if model and not FORMATS[name].takes_model:
        raise RefusedError(f"The {name} format holds tags, not predictions. Use key for a model's.")
    return FORMATS[name]


def write(chosen: Format, export: Export, open_file: Open) -> None:
    with snapshot():
        chosen.writer(export, open_file)
