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
from annotations.queries.answers import Spelt, marks, spell
from annotations.queries.dictionary import in_order
from annotations.queries.disambiguation import export_model
from annotations.queries.scope import Scope

Open = Callable[[str], AbstractContextManager[IO[bytes]]]  # opens one of the export's files by name


def _senses(scope: Scope) -> list[Sense]:
    """Those that are or were in use, as far as the asker may know of them."""
    statuses = [*scope.actor.sense_statuses]
    if scope.actor.has(Role.READER):
        statuses += [Sense.Status.MERGED, Sense.Status.RETIRED]
    return in_order(scope.inventory.senses.filter(status__in=statuses).select_related("box").order_by("id"))


def _answers(scope: Scope) -> dict[int | None, Spelt]:
    return spell(scope.inventory.answers.values_list("id", flat=True))


def _instances(scope: Scope, *more: str) -> Iterator[tuple[Any, ...]]:
    fields = ["corpus__name", "preposition", "source_id", "sentence__text", "given_offset", "sense_as_given"]
    rows = scope.instances().order_by("id").values_list(*fields, "answer", *more)
    return rows.iterator(chunk_size=5000)


def _text(file: IO[bytes]) -> io.TextIOWrapper:
    return io.TextIOWrapper(file, encoding="utf-8", newline="")


def _says(given: str, choice: Choice | None) -> bool:
    """Whether the sense text that came with an instance still says what its tag does."""
    said, tagged = read_choice(given) or Choice(), choice or Choice()
    return said.mark == tagged.mark and set(said.labels) == set(tagged.labels)


def _instance_records(scope: Scope) -> Iterator[InstanceRecord]:
    choices = {answer: spelt.choice for answer, spelt in _answers(scope).items()}
    moved = dict(scope.instances().filter(corrections__has_key="target").values_list("id", "start"))
    for corpus, preposition, source_id, sentence, offset, given, answer, key in _instances(scope, "id"):
        choice = choices[answer]
        sense = given if _says(given or "", choice) else write_choice(choice)
        yield InstanceRecord(
            corpus, preposition, source_id, sentence, None, choice, moved.get(key, offset), sense or "", {}
        )


def _mysql(scope: Scope, open_file: Open) -> None:
    senses = [sense for sense in _senses(scope) if sense.status == Sense.Status.ACTIVE]
    with open_file("prepdefs.sql") as file, _text(file) as out:
        mysql.write_definitions(
            out, (SenseRecord(s.preposition or "*", s.label, s.definition) for s in senses)
        )
    with open_file("prepprops.sql") as file, _text(file) as out:
        boxed = (sense for sense in senses if hasattr(sense, "box"))
        mysql.write_boxes(out, (BoxRecord(s.preposition or "*", s.label, s.box.contents()) for s in boxed))
    with open_file("prepcorp.sql") as file, _text(file) as out:
        mysql.write_instances(out, _instance_records(scope))


def _about(thing: Publishable) -> dict[str, Any]:
    return {name: getattr(thing, name) for name in ("name", "credit", "published", "model_labelled")}


def _json_instances(scope: Scope) -> Iterator[dict[str, Any]]:
    answers, notes = _answers(scope), scope.notes().values_list("instance", "text", "discuss")
    remarks = {instance: {"note": text, "discuss": discuss} for instance, text, discuss in notes}
    people = dict(User.objects.values_list("id", "username")) if scope.actor.has(Role.READER) else {}
    for row in _instances(scope, "id", "start", "end", "metadata", "corrections", "origin", "tagger"):
        corpus, preposition, source_id, sentence, given_offset, given_sense, answer, *more = row
        key, start, end, metadata, corrections, origin, author = more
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
            "exploitation": answers[answer].exploitation,
            "origin": origin,
            "tagged_by": people.get(author),
            "given_offset": given_offset,
            "given_sense": given_sense
            if given_sense and (people or _says(given_sense, answers[answer].choice))
            else "",
            "metadata": metadata,
            "corrections": corrections,
            **remarks.get(key, {}),
        }


def _json(scope: Scope, open_file: Open) -> None:
    inventory = scope.inventory
    entries = inventory.entries.order_by("id") if scope.actor.has(Role.READER) else inventory.entries.none()
    head = {
        "inventory": _about(inventory) | {"shared": inventory.shared},
        "corpora": [_about(corpus) | {"random_sample": corpus.random_sample} for corpus in scope.corpora],
        "marks": marks(inventory),
        "guidelines": dict(entries.values_list("preposition", "guidelines")),
    }
    senses = (
        {
            name: getattr(sense, name)
            for name in ("id", "preposition", "label", "given_label", "definition", "status")
        }
        | {"merged_into": sense.merged_into_id, "pattern_box": sense.box_contents()}
        for sense in _senses(scope)
    )
    with open_file("") as out:
        write_json(out, head, senses=senses, instances=_json_instances(scope))


def _key(scope: Scope, open_file: Open) -> None:
    rows = scope.instances().order_by("id").values_list("preposition", "source_id", "answer")
    if scope.chosen_model:
        found = scope.predictions().order_by("instance")
        rows = found.values_list("instance__preposition", "instance__source_id", "answer")
    choices = {answer: spelt.choice for answer, spelt in _answers(scope).items()}
    tags = (
        TagRecord(name, key, choice) for name, key, answer in rows.iterator() if (choice := choices[answer])
    )
    with open_file("") as file, _text(file) as out:
        keys.write_key(out, tags)


def _model(scope: Scope, open_file: Open) -> None:
    if scope.chosen_model is None:
        raise RefusedError("Name the model to export.")
    with open_file("") as out:
        export_model(scope.actor, scope.chosen_model, out)


@dataclass(frozen=True)
class Format:
    title: str
    description: str
    suffix: str  # none: a folder of files
    writer: Callable[[Scope, Open], None]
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
    "model": Format(
        "Model", "A trained model in one file, for Python and spaCy.", ".zip", _model, takes_model=True
    ),
}


def export_format(name: str, model: TrainedModel | None = None) -> Format:
    if name not in FORMATS:
        raise RefusedError(f'There is no format "{name}". Choose from: {", ".join(FORMATS)}.')
    if model and not FORMATS[name].takes_model:
        raise RefusedError(f"The {name} format holds tags, not predictions. Use key for a model's.")
    return FORMATS[name]


def write(chosen: Format, scope: Scope, open_file: Open) -> None:
    with snapshot():
        chosen.writer(scope, open_file)
