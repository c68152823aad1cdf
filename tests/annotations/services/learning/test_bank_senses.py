"""Which of an inventory's senses the example bank teaches, as editors reshape them."""

from importlib import import_module

import pytest
from django.apps import apps

from annotations.errors import RefusedError
from annotations.formats.core.records import SenseRecord
from annotations.models import Inventory
from annotations.permissions import OPERATOR
from annotations.queries.exports import exports
from annotations.queries.learning.bank import senses_for_labels
from annotations.services.dictionary import reshaping
from annotations.services.learning.bank import switch_bank
from annotations.services.learning.first_suggestions import ensure_suggestions
from annotations.services.site.copying import copy_inventory
from classifiers.bank import entries
from tests.beside import ANOTHER_PERSON, BANK_SIZE, COMPARISON, PEOPLE, PLACES, import_file
from tests.sample import load, settle


def exported_and_imported(beside, folder, format_name="json"):
    chosen = exports.FORMATS[format_name]
    exports.write(chosen, beside.scope(), lambda name: (folder / (name or "all.json")).open("wb"))
    [path] = [*folder.glob("*.json"), *folder.glob("prepdefs.sql")]
    return import_file(path.name, path.read_bytes(), inventory="again").inventories[0]


def labels_taught(inventory):
    names = dict(inventory.senses.values_list("id", "label"))
    return {
        label: [names[key] for key in ids] for label, ids in senses_for_labels(inventory, "beside").items()
    }


def test_the_published_dump_gets_the_bank(db, data):
    [inventory] = import_file("prepdefs.sql", (data / "pdep" / "prepdefs.sql").read_bytes()).inventories
    assert inventory.uses_bank


def test_labels_that_are_spelt_alike_do_not_get_the_bank(sample):
    assert not sample.inventory.descends_from_pdep
    with pytest.raises(RefusedError, match="other senses"):
        switch_bank(OPERATOR, sample.inventory, on=True)
    with pytest.raises(RefusedError, match="other senses"):
        sample.train(recipe="core", bank=True)
    assert ensure_suggestions(sample.scope()).job is None


def test_the_bank_follows_a_renumbering_and_a_merge(beside):
    beside.open()
    place, comparison, addition = map(beside.sense, ["1(1)", "2(1a)", "3(2)"])
    reshaping.renumber(OPERATOR, beside.inventory, "beside", {place.id: "2(1a)", comparison.id: "1(1)"})
    reshaping.merge(OPERATOR, comparison, addition)
    settle()
    assert (beside.suggested(PLACES[0]), beside.suggested(COMPARISON)) == ("2(1a)", "3(2)")


def test_the_sentences_of_a_retired_sense_are_dropped(beside):
    beside.open()
    reshaping.retire(OPERATOR, beside.sense("2(1a)"))
    settle()
    assert beside.fit().bank_sentences == BANK_SIZE - len(entries.senses("beside")[1].sentences)
    assert beside.suggested(COMPARISON) in ("1(1)", "3(2)")


def test_the_bank_does_not_fight_a_sense_that_was_split_off(beside):
    beside.tag([*PLACES[1:], *PEOPLE], "1(1)")
    reshaping.split(OPERATOR, beside.sense("1(1)"), [beside.ids[one] for one in PEOPLE], "4(3)", "with")
    settle()
    assert (beside.suggested(PLACES[0]), beside.suggested(ANOTHER_PERSON)) == ("1(1)", "4(3)")


def test_a_sense_that_was_split_off_does_not_take_over_an_old_one_that_has_no_tags(beside):
    people = [*PEOPLE, ANOTHER_PERSON]
    beside.tag(people, "1(1)")
    beside.tag([COMPARISON], "2(1a)")
    reshaping.split(OPERATOR, beside.sense("1(1)"), [beside.ids[one] for one in people], "4(3)", "with")
    settle()
    assert [beside.suggested(sentence) for sentence in PLACES] == ["1(1)"] * len(PLACES)


def test_splits_merges_and_the_switch_survive_an_export_and_a_copy(beside, tmp_path):
    beside.tag(PEOPLE, "1(1)")
    reshaping.split(OPERATOR, beside.sense("1(1)"), [beside.ids[PEOPLE[0]]], "4(3)", "with")
    reshaping.merge(OPERATOR, beside.sense("2(1a)"), beside.sense("3(2)"))
    switch_bank(OPERATOR, beside.inventory, on=False)
    copy_inventory(OPERATOR, beside.inventory, "copy", with_tags=False)
    for other in (Inventory.objects.get(name="copy"), exported_and_imported(beside, tmp_path)):
        assert (other.descends_from_pdep, other.uses_bank) == (True, False)
        assert labels_taught(other) == {"1(1)": ["1(1)", "4(3)"], "2(1a)": ["3(2)"], "3(2)": ["3(2)"]}


def test_a_dump_made_after_a_renumbering_is_matched_by_its_definitions(beside, tmp_path):
    reshaping.renumber(OPERATOR, beside.inventory, "beside", {beside.sense("3(2)").id: "9(9)"})
    assert labels_taught(exported_and_imported(beside, tmp_path, "mysql"))["3(2)"] == ["9(9)"]


def test_a_new_sense_that_takes_a_retired_label_gets_none_of_its_sentences(beside):
    reshaping.retire(OPERATOR, beside.sense("3(2)"))
    reshaping.add(OPERATOR, beside.inventory, "beside", "3(2)", "out of one's wits")
    assert "3(2)" not in labels_taught(beside.inventory)


def test_the_migration_finds_pdep_and_its_splits_in_a_stored_database(beside):
    migration = import_module("annotations.migrations.0007_example_bank_and_outside_predictions")
    load(SenseRecord("beside", "1(1)", "near"), inventory="own")
    beside.tag(PEOPLE, "1(1)")
    reshaping.split(OPERATOR, beside.sense("1(1)"), [beside.ids[PEOPLE[0]]], "4(3)", "with")
    Inventory.objects.update(descends_from_pdep=False, uses_bank=False)
    beside.inventory.senses.update(split_from=None)

    migration.recognise_pdep(apps, None)
    migration.find_splits(apps, None)
    assert dict(Inventory.objects.values_list("name", "uses_bank")) == {"pdep": True, "own": False}
    assert beside.sense("4(3)").split_from == beside.sense("1(1)")
