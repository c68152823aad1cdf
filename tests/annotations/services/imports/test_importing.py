import pytest

from annotations.errors import ForbiddenError, RefusedError
from annotations.formats.core.records import BoxRecord, Choice, SenseRecord, TagRecord
from annotations.models import Change, Corpus, Instance, Inventory, Sense, Sentence
from annotations.permissions import OPERATOR
from annotations.services.core.answers import Chosen
from annotations.services.dictionary import senses
from annotations.services.imports.importing import Contents, InputFile, read_sources, write_contents
from annotations.services.tagging import tagging
from tests.sample import SENSES, SENTENCES, load, record


def messages(report):
    return [problem.message for problem in report.problems]


def test_importing_again_adds_nothing_and_overwrites_no_later_edit(sample):
    tagging.tag(OPERATOR, sample.inventory, sample.ids[:1], Chosen(("10(2)",)))
    tagging.tag(OPERATOR, sample.inventory, sample.ids[1:2], Chosen())
    senses.edit(OPERATOR, sample.sense("1(1)"), {"definition": "above"})
    changes = Change.objects.count()

    definitions = [SenseRecord("over", *pair) for pair in SENSES.items()]
    report = load(*definitions, *(record(*pair) for pair in SENTENCES))

    assert (report.senses, report.instances, report.tags, report.problems) == (0, 0, 0, [])
    assert sample.tags()[:2] == ["10(2)", ""]
    assert sample.sense("1(1)").definition == "above"
    assert Change.objects.count() == changes


def test_a_sentence_is_stored_once_for_all_of_its_instances(db):
    load(record("Look [in] the box on the shelf."), record("Look in the box [on] the shelf.", corpus="other"))
    assert (Sentence.objects.count(), Instance.objects.count()) == (1, 2)


def test_a_label_that_the_inventory_lacks_is_provisional_until_a_file_defines_it(sample):
    report = load(record("It took [over] an hour.", "4(3)"))
    assert sample.sense("4(3)").provisional
    assert "lacks the sense over 4(3), named by 1 tag" in messages(report)[0]

    load(SenseRecord("over", "4(3)", "more than"))
    assert (sample.sense("4(3)").provisional, sample.sense("4(3)").definition) == (False, "more than")


def test_labels_alone_make_ordinary_senses_in_a_new_inventory(sample):
    report = load(record("It took [over] an hour.", "Extent"), inventory="roles")
    assert list(report.inventories[0].senses.values_list("label", "status")) == [("Extent", "active")]


def test_a_new_inventory_with_definitions_keeps_undefined_labels_apart(db):
    load(SenseRecord("over", "1(1)", "above"), record("It took [over] an hour.", "9(9)"))
    assert dict(Sense.objects.values_list("label", "status")) == {"1(1)": "active", "9(9)": "provisional"}


def test_marks_and_alternatives_are_tags_and_make_no_sense(sample):
    report = load(record("He fell [over].", "adverb"), record("Mist lay [over] us.", "2(1a) 1(1)"))
    assert (report.senses, report.tags) == (0, 2)
    assert sample.scope("sense:adverb").instances().count() == 1
    assert sample.scope("sense:1(1) sense:2(1a)").instances().count() == 1


def test_keys_tag_by_id_and_report_what_they_cannot(sample):
    untagged, tagged = "The lake froze over the winter.", "A lamp hung over the table."
    keys = [TagRecord("over", name, Choice(("10(2)",))) for name in (untagged, tagged, "nobody")]
    report = load(*keys, corpus="notes")
    assert report.tags == 1
    assert (sample.tags()[0], sample.tags()[4]) == ("1(1)", "10(2)")
    assert 'notes has no instances of "over" with the id "nobody"' in messages(report)[0]
    assert "tagged 1(1) already, so 10(2) was not taken" in messages(report)[1]


def test_keys_for_a_corpus_that_is_not_there_change_nothing(sample):
    with pytest.raises(RefusedError, match=r'no corpus "note"\. Choose from: notes'):
        load(TagRecord("over", "1", Choice(("x1",))), corpus="note", inventory="new")
    assert Inventory.objects.count() == 1


def test_repeats_and_disagreements_within_a_file_are_reported(db):
    twice = [record("A hawk flew [over] us.", sense) for sense in ("a", "b")]
    boxes = [BoxRecord("over", "a", {"comment": text}) for text in ("first", "second")]
    report = load(SenseRecord("over", "a", "one"), SenseRecord("over", "a", "two"), *boxes, *twice)
    assert (report.instances, report.tags, report.boxes) == (1, 1, 1)
    for cause in ("another definition", "another pattern box", "This repeats", "tagged a already"):
        assert any(cause in message for message in messages(report)), cause


def test_one_unreadable_file_refuses_them_all():
    good = InputFile.of_bytes("good.key", b"over.p 1 1(1)")
    cut = InputFile.of_bytes("cut.xml", b'<lexelt item="over"><inst')
    with pytest.raises(RefusedError, match=r"cut\.xml, line 1: .* Nothing was imported"):
        read_sources([good, cut], print)


def test_a_file_past_the_limit_is_refused_unread():
    with pytest.raises(RefusedError, match="larger than 500 MiB"):
        read_sources([InputFile("huge.sql", 2**40, pytest.fail)], print)


@pytest.mark.parametrize("name", ["", "a/b", "..", "x" * 101])
def test_a_name_that_no_address_could_hold_is_refused(db, name):
    with pytest.raises(RefusedError, match="cannot name"):
        load(record("Fly [over] it."), inventory=name)
    assert not Corpus.objects.exists()


def test_only_an_editor_imports(actors):
    with pytest.raises(ForbiddenError):
        write_contents(actors["lexicographer"], Contents(), print, origin="a test")


def test_an_id_that_is_used_for_another_sentence_is_reported(db):
    assert load(record("It flew [over] the hil.", source_id="7")).destination == "the new inventory pdep"
    report = load(record("It flew [over] the hill.", source_id="7"))
    assert (report.destination, report.instances) == ("pdep", 1)
    assert '1 id is used more than once in notes, such as "7"' in messages(report)[0]
