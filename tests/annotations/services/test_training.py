import pytest

from annotations.errors import ConflictError, RefusedError
from annotations.formats.records import SenseRecord
from annotations.models import Corpus, FileChunk, Fit, Prediction, Tag, TrainedModel
from annotations.permissions import OPERATOR
from annotations.queries import review
from annotations.queries.answers import spell
from annotations.services import tagging
from annotations.services.answers import Chosen
from annotations.services.predicting import plan_evaluation
from annotations.services.training import plan_training
from tests.sample import load, record, run

PERIODS = ["weekend", "summer", "month", "year", "century", "night", "decade", "week"]
THINGS = ["table", "bridge", "roof", "door", "wall", "bed", "desk", "stove"]


@pytest.fixture
def trained(sample):
    load(
        *(record(f"It changed [over] the {period}.", "10(2)", source_id=period) for period in PERIODS),
        *(record(f"It hung [over] the {thing}.", "1(1)", source_id=thing) for thing in THINGS),
    )
    sample.train()
    return TrainedModel.objects.get()


def shown(sample, *positions):
    found = review.suggestions(sample.scope())
    return {sample.ids[n]: found[sample.ids[n]].answer.version for n in positions}


def waiting(sample, actor):
    return len(sample.scope(review.WAITING, actor=actor).targets), review.queue_sizes(
        sample.scope(actor=actor)
    )["over"]


def predicted(preposition="over"):
    found = Prediction.objects.filter(instance__preposition=preposition).order_by("instance")
    answers = spell(answer for pair in found.values_list("answer", "runner_up") for answer in pair)
    return [(str(answers[p.answer_id]), str(answers[p.runner_up_id])) for p in found]


def test_training_predicts_the_untagged_and_changes_no_tag(sample, trained):
    assert [best for best, _ in predicted()] == ["10(2)", "10(2)", "1(1)"]
    assert all(runner_up not in ("", best) for best, runner_up in predicted())
    assert sample.tags()[4:] == ["", "", ""]
    assert {"spacy", "scikit-learn"} <= Fit.objects.get().versions.keys()


def test_the_same_data_keeps_its_fit_and_new_tags_replace_it(sample, trained):
    first = Fit.objects.get()
    sample.train()
    assert Fit.objects.get() == first

    tagging.tag(OPERATOR, sample.inventory, sample.untagged[:1], Chosen(("10(2)",)))
    sample.train(suggest=False)
    assert list(Fit.objects.order_by("id").values_list("current", "instance_count")) == [
        (False, 20),
        (True, 21),
    ]
    assert Prediction.objects.filter(fit__current=True).count() == Prediction.objects.count() == 3
    assert FileChunk.objects.count() == 2


def test_one_sense_one_tag_or_none_is_handled(sample):
    load(
        SenseRecord("during", "1(1)", "throughout"),
        record("It rained [during] lunch."),
        *(SenseRecord(name, label, label) for name in ("in", "at") for label in ("a", "b")),
        record("Sit [in] it.", "b"),
        record("Stand [in] line."),
        record("Look [at] it."),
        record("Ask [at] once.", "x"),
    )
    assert sample.train()["untrained"] == ["at"]
    assert (predicted("during"), predicted("in"), predicted("at")) == ([("1(1)", "")], [("b", "")], [])


def test_a_model_keeps_to_its_inventory(sample, trained):
    other = load(record("Fly [over] it.", "Path"), inventory="roles").inventory
    with pytest.raises(RefusedError, match="belongs to the inventory pdep"):
        plan_training(OPERATOR, other, "m", [sample.corpus])


def test_an_accepted_prediction_is_recorded_and_leaves_the_queue(sample, trained, actors):
    actor = actors["lexicographer"]
    tagging.accept(actor, trained, shown(sample, 4))
    assert waiting(sample, actor) == (2, 2)
    tagging.accept(actor, trained, shown(sample, 5, 6))
    made = Tag.objects.filter(fit=Fit.objects.get()).order_by("instance")
    assert [tag.origin for tag in made] == ["accepted", "bulk-accepted", "bulk-accepted"]


def test_accepting_never_overwrites_a_tag_made_meanwhile(sample, trained):
    tagging.tag(OPERATOR, sample.inventory, sample.untagged[:1], Chosen(mark="x"))
    with pytest.raises(ConflictError):
        tagging.accept(OPERATOR, trained, shown(sample, 4, 5, 6))
    assert sample.tags()[4:] == ["x", "", ""]


def test_a_skip_is_one_persons_own(sample, trained, actors):
    tagging.skip(actors["lexicographer"], sample.inventory, sample.untagged[:2])
    assert [waiting(sample, actors[role]) for role in ("lexicographer", "editor")] == [(1, 1), (3, 3)]


def test_an_evaluation_accepts_any_alternative_and_counts_what_was_trained_on(sample, trained):
    load(
        record("It changed [over] the winter.", "2(1a) 10(2)", "test"),  # right
        record("It hung [over] the gate.", "10(2)", "test"),  # wrong
        record("It hung [over] the table.", "1(1)", "test"),  # right, and trained on
        record("It lay [under] the table.", "1(1)", "test"),  # no fit, so wrong
        record("It fell [over].", "adverb", "test"),  # no test case
    )
    figures = run(plan_evaluation(OPERATOR, trained, [Corpus.objects.get(name="test")]))["evaluation"]
    assert [figures[name] for name in ("correct", "total", "in_training", "unpredicted")] == [2, 4, 1, 1]
    assert figures["baseline"] == 1 / 4  # 1(1) has 10 of the 20 training tags


def test_tags_accepted_in_bulk_are_never_test_cases(sample, trained):
    tagging.accept(OPERATOR, trained, shown(sample, 4, 5, 6))
    assert run(plan_evaluation(OPERATOR, trained, [sample.corpus]))["evaluation"]["total"] == 20
