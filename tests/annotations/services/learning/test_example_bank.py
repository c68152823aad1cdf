"""The example bank in a site. *Beside* is small: 1(1) is place, 2(1a) comparison and 3(2) addition."""

import io
from importlib import import_module

import pytest
from django.apps import apps
from django.urls import reverse

from annotations.errors import ForbiddenError, RefusedError
from annotations.formats.core.records import SenseRecord
from annotations.formats.lists.predictions import listed_predictions
from annotations.models import Corpus, Experiment, Fit, Instance, Inventory, Job
from annotations.permissions import ANONYMOUS, OPERATOR
from annotations.queries.core.dictionary import usage
from annotations.queries.core.scope import Scope
from annotations.queries.exports import exports
from annotations.queries.learning import confidence, review
from annotations.queries.learning.bank import senses_for_labels
from annotations.queries.learning.disambiguation import export_model
from annotations.services.core import catalogue, jobs
from annotations.services.core.answers import Chosen
from annotations.services.corpora.sampling import plan_sample
from annotations.services.dictionary import reshaping, senses
from annotations.services.imports.importing import InputFile, import_sources
from annotations.services.imports.predictions import bring_in
from annotations.services.learning import first_suggestions
from annotations.services.learning.bank import switch_bank
from annotations.services.learning.first_suggestions import ensure_suggestions
from annotations.services.learning.keeping_up import keep_up
from annotations.services.learning.training import plan_training
from annotations.services.site.copying import copy_inventory
from annotations.services.tagging.tagging import tag
from classifiers.bank import entries
from classifiers.portable import read_model
from tests.sample import load, record, run, settle

GLOSSES = [SenseRecord("beside", sense.label, sense.gloss) for sense in entries.senses("beside")]
BANK_SIZE = sum(len(sense.sentences) for sense in entries.senses("beside"))
PLACES = [
    "The cat slept [beside] the stove.",
    "A stool stood [beside] the piano.",
    "He left his boots [beside] the gate.",
]
PEOPLE = [
    "The bride stood [beside] her father.",
    "The boy sat [beside] his aunt.",
    "The nurse knelt [beside] the soldier.",
]
COMPARISON = "My troubles seem trivial [beside] hers."
COMPARISONS = [
    "Her wage looks small [beside] his.",
    "This storm was nothing [beside] the last one.",
    "Our losses are modest [beside] theirs.",
    "The sequel feels dull [beside] the original.",
]
ANOTHER_PERSON = "The girl stood [beside] her uncle."
SENTENCES = [*PLACES, *PEOPLE, COMPARISON, ANOTHER_PERSON]


class Beside:
    def __init__(self):
        report = load(*GLOSSES, *map(record, SENTENCES))
        self.inventory = report.inventories[0]
        self.corpus = report.corpora[0]
        self.ids = dict(
            zip(SENTENCES, Instance.objects.order_by("id").values_list("id", flat=True), strict=True)
        )

    def scope(self, actor=OPERATOR):
        return Scope(actor, self.inventory, list(self.inventory.corpora.all()), "beside")

    def open(self):
        ensure_suggestions(self.scope())
        settle()

    def sense(self, label):
        return self.inventory.senses.get(label=label)

    def tag(self, sentences, label):
        tag(OPERATOR, self.inventory, [self.ids[sentence] for sentence in sentences], Chosen([label]))

    def suggestion(self, sentence):
        return review.suggestions(self.scope()).get(self.ids[sentence])

    def suggested(self, sentence):
        return self.suggestion(sentence).answer.name

    def fit(self, model="pdep-live"):
        return Fit.objects.get(model__name=model, current=True)


@pytest.fixture
def beside(db):
    return Beside()


def file_of(name, data):
    return InputFile(name, len(data), lambda: io.BytesIO(data))


def import_file(name, data, **options):
    return import_sources(OPERATOR, [file_of(name, data)], lambda note: None, origin=name, **options)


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


def test_a_sample_gets_suggestions_with_no_tag_and_no_click(db):
    [inventory] = load(*GLOSSES).inventories
    text = " ".join([PLACES[0], COMPARISON]).replace("[", "").replace("]", "")
    run(plan_sample(OPERATOR, inventory, "story", [file_of("story.txt", text.encode())]))
    settle()
    scope = Scope(OPERATOR, inventory, list(inventory.corpora.all()), "beside")
    assert [one.answer.name for _, one in sorted(review.suggestions(scope).items())] == ["1(1)", "2(1a)"]
    assert {key: found.total for key, found in usage(scope).items()} == {None: 2}


def test_a_preposition_with_one_sense_is_sure_of_it(db):
    [sense] = entries.senses("despite")
    report = load(SenseRecord("despite", sense.label, sense.gloss), record("We sailed [despite] the fog."))
    catalogue.note_new_instances(report.corpora)
    settle()
    [suggestion] = review.suggestions(Scope(OPERATOR, report.inventories[0], report.corpora)).values()
    assert (suggestion.answer.name, suggestion.confidence) == ("1(1)", 1)


def test_suggestions_wait_until_all_of_a_sample_is_drawn(beside):
    sampling = jobs.start(
        plan_sample(OPERATOR, beside.inventory, "more", [file_of("a.txt", b"Sit beside me.")])
    )
    catalogue.note_new_instances([beside.corpus])
    keep_up()
    assert list(Job.objects.all()) == [sampling]


def test_a_persons_own_commonest_preposition_gets_its_suggestions_first(db):
    own = ["We sat [beside] it.", "We sailed [despite] it."]
    written = ["It is [under] us.", "It is [under] them.", "It is [beside] them."]
    report = load(*GLOSSES, *(record(text, corpus="own") for text in own))
    load(*(record(text, corpus="written") for text in written))
    Corpus.objects.filter(name="written").update(model_labelled=True)
    report.corpora[0].frequencies.create(preposition="despite", total=9)
    catalogue.note_new_instances(report.corpora)
    keep_up()
    order = [step.arguments["preposition"] for step in Job.objects.get().steps.order_by("id")]
    assert order == ["despite", "beside", "under"]


def test_an_open_preposition_goes_to_the_quick_worker_once(beside):
    job = ensure_suggestions(beside.scope()).job
    assert job.queue == "quick"
    assert ensure_suggestions(beside.scope()).job == job
    settle()
    assert ensure_suggestions(beside.scope()).job is None


def test_predictions_from_outside_do_not_keep_the_live_model_away(beside):
    listed = [{"instance": key, "sense": "x"} for key in Instance.objects.values_list("id", flat=True)]
    bring_in(OPERATOR, beside.scope().inventory, "llm", listed_predictions("a list", listed))
    beside.open()
    assert beside.scope().model.is_live


def test_nothing_starts_for_a_visitor_or_where_retraining_is_off(beside, settings):
    ensure_suggestions(beside.scope(ANONYMOUS))
    settings.PDEP_RETRAIN_AFTER = 0
    catalogue.note_new_instances([beside.corpus])
    beside.open()
    assert not Job.objects.exists()


def test_many_tags_wait_until_the_preposition_is_opened(beside, monkeypatch):
    monkeypatch.setattr(first_suggestions, "FEW_TAGS", 1)
    load(*(record(f"It stood [beside] the {noun}.", "1(1)", "old") for noun in ("barn", "well")))
    catalogue.note_new_instances([beside.corpus])
    settle()
    assert beside.fit().instance_count == 0
    beside.open()
    assert beside.fit().instance_count == 2


def test_a_fit_of_the_bank_alone_has_reasons_and_lessons_and_promises_no_precision(beside):
    beside.open()
    scope = beside.scope()
    [why] = review.explanations(scope, [beside.ids[PLACES[0]]]).values()
    written = {sentence.text for sentence in entries.senses("beside")[0].sentences}
    assert why.nearest == []
    assert why.nearest_in_bank[0].sentence in written
    assert why.nearest_in_bank[0].tag.name == "1(1)"
    assert sorted(scope.predictions().values_list("lesson", flat=True)) == list(range(len(SENTENCES)))
    assert confidence.disputes(scope) == []
    [outlook] = confidence.outlook(scope, 0.5)
    assert outlook.precision is None


def test_the_bank_disputes_a_slip_and_enough_tags_outweigh_it(beside):
    beside.open()
    sure = beside.suggestion(PLACES[0]).confidence
    beside.tag(PEOPLE[:1], "2(1a)")
    run(plan_training(OPERATOR, beside.inventory, "pdep-live", [beside.corpus]))
    assert [dispute.instead.name for dispute in confidence.disputes(beside.scope())] == ["1(1)"]
    assert beside.suggestion(PLACES[0]).confidence < sure

    subjects = ("The girl", "A child", "The widow", "My son")
    relatives = ("her brother", "his cousin", "her mother", "his grandfather")
    load(*(record(f"{who} stood [beside] {whom}.", "2(1a)") for who in subjects for whom in relatives))
    run(plan_training(OPERATOR, beside.inventory, "pdep-live", [beside.corpus]))
    assert beside.suggested(ANOTHER_PERSON) == "2(1a)"


def test_a_suggestions_confidence_is_adapted_to_its_own_corpus(beside):
    shared = "The new tax seems petty [beside] the old one."
    for corpus, others in (("places", PLACES + PEOPLE), ("comparisons", COMPARISONS)):
        load(*(record(sentence, corpus=corpus) for sentence in (shared, *others)))
    beside.open()
    suggestions = review.suggestions(beside.scope())
    copies = Instance.objects.filter(sentence__text__startswith="The new tax")
    found = {instance.corpus.name: suggestions[instance.id] for instance in copies}
    assert found["places"].answer.name == found["comparisons"].answer.name == "2(1a)"
    assert found["places"].confidence < found["comparisons"].confidence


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


@pytest.mark.parametrize(
    "description",
    [{"complement_selectors": "hr:l:piano"}, {"definition": "accompanied by (an instrument)"}],
    ids=["selectors", "definition"],
)
def test_a_sense_with_no_examples_is_suggested_from_its_description(beside, description):
    reshaping.add(OPERATOR, beside.inventory, "beside", "4(3)", "accompanied by")
    beside.open()
    new = beside.sense("4(3)")
    assert review.senses_not_suggested(beside.scope()) == [new]

    senses.edit(OPERATOR, new, description)
    settle()
    assert review.senses_not_suggested(beside.scope()) == []
    assert beside.suggested(PLACES[1]) == "4(3)"
    assert beside.suggestion(PLACES[1]).confidence <= 0.5


def test_an_editor_turns_the_bank_off_and_on(beside, api, actors):
    beside.open()
    with pytest.raises(ForbiddenError):
        switch_bank(actors["lexicographer"], beside.inventory, on=False)
    assert api("editor").patch("/api/v1/inventories/pdep/", {"uses_bank": False}).data["uses_bank"] is False
    assert beside.inventory.changes.latest("id").summary == "Turned the example bank off for pdep"
    settle()
    assert beside.suggestion(COMPARISON) is None

    api("editor").patch("/api/v1/inventories/pdep/", {"uses_bank": True})
    settle()
    assert beside.suggested(COMPARISON) == "2(1a)"


def test_another_model_leaves_the_bank_out_unless_it_is_asked(beside, api):
    beside.tag(PLACES, "1(1)")
    run(plan_training(OPERATOR, beside.inventory, "plain", [beside.corpus], recipe="core"))
    run(plan_training(OPERATOR, beside.inventory, "taught", [beside.corpus], bank=True))
    run(plan_training(OPERATOR, beside.inventory, "pdep-live", [beside.corpus], recipe="litkowski"))
    listed = api("reader").get("/api/v1/models/").data["results"]
    assert {model["name"]: (model["instances"], model["bank_sentences"]) for model in listed} == {
        "plain": (3, 0),
        "taught": (3, BANK_SIZE),
        "pdep-live": (3, 0),
    }
    refusal = api("editor").post("/api/v1/models/", {"name": "m", "recipe": "litkowski", "bank": True})
    assert "never learns from the example bank" in refusal.data["detail"]


def test_an_experiment_leaves_the_bank_out_unless_it_is_asked(beside, api):
    load(record("It stood [beside] the barn.", "1(1)", "train"))
    beside.tag([COMPARISON], "2(1a)")
    client = api("editor")

    def outcome(**settings):
        body = {"kind": "cross-corpus", "corpora": ["train"], "settings": {"test": ["notes"], **settings}}
        assert client.post("/api/v1/experiments/", body).status_code == 202
        settle()
        done = Experiment.objects.latest("id")
        return done.settings["bank"], list(done.outcomes.values_list("predicted", flat=True))

    assert outcome() == (False, ["1(1)"])
    assert outcome(bank=True) == (True, ["2(1a)"])


def test_the_pages_show_the_banks_sentences_as_model_written(beside, client, people):
    client.force_login(people["editor"])
    reshaping.add(OPERATOR, beside.inventory, "beside", "4(3)", "out of one's wits")
    concordance = reverse("instances", args=["pdep", "beside"])
    assert "The suggestions will show by themselves" in client.get(concordance).text
    settle()
    assert "The model cannot suggest" in client.get(concordance).text
    assert "model-written" in client.get(reverse("inspector", args=["pdep", beside.ids[COMPARISON]])).text
    assert f"{BANK_SIZE} model-written sentences" in client.get(reverse("models", args=["pdep"])).text


def test_an_imported_or_opened_corpus_gets_suggestions_unless_it_is_large(beside, monkeypatch):
    monkeypatch.setattr(first_suggestions, "MOST_IN_ALL", 3)
    import_file("few.csv", b"preposition,sentence\nbeside,Sit beside me.\n", corpus="few")
    settle()
    assert len(review.suggestions(beside.scope())) == 1

    [other] = load(record("It lay [beside] the path.", corpus="other"), inventory="elsewhere").corpora
    catalogue.open_corpus(OPERATOR, beside.inventory, other)
    settle()
    assert len(review.suggestions(beside.scope())) == 2

    monkeypatch.setattr(first_suggestions, "MOST_WHEN_OPENED", 3)
    assert ensure_suggestions(beside.scope()) == (None, True)


def test_an_exported_model_says_that_it_used_the_bank(beside):
    beside.open()
    file = io.BytesIO()
    export_model(OPERATOR, beside.fit().model, file)
    assert read_model(file).bank_sentences == BANK_SIZE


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
