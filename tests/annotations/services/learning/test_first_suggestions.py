"""When new instances get their first suggestions, and in what order."""

from annotations.formats.lists.predictions import listed_predictions
from annotations.formats.own.starter import glossed_senses
from annotations.models import Corpus, Instance, Job
from annotations.permissions import ANONYMOUS, OPERATOR
from annotations.queries.core.dictionary import usage
from annotations.queries.core.scope import Scope
from annotations.queries.learning import review
from annotations.services.core import catalogue, jobs
from annotations.services.corpora.sampling import plan_sample
from annotations.services.imports.importing import InputFile
from annotations.services.imports.predictions import bring_in
from annotations.services.learning import first_suggestions
from annotations.services.learning.first_suggestions import ensure_suggestions
from annotations.services.learning.keeping_up import keep_up
from tests.beside import COMPARISON, GLOSSES, PLACES, import_file
from tests.sample import load, record, run, settle


def test_a_sample_gets_suggestions_with_no_tag_and_no_click(db):
    [inventory] = load(*GLOSSES).inventories
    text = " ".join([PLACES[0], COMPARISON]).replace("[", "").replace("]", "")
    run(plan_sample(OPERATOR, inventory, "story", [InputFile.of_bytes("story.txt", text.encode())]))
    settle()
    scope = Scope(OPERATOR, inventory, list(inventory.corpora.all()), "beside")
    assert [one.answer.name for _, one in sorted(review.suggestions(scope).items())] == ["1(1)", "2(1a)"]
    assert {key: found.total for key, found in usage(scope).items()} == {None: 2}


def test_a_preposition_with_one_sense_is_sure_of_it(db):
    [sense] = glossed_senses("despite")
    report = load(sense, record("We sailed [despite] the fog."))
    catalogue.note_new_instances(report.corpora)
    settle()
    [suggestion] = review.suggestions(Scope(OPERATOR, report.inventories[0], report.corpora)).values()
    assert (suggestion.answer.name, suggestion.confidence) == ("1(1)", 1)


def test_suggestions_wait_until_all_of_a_sample_is_drawn(beside):
    sampling = jobs.start(
        plan_sample(OPERATOR, beside.inventory, "more", [InputFile.of_bytes("a.txt", b"Sit beside me.")])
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
