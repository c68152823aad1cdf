"""What an editor decides about an entry: through the API, in the history, and in exports and copies."""

import json
from xml.etree import ElementTree

import pytest

from annotations.formats.core.records import SenseRecord
from annotations.models import Change, Inventory
from annotations.permissions import OPERATOR
from annotations.queries.core import history
from annotations.services.dictionary import entries, reshaping
from annotations.services.imports.importing import InputFile, import_sources
from annotations.services.site.copying import copy_inventory
from annotations.services.undo import undo
from tests.sample import load, record, run

WAGES = "Wages fell over the night."


class Editor:
    def __init__(self, client, corpus):
        self.client, self.corpus = client, corpus
        self.time = corpus.sense("over 2(2)").id

    def post(self, path, status=200, **body):
        response = self.client.post(f"/api/v1/{path}", body)
        assert response.status_code == status, response.content
        return response.json()

    def pin(self, sentence=WAGES, status=200, **body):
        return self.post(f"instances/{self.corpus.instance(sentence).id}/pin/", status, **body)

    def write(self, text, status=200):
        return self.post(f"senses/{self.time}/examples/written/", status, text=text)

    def choose(self, *words, side="complement", **body):
        return self.post(f"senses/{self.time}/collocates/", side=side, words=words, **body)

    def entry(self, inventory="pdep"):
        return self.client.get("/api/v1/entry/", {"preposition": "over", "inventory": inventory}).json()

    def sense(self, label="2(2)", inventory="pdep"):
        return next(one for one in self.entry(inventory)["senses"] if one["label"] == label)

    def examples(self, label="2(2)", inventory="pdep"):
        return [(one["origin"], one["text"]) for one in self.sense(label, inventory)["examples"]]

    def complements(self, label="2(2)", inventory="pdep"):
        return {one["word"]: one["chosen"] for one in self.sense(label, inventory)["collocates"][1]["shown"]}

    def export(self, name):
        return self.client.get(f"/api/v1/exports/{name}/").getvalue()


@pytest.fixture
def editor(api, corpus):
    return Editor(api("editor"), corpus)


def set_status(editor, status, **more):
    return editor.client.post(
        "/api/v1/prepositions/status/", {"preposition": "over", "status": status, **more}
    )


def decide_everything(editor):
    editor.write("We met over lunch.")
    editor.pin(text="Pay fell over the night.")
    editor.choose("lunch")
    editor.choose("decade", shown=False)
    set_status(editor, "finished")


DECIDED = [("written", "We met over lunch."), ("shortened", "Pay fell over the night.")]


def test_a_shortened_example_keeps_its_source_and_can_be_restored(editor):
    editor.pin(text="Pay fell  over\nthe night.")
    [example] = editor.sense()["examples"]
    assert (example["text"], example["span"], example["sentence"]) == (
        "Pay fell over the night.",
        [9, 13],
        WAGES,
    )
    editor.pin(text="")
    assert editor.examples() == [("pinned", WAGES)]


def test_an_example_must_say_which_word_is_the_preposition(editor):
    assert "must have “over”" in editor.write("We met at lunch.", 400)["detail"]
    assert "[over]" in editor.write("Over and over the year went.", 400)["detail"]
    editor.write("It was over [over] the weekend.")
    [example] = editor.sense()["examples"]
    assert (example["text"], example["span"]) == ("It was over over the weekend.", [12, 16])


def test_a_second_editors_wording_is_a_conflict_and_not_lost_work(editor):
    editor.pin(text="Pay fell over the night.", was=WAGES)
    [conflict] = editor.pin(status=409, text="It fell over the night.", was=WAGES)["conflicts"]
    assert conflict["theirs"] == "Pay fell over the night."
    editor.write("We met over lunch.")
    path = f"examples/{editor.sense()['examples'][1]['written']}/"
    editor.post(path, text="We met over tea.", was="We met over lunch.")
    editor.post(path, 409, text="We met over dinner.", was="We met over lunch.")
    set_status(editor, "finished", was="in_work")
    assert set_status(editor, "not_started", was="in_work").status_code == 409


def test_pinned_and_written_examples_are_ordered_together(editor):
    editor.pin()
    editor.write("We met over lunch.")
    editor.pin("Sales grew over the year.")
    first, second, third = (one["key"] for one in editor.sense()["examples"])
    editor.post(f"senses/{editor.time}/examples/order/", examples=[third, second])
    assert [one["key"] for one in editor.sense()["examples"]] == [third, second, first]
    editor.post(f"senses/{editor.time}/examples/order/", 409, examples=["written-0"])


def test_an_instance_that_is_not_parsed_or_is_a_copy_can_be_pinned(editor):
    load(record("Wages fell [over] the night.", "2(2)", "web"), record("Rain fell [over] Easter.", "2(2)"))
    copy = editor.corpus.inventory.corpora.get(name="web").instances.get()
    editor.post(f"instances/{copy.id}/pin/")
    editor.pin("Rain fell over Easter.")
    assert editor.examples() == [("pinned", WAGES), ("pinned", "Rain fell over Easter.")]


def test_a_hidden_collocate_leaves_a_gap_and_an_added_one_comes_first(editor):
    assert list(editor.complements()) == ["decade", "month", "night", "summer", "week"]
    editor.choose("Decade", shown=False)
    editor.choose("lunch", "week")
    assert editor.complements() == {
        "lunch": True,
        "week": True,
        "month": False,
        "night": False,
        "summer": False,
    }


def test_a_collocate_is_cited_as_it_is_used_and_is_no_name_or_pronoun(editor):
    sentences = [
        f"{who} ruled [over] {what}." for who in ("Kings", "Lords") for what in ("means", "them", "Spain")
    ]
    load(*(record(sentence, "3(3)") for sentence in sentences))
    editor.corpus.parse()
    governors, complements = (
        [one["word"] for one in side["shown"]] for side in editor.sense("3(3)")["collocates"]
    )
    assert (governors, complements) == (["rule"], ["means"])


def test_a_program_never_chooses_a_violent_or_abusive_sentence_but_an_editor_may(editor):
    sense = editor.corpus.inventory.senses.create(preposition="over", label="4(4)", definition="about")
    load(record("They stabbed him [over] a debt.", "4(4)"), record("The wogs argued [over] a debt.", "4(4)"))
    editor.corpus.parse()
    assert editor.examples(sense.label) == []
    editor.pin("They stabbed him over a debt.")
    assert editor.examples(sense.label) == [("pinned", "They stabbed him over a debt.")]


def test_a_preposition_is_in_work_from_its_first_choice_until_an_editor_says_otherwise(editor):
    def listed():
        return {
            one["name"]: one["status"] for one in editor.client.get("/api/v1/prepositions/").json()["results"]
        }

    assert set(listed().values()) == {"not_started"}
    editor.write("We met over lunch.")
    assert listed() == {"above": "not_started", "during": "not_started", "over": "in_work"}
    set_status(editor, "finished")
    assert (listed()["over"], editor.entry()["status"]) == ("finished", "finished")


def test_a_status_goes_with_a_renamed_preposition(editor):
    entries.write_entry(OPERATOR, editor.corpus.inventory, "atpo")
    assert set_status(editor, "finished", preposition="atpo").status_code == 200
    assert set_status(editor, "finished", preposition="nowhere").status_code == 404
    entries.rename_preposition(OPERATOR, editor.corpus.inventory, "atpo", "atop")
    assert editor.corpus.inventory.statuses.get().preposition == "atop"


def test_every_decision_is_described_in_the_history_and_can_be_undone(editor):
    before, last = editor.entry(), Change.objects.latest("id").id
    decide_everything(editor)
    editor.post(f"examples/{editor.sense()['examples'][0]['written']}/remove/")
    changes = list(Change.objects.filter(id__gt=last).order_by("-id"))
    said = {
        pair.after
        for made in changes
        for edit in history.describe(made.edits.all())
        for pair in edit.differences
    }
    assert said >= {"We met over lunch.", "Pay fell over the night.", "lunch", "hidden", "finished"}
    assert history.changes(OPERATOR, sense=editor.time).filter(id__gt=last).count() == 4
    for change in changes:
        undo(OPERATOR, change)
    assert editor.entry() == before


def test_decisions_follow_a_merge_and_come_back_when_it_is_undone(editor):
    decide_everything(editor)
    merged = reshaping.merge(OPERATOR, editor.corpus.sense("over 2(2)"), editor.corpus.sense("over 3(3)"))
    assert (editor.examples("3(3)"), editor.sense("3(3)")["merged"]) == (DECIDED, [editor.time])
    assert "decade" not in editor.complements("3(3)")
    assert editor.complements("3(3)")["lunch"]
    undo(OPERATOR, merged)
    assert (editor.examples(), editor.complements("3(3)")) == (DECIDED, {})


def test_a_split_takes_its_pins_and_keeps_hidden_words_hidden(editor):
    decide_everything(editor)
    moved = editor.corpus.corpus.instances.filter(preposition="over", sentence__text__regex="decade|night")
    reshaping.split(
        OPERATOR, editor.corpus.sense("over 2(2)"), [one.id for one in moved], "4(4)", "all through"
    )
    reshaping.approve(OPERATOR, new := editor.corpus.sense("over 4(4)"))
    assert (editor.examples("4(4)"), editor.complements("4(4)")) == (DECIDED[1:], {"night": False})
    editor.post(f"examples/{editor.sense()['examples'][0]['written']}/", sense=new.id)
    assert editor.examples("4(4)") == DECIDED[::-1]


@pytest.mark.parametrize("way", ["json", "copy"])
def test_decisions_reach_another_inventory(editor, way):
    decide_everything(editor)
    if way == "json":
        dump = editor.export("json")
        for _ in range(2):
            source = InputFile.of_bytes("pdep.json", dump)
            import_sources(OPERATOR, [source], lambda note: None, origin="a dump", inventory="twin")
    else:
        run(copy_inventory(OPERATOR, editor.corpus.inventory, "twin", with_tags=True))
    assert editor.examples(inventory="twin") == DECIDED
    assert editor.complements(inventory="twin") == editor.complements()
    assert editor.entry("twin")["status"] == "finished"


def test_an_import_does_not_bring_back_an_example_that_was_removed(editor):
    editor.write("We met over lunch.")
    dump = editor.export("json")
    editor.post(f"examples/{editor.sense()['examples'][0]['written']}/remove/")
    source = InputFile.of_bytes("pdep.json", dump)
    import_sources(OPERATOR, [source], lambda note: None, origin="a dump", inventory="pdep")
    assert not Inventory.objects.get().written_examples.exists()


def test_decisions_are_in_dmlex_and_tei(editor):
    decide_everything(editor)
    entry = next(one for one in json.loads(editor.export("dmlex"))["entries"] if one["id"] == "over")
    written, shortened = entry["senses"][1]["examples"]
    assert (entry["labels"], written["text"]) == (["status: finished"], "We met over lunch.")
    assert shortened["sourceElaboration"].endswith(f"shortened from: {WAGES}")
    labels = entry["senses"][1]["labels"]
    assert {"complement_collocate: lunch", "complement_collocate: month (chosen by a program)"} < set(labels)
    assert "decade" not in " ".join(labels)

    tei = ElementTree.fromstring(editor.export("tei-lex0")).findall(".//{*}entry")[-1]
    sense = tei.find("{*}sense[@n='2(2)']")
    assert [quote.text for quote in sense.iterfind(".//{*}quote")] == [text for _, text in DECIDED]
    words = {
        note.text: note.get("subtype") for note in sense.iterfind("{*}note[@type='complement_collocate']")
    }
    assert (words["lunch"], words["month"], "decade" in words) == (None, "chosenByProgram", False)
    assert tei.findtext("{*}note[@type='status']") == "finished"


def test_a_dictionary_of_a_selection_has_only_its_examples(editor):
    editor.pin()
    found = editor.client.get("/api/v1/exports/dmlex/", {"q": "sense:3(3)"}).getvalue()
    senses = [sense for entry in json.loads(found)["entries"] for sense in entry["senses"]]
    assert {one["text"][:9] for sense in senses for one in sense["examples"]} == {"She ruled"}


def test_a_shared_sense_has_other_choices_in_each_prepositions_entry(editor):
    uses = [record(f"Prices rose [{name}] the year.", "TIME") for name in ("over", "during")]
    roles = load(SenseRecord("*", "TIME", "When"), *uses, inventory="roles", shared=True).inventories[0]
    path = f"senses/{roles.senses.get().id}/"
    assert "Name the one" in editor.post(f"{path}examples/written/", 400, text="We met over lunch.")["detail"]
    for name, word in (("over", "lunch"), ("during", "tea")):
        editor.post(f"{path}examples/written/", text=f"We met {name} {word}.", preposition=name)
        editor.post(f"{path}collocates/", side="complement", words=[word], preposition=name)
    assert editor.examples("TIME", "roles") == [("written", "We met over lunch.")]
    assert editor.complements("TIME", "roles") == {"lunch": True}
