"""What a site's models learn from the example bank, and how they show it."""

import io

import pytest
from django.urls import reverse

from annotations.errors import ForbiddenError
from annotations.models import Experiment, Instance
from annotations.permissions import OPERATOR
from annotations.queries.learning import confidence, review
from annotations.queries.learning.disambiguation import export_model
from annotations.services.dictionary import reshaping, senses
from annotations.services.learning.bank import switch_bank
from annotations.services.learning.training import plan_training
from classifiers.bank import entries
from classifiers.portable import read_model
from tests.beside import (
    ANOTHER_PERSON,
    BANK_SIZE,
    COMPARISON,
    COMPARISONS,
    PEOPLE,
    PLACES,
    SENTENCES,
)
from tests.sample import load, record, run, settle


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


def test_an_exported_model_says_that_it_used_the_bank(beside):
    beside.open()
    file = io.BytesIO()
    export_model(OPERATOR, beside.fit().model, file)
    assert read_model(file).bank_sentences == BANK_SIZE
