import pytest

from annotations.errors import ForbiddenError, RefusedError
from annotations.formats.core.records import SenseRecord
from annotations.models import Corpus, Document, Instance, Inventory, Job, Occurrence, Tag, TextRun
from annotations.permissions import ANONYMOUS, OPERATOR, Actor
from annotations.queries.core.answers import answer_texts
from annotations.queries.core.scope import Scope
from annotations.queries.core.text_predictions import text_predictions
from annotations.queries.corpora.text_lines import tagged_lines
from annotations.queries.corpora.text_search import TextSearch
from annotations.queries.evidence.shares import shares
from annotations.queries.tagging.ordering import ordered
from annotations.services import undo
from annotations.services.core import jobs
from annotations.services.core.answers import Chosen
from annotations.services.corpora import text_predicting
from annotations.services.corpora.picking import pick
from annotations.services.corpora.sampling import plan_enlarge, plan_sample
from annotations.services.corpora.text_predicting import (
    ensure_text_predictions,
    plan_text_predictions,
    predict_occurrences,
)
from annotations.services.dictionary import reshaping
from annotations.services.learning.training import plan_training
from annotations.services.site.deleting import delete_model
from annotations.services.tagging import batches
from annotations.services.tagging.tagging import tag
from tests.annotations.services.corpora.test_sampling import source
from tests.beside import GLOSSES
from tests.sample import finish, load, run

NOUNS = ["bird", "plane", "gull", "kite", "cloud", "hawk", "crow", "drone", "moth", "lark"]
PLACES = " ".join(
    f"A {noun} hovered over the {place}." for noun in NOUNS for place in ("barn", "table", "hill")
)
TIMES = " ".join(f"We talked about the {noun} over the weekend." for noun in NOUNS)


class Text:
    """The corpus `text`: 30 places in 1997 and 10 times in 1998, with a sample of 20 and a live model."""

    def __init__(self, sample):
        self.sample, self.inventory = sample, sample.inventory
        files = [source(PLACES, "1997"), source(TIMES, "1998")]
        run(plan_sample(OPERATOR, self.inventory, "text", files, size=20, prepositions=["over"]))
        self.corpus = Corpus.objects.get(name="text")
        for year in ("1997", "1998"):
            Document.objects.filter(name=year).update(metadata={"year": year})
            self.corpus.instances.filter(metadata__document=year).update(metadata={"year": year})
        self.train()

    def scope(self, actor=OPERATOR, preposition="over"):
        return Scope(actor, self.inventory, [self.corpus], preposition)

    def train(self):
        corpora = list(self.inventory.corpora.all())
        run(plan_training(OPERATOR, self.inventory, self.inventory.live_model, corpora, recipe="core"))

    def predict(self):
        assert finish(ensure_text_predictions(self.scope())).state == "done"

    def predicted(self, actor=OPERATOR):
        labels = list(text_predictions(self.scope(actor)).values_list("label", flat=True))
        names = answer_texts(labels)
        return {names[label].name: labels.count(label) for label in labels}

    def tag(self, ids, time="10(2)"):
        for instance in Instance.objects.filter(id__in=ids):
            label = time if "weekend" in instance.sentence.text else "1(1)"
            tag(OPERATOR, self.inventory, [instance.id], Chosen((label,)))

    def shares(self):
        [part] = shares(self.scope())
        return part.basis, {one.label: one.share for one in part.shares if one.share}


@pytest.fixture
def text(sample):
    return Text(sample)


def test_a_random_part_is_predicted_unasked_and_the_rest_on_request(text, monkeypatch, actors):
    monkeypatch.setattr(text_predicting, "UNASKED", 24)
    monkeypatch.setattr(text_predicting, "BATCH", 12)
    assert ensure_text_predictions(text.scope(ANONYMOUS)) is None
    job = ensure_text_predictions(text.scope(actors["reader"]))
    assert (job.queue, ensure_text_predictions(text.scope())) == ("long", job)
    finish(job)
    by_lot = list(Occurrence.objects.order_by("lot").values_list("id", flat=True))
    assert set(text_predictions(text.scope()).values_list("occurrence", flat=True)) == set(by_lot[:24])
    assert ensure_text_predictions(text.scope()) is None

    finish(predict_occurrences(text.scope(), by_lot[20:30]))
    assert predict_occurrences(text.scope(), by_lot[20:30]) is None
    assert (text_predictions(text.scope()).count(), shares(text.scope())[0].predicted) == (30, 24)

    with pytest.raises(ForbiddenError):
        plan_text_predictions(text.scope(actors["lexicographer"]))
    run(plan_text_predictions(text.scope()))
    assert text.predicted() == {"1(1)": 30, "10(2)": 10}
    assert text.shares() == ("model", {"1(1)": 0.75, "10(2)": 0.25})

    delete_model(OPERATOR, text.inventory.trained_models.get())
    assert (text.predicted(), ensure_text_predictions(text.scope())) == ({}, None)
    with pytest.raises(RefusedError, match="no model of “over”"):
        plan_text_predictions(text.scope())


def test_a_predicted_sense_finds_its_lines_except_those_in_one_s_blind_round(text, people, actors):
    text.predict()
    times = TextSearch(text.scope(preposition=""), "predicted:10(2)")
    shown = {
        (use.complement, use.predicted)
        for line in tagged_lines(times, list(times.ordered()))
        for use in line.uses
    }
    assert (times.total, shown) == (10, {("weekend", "10(2)")})

    picked = pick(OPERATOR, text.inventory, times, None).size
    picks = Scope(OPERATOR, text.inventory, [Corpus.objects.get(name="text-picked")], "over")
    batches.assign(picks, "round", [people["lexicographer"], people["editor"]], blind=True)
    assert 0 < TextSearch(text.scope(actors["editor"]), "predicted:10(2)").total == 10 - picked < 10


def test_a_cancelled_job_is_not_started_again_at_once(text):
    jobs.cancel(OPERATOR, ensure_text_predictions(text.scope()))
    assert ensure_text_predictions(text.scope()) is None


def test_only_people_s_tags_in_a_random_order_correct_the_model(text):
    text.predict()
    text.tag(ordered(text.scope(), "random")[6:])
    assert text.shares()[0] == "model"

    Tag.objects.filter(instance__corpus=text.corpus).delete()
    text.tag(ordered(text.scope(), "random")[:14], time="2(1a)")
    assert text.shares()[0] == "corrected"
    assert (shares(text.scope())[0].tags, text.shares()[1]["1(1)"]) == (14, pytest.approx(0.75))
    assert "10(2)" not in text.shares()[1]  # the tags say that the model is wrong in all of those

    text.tag(ordered(text.scope(), "random"))
    run(plan_enlarge(OPERATOR, text.inventory, text.corpus, size=40))
    assert shares(text.scope())[0].tags == 20
    by_year = {part.value: (part.basis, part.predicted) for part in shares(text.scope(), "year")}
    assert by_year == {"1997": ("corrected", 30), "1998": ("model", 10)}

    Tag.objects.filter(instance__corpus=text.corpus).update(origin=Tag.Origin.BULK_ACCEPTED)
    assert text.shares()[0] == "model"


def test_a_tagged_use_is_predicted_without_its_tag(text):
    ids = ordered(text.scope(), "random")
    text.tag(ids[1:])
    [odd] = Instance.objects.filter(id=ids[0])
    reshaping.add(OPERATOR, text.inventory, "over", "11(n)", "a sense with one tag")
    tag(OPERATOR, text.inventory, [odd.id], Chosen(("11(n)",)))
    text.train()
    text.predict()
    said = text_predictions(text.scope()).get(occurrence__instance=odd)
    held_out = text.scope().held_out().get(instance=odd)
    assert (said.label, said.confidence) == (held_out.answer_id, held_out.confidence)
    assert said.label != held_out.given_id


def test_predictions_follow_merges_splits_and_retraining(text):
    text.predict()
    place, time = text.sample.sense("1(1)"), text.sample.sense("10(2)")
    merged = reshaping.merge(OPERATOR, time, place)
    assert text.predicted() == {"1(1)": 40}
    undo.undo(OPERATOR, merged)
    assert text.predicted() == {"1(1)": 30, "10(2)": 10}

    reshaping.split(OPERATOR, place, [text.sample.ids[1]], "1(1)-1", "hovering")
    assert text.predicted() == {"10(2)": 10}
    assert text.shares() == ("model", {"10(2)": 0.25})
    assert ensure_text_predictions(text.scope()) is None  # no model knows the new sense yet

    text.train()
    text.predict()
    assert ("1(1)-1" in text.predicted(), sum(text.predicted().values())) == (True, 40)
    assert "1(1)-1" not in text.predicted(ANONYMOUS)  # the new sense is a draft
    assert TextRun.objects.filter(current=True).count() == 1


def test_a_merge_that_is_undone_leaves_no_prediction_for_either_sense(text):
    merged = reshaping.merge(OPERATOR, text.sample.sense("10(2)"), text.sample.sense("1(1)"))
    text.train()
    text.predict()
    undo.undo(OPERATOR, merged)
    assert "1(1)" not in text.predicted()


def test_a_blind_round_hides_the_predictions_of_its_instances(text, people):
    text.predict()
    batches.assign(text.scope(), "Round", [people["lexicographer"], people["editor"]], blind=True, size=5)
    assert sum(text.predicted(Actor.of(people["lexicographer"])).values()) == 35
    [part] = shares(text.scope(Actor.of(people["lexicographer"])))
    assert (part.predicted, sum(one.share for one in part.shares)) == (35, pytest.approx(1))


def test_one_sense_needs_no_model_until_there_is_a_second(text):
    load(SenseRecord("about", "1(1)", "on the subject of"))
    run(plan_enlarge(OPERATOR, text.inventory, text.corpus, size=1, prepositions=["about"]))
    about = text.scope(preposition="about")
    finish(ensure_text_predictions(about))
    assert text_predictions(about).count() == 10
    reshaping.add(OPERATOR, text.inventory, "about", "", "around")
    assert (text_predictions(about).count(), ensure_text_predictions(about)) == (0, None)
    assert not Job.objects.filter(state="failed").exists()


def test_with_no_tag_and_no_model_the_example_bank_predicts(db):
    [inventory] = load(*GLOSSES).inventories
    text = source("The cat slept beside the stove. My troubles seem trivial beside hers.")
    run(plan_sample(OPERATOR, inventory, "text", [text]))
    scope = Scope(OPERATOR, Inventory.objects.get(), list(Corpus.objects.all()), "beside")
    finish(ensure_text_predictions(scope))
    labels = list(text_predictions(scope).order_by("occurrence__sentence").values_list("label", flat=True))
    assert [answer_texts(labels)[label].name for label in labels] == ["1(1)", "2(1a)"]
    assert TextRun.objects.get().fit is None
