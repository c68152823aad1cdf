"""Export, import into an empty site, export: the same."""

import io
import json
import shutil
import subprocess
import sys
from contextlib import contextmanager

import jsonschema
import pytest
from django.db import transaction
from django.db.models import F
from hypothesis import example, given, settings
from hypothesis import strategies as st

from annotations.errors import RefusedError
from annotations.formats.core.options import Options
from annotations.formats.core.records import BoxRecord, Choice, InstanceRecord, SenseRecord
from annotations.models import (
    Corpus,
    Frequency,
    Instance,
    Inventory,
    Pattern,
    Phrase,
    Sense,
    Sentence,
    Substitute,
    Tag,
    UsageNote,
    User,
)
from annotations.permissions import OPERATOR
from annotations.queries.evidence.norms import norms
from annotations.queries.exports import exports
from annotations.queries.tagging.opening import open_scope
from annotations.services.core.answers import Chosen
from annotations.services.dictionary import senses
from annotations.services.entries.collocates import choose_collocates
from annotations.services.entries.examples import write_example
from annotations.services.imports.contents import BATCH, Spool
from annotations.services.imports.importing import InputFile, import_sources
from annotations.services.patterns.entry_parts import add_part
from annotations.services.tagging import tagging
from annotations.services.tagging.pins import pin
from tests.conftest import leave_out
from tests.sample import load, record

AWKWARD = [
    "'",
    '"',
    "\\",
    "\n",
    "\r",
    "\t",
    "😀",
    "=",
    "-",
    ",",
    ";",
    " ",
    "é",
    "e\u0301",
    "<r>",
    "</r>",
    "&",
    "[by]",
    "_x000D_",
    "%20",
    "#",
    "_",
    "a",
]
PARSED = {
    "a.conllu": b"1\tGo\tgo\tVERB\tVB\t_\t0\troot\t_\t_\n2\tto\tto\tADP\tIN\t_\t3\tcase\t_\t_\n"
    b"3\tbed\tbed\tNOUN\tNN\t_\t1\tobl\t_\t_\n4\tNow\tnow\tADV\tRB\t_\t0\troot\t_\t_\n"
}
texts = st.lists(st.sampled_from(AWKWARD), max_size=5).map("".join)


def exported(name, scope=None):
    files = {}

    class File(io.BytesIO):
        def close(self):
            if not self.closed:
                files[self.file_name] = self.getvalue()
            super().close()

    def open_file(file_name):
        file = File()
        file.file_name = file_name or f"out{exports.FORMATS[name].suffix}"
        return file

    exports.write(exports.FORMATS[name], scope or open_scope(OPERATOR), open_file)
    return files


def imported(files, **options):
    sources = [InputFile.of_bytes(name, data) for name, data in files.items()]
    return import_sources(
        OPERATOR, sources, lambda note: None, origin="a test", default_corpus="notes", **options
    )


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def empty_the_site():
    for model in (Inventory, Corpus, Sentence, User):
        model.objects.all().delete()


@pytest.mark.parametrize("name", ["json", "csv", "senses-csv", "xlsx", "mysql", "senseval", "conllu"])
@settings(max_examples=15)
@given(left=texts, right=texts, other=texts)
@example(left="=1+1 '", right='\r\n\\"😀', other="'=_x000D_")
@example(left="<r>", right="</r>", other="<r>&</r>")
def test_awkward_text_comes_back_the_same(db, name, left, right, other):
    sentence, start = f"{left} by {right}", len(left) + 1
    metadata = {"id": f"{other}.", "before": f"{other}.", "genre": f"{other}."}
    instance = InstanceRecord(
        "notes", "by", "1", sentence, (start, start + 2), Choice(("a", "b")), start, "a b", metadata
    )
    with undone():
        load(
            SenseRecord("by", "a", other),
            SenseRecord("by", "b", "near"),
            BoxRecord("by", "a", {"comment": other}),
            instance,
        )
        first = exported(name)
    with undone():
        assert imported(first).problems == []
        assert exported(name) == first
        if name != "senses-csv":
            assert Sentence.objects.get().text == (sentence.strip() if name == "senseval" else sentence)


@pytest.mark.parametrize("name", ["conllu", "conllx"])
def test_parses_come_back_the_same_when_they_are_kept(db, name):
    imported(PARSED, options=Options(keep_parses=True))
    first = exported(name)
    empty_the_site()
    assert imported(first, options=Options(keep_parses=True)).problems == []
    assert exported(name) == first
    assert b"pobj" in first[f"out.{name}"]


def test_json_brings_back_what_people_have_done(sample, actors):
    lexicographer, inventory = actors["lexicographer"], sample.inventory
    tagging.tag(lexicographer, inventory, sample.untagged[:1], Chosen(("10(2)",), exploitation="figurative"))
    tagging.tag(lexicographer, inventory, sample.ids[:1], Chosen())
    senses.edit(OPERATOR, sample.sense("10(2)"), {"governor_class": "process"})
    inventory.senses.create(preposition="over", label="9", status="merged", merged_into=sample.sense("1(1)"))
    inventory.senses.create(preposition="over", label="8", status="draft")
    inventory.entries.create(preposition="over", guidelines="Mind the time.")
    inventory.marks.create(text="idiom", meaning="Fixed")
    inventory.notes.create(instance_id=sample.ids[1], text="Odd", discuss=True)
    Instance.objects.filter(id=sample.ids[0]).update(
        start=0, end=1, corrections={"target": [0, 1], "governor": None}
    )
    Inventory.objects.update(name="mine", credit="Us", published=True)
    first = exported("json")
    empty_the_site()

    assert imported(first).problems == []
    assert exported("json") == first
    assert list(Inventory.objects.values_list("name", "credit", "published")) == [("mine", "Us", False)]
    assert Sense.objects.get(label="9").merged_into.label == "1(1)"
    assert list(User.objects.values_list("username", "is_active")) == [("lexicographer", False)]
    again = imported(first)
    assert (again.senses, again.instances, again.tags, again.problems) == (0, 0, 0, [])


def test_a_spreadsheet_that_was_tagged_by_hand_tags_the_instances_that_it_came_from(sample):
    Instance.objects.update(given_offset=-1)
    lake = b"The lake froze over the winter.,15,"
    report = imported({"a.csv": exported("csv")["out.csv"].replace(lake, lake + b"10(2)")})
    assert (report.instances, report.tags, sample.tags()[4]) == (0, 1, "10(2)")


def test_a_dry_run_reports_what_the_import_would_and_changes_nothing(db):
    files = {"a.csv": b"sentence,sense\nStand [by] me,1\nStand [by] me,1\nGo [to] bed,\n"}
    rehearsed = imported(files, dry_run=True).as_json()
    assert not any(model.objects.exists() for model in (Inventory, Corpus, Sentence, Tag))
    assert rehearsed == imported(files).as_json()
    assert (rehearsed["instances"], rehearsed["tags"], len(rehearsed["problems"])) == (2, 1, 1)


def test_a_spool_gives_back_what_it_wrote_to_disk_in_order():
    spool = Spool()
    for number in range(2 * BATCH + 1):
        spool.append(number)
    assert (len(spool), list(spool)) == (2 * BATCH + 1, list(range(2 * BATCH + 1)))


def test_an_export_of_a_query_holds_only_its_instances(sample):
    assert exported("csv", sample.scope("lake"))["out.csv"].count(b"\r\n") == 2


def test_an_export_counts_what_it_had_to_leave_out(sample):
    Sentence.objects.filter(text__contains="lake").update(text="The lake froze over the \x01.")
    left_out = exports.write(exports.FORMATS["senseval"], sample.scope(), lambda name: io.BytesIO())
    assert left_out[1:] == ["Instances with a control character, which XML cannot hold: 1."]


def write_the_entry(sample):
    """Gives the first sense one of everything that an editor can."""
    load(SenseRecord("above", "1(1)", "higher than"))
    sense, above = sample.sense("1(1)"), sample.inventory.senses.get(preposition="above")
    pin(OPERATOR, sample.inventory, sample.corpus.instances.get(id=sample.ids[0]), text="It hung over us.")
    for _ in range(2):
        write_example(OPERATOR, sense, "Jump over <it> & run.")
    choose_collocates(OPERATOR, sense, "governor", ["hang"])
    for model, fields in (
        (Pattern, {"text": "[[Anything]] over [[Furniture]]", "implicature": "It is higher."}),
        (Phrase, {"text": "over the moon", "definition": "glad", "register": "informal", "example": "I am."}),
        (Phrase, {"text": "over and out"}),
        (UsageNote, {"register": "formal", "text": "Rare."}),
        (Substitute, {"target_id": above.id}),
    ):
        add_part(OPERATOR, sample.inventory, model, "over", {"sense_id": sense.id} | fields)


def test_dmlex_is_valid_by_its_schema(sample, data):
    write_the_entry(sample)
    senses.edit(OPERATOR, sample.sense("10(2)"), {"comment": "<&>", "common_noun": True})
    dmlex = json.loads(exported("dmlex")["out.json"])
    jsonschema.validate(dmlex, json.loads((data / "schemas/dmlex_no-crosslingual.schema.json").read_text()))
    assert dmlex["entries"][1]["senses"][2]["labels"] == ["common_noun: yes", "comment: <&>"]
    assert [relation["type"] for relation in dmlex["relations"]] == ["substitute", "phrase", "phrase"]


def test_tei_is_valid_by_the_lex_0_schema(sample, data, tmp_path):
    if not shutil.which("jing"):
        leave_out("needs jing, because libxml2 takes minutes over this schema")
    write_the_entry(sample)
    senses.edit(OPERATOR, sample.sense("10(2)"), {"comment": "<&>", "common_noun": True})
    (path := tmp_path / "a.xml").write_bytes(exported("tei-lex0")["out.xml"])
    done = subprocess.run(["jing", data / "schemas/lex-0.rng", path], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


def test_conllu_passes_the_universal_dependencies_validator_parsed_or_not(db, tmp_path):
    imported(PARSED, options=Options(keep_parses=True))
    load(InstanceRecord("notes", "by", "a|b", "e\u0301\n by  😀", (4, 6), None, 4, "", {}))
    (path := tmp_path / "a.conllu").write_bytes(exported("conllu")["out.conllu"])
    command = [sys.executable, "-m", "udtools.cli", "--lang", "en", "--level", "2", path]
    done = subprocess.run(command, capture_output=True, text=True)
    assert "PASSED" in done.stderr, done.stderr


@pytest.fixture
def counted(sample):
    Corpus.objects.update(random_sample=True)
    for name, total in (("over", 100), ("at", 900)):
        sample.corpus.frequencies.create(preposition=name, total=total)
    return sample


def test_normed_figures_come_back_even_from_the_export_of_one_preposition(counted):
    Frequency.objects.update(total=F("total") * 10)
    load(*(record(f"A kite flew [over] hill {n}.", "1(1)" if n % 2 else "10(2)") for n in range(6)))
    files = exported("json", counted.scope())
    empty_the_site()
    assert imported(files).problems == []
    found = norms(scope := open_scope(OPERATOR, "pdep", "over")).by_sense
    assert found[Sense.objects.get(label="1(1)").id].per_million == 50_000  # half of a tenth
    assert exported("json", scope) == files


def test_an_import_adds_the_frequencies_that_a_corpus_lacks_and_replaces_none(counted):
    files = exported("json")
    Frequency.objects.filter(preposition="at").delete()
    Frequency.objects.update(total=7)
    [problem] = imported(files).problems
    assert problem.message.startswith("notes has other frequencies for 1 preposition, and keeps them.")
    assert dict(Frequency.objects.values_list("preposition", "total")) == {"over": 7, "at": 900}


def test_a_selection_is_exported_without_frequencies(counted):
    assert json.loads(exported("json", counted.scope("is:pinned"))["out.json"])["frequencies"] == {}


@pytest.mark.parametrize("figure", [b"-1", b"0.5", b"1000000000000000"])
def test_a_frequency_that_is_no_count_is_refused(counted, figure):
    with pytest.raises(RefusedError, match="frequencies"):
        imported({"a.json": exported("json")["out.json"].replace(b'"at":900', b'"at":' + figure)})
