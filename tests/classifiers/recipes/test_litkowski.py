import io
import json
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifiers.recipes import DEFAULT_RECIPE, RECIPES, Examples, library_versions, load

pytestmark = pytest.mark.filterwarnings("error")

RECIPE = RECIPES["litkowski"]
DAY, WEEK, HILL, KNIFE, UNKNOWN = range(5)
VALUES = {
    DAY: {"l": ["day"], "ln": ["noun.time"]},
    WEEK: {"l": ["week"], "ln": ["noun.time"]},
    HILL: {"l": ["hill"], "ln": ["noun.object"]},
    KNIFE: {"l": ["knife"], "ln": ["noun.artifact"]},
    UNKNOWN: {"l": ["zzz"]},
}


def examples(*complements):
    return Examples([{"hr": [word]} for word in complements], VALUES)


def fit(*groups, seed=0):
    """Train on groups of: how many, their complement, their labels."""
    rows = [(word, labels.split()) for count, word, labels in groups for _ in range(count)]
    return RECIPE.fit(examples(*(word for word, _ in rows)), [labels for _, labels in rows], seed=seed)


def choices(classifier, examples):
    return [(ranking.label, ranking.runner_up, ranking.lead) for ranking in classifier.rank(examples)]


@pytest.fixture(scope="module")
def classifier():
    return fit((10, DAY, "time"), (12, HILL, "place"), (8, KNIFE, "means"))


def test_each_sense_is_learnt_from_its_features(classifier):
    assert [ranking.label for ranking in classifier.rank(examples(KNIFE, DAY, HILL))] == [
        "means",
        "time",
        "place",
    ]


def test_an_unseen_word_is_known_by_its_class_but_less_surely(classifier):
    week, day = classifier.rank(examples(WEEK, DAY))
    assert week.label == "time"
    assert 0 < week.lead < day.lead


def test_labels_come_commonest_first(classifier):
    assert classifier.labels == ("place", "time", "means")
    assert classifier.commonest == "place"


def test_only_features_seen_five_times_are_kept():
    # Kept: day, noun.time (5 + 4 times), hill and noun.object. Dropped: week.
    assert fit((5, DAY, "time"), (4, WEEK, "time"), (5, HILL, "place")).feature_count == 4


def test_the_lead_of_two_labels_is_the_gap_between_their_two_svms():
    # By symmetry the intercept is 0 and all four weights have one size w. The SVM minimises
    # 4w²/2 + 0.01 * 10 * (1 - 2w)², so w = 1/12. The scores are 2w and -2w.
    (ranking,) = fit((5, DAY, "time"), (5, HILL, "place")).rank(examples(DAY))
    assert ranking[:3] == ("time", "place", pytest.approx(1 / 3, abs=0.01))


def test_an_instance_with_alternatives_supports_each_of_them():
    trained = fit((10, DAY, "time duration"), (10, HILL, "place"))
    (ranking,) = trained.rank(examples(DAY))
    assert {ranking.label, ranking.runner_up} == {"time", "duration"}
    assert ranking.lead == pytest.approx(0, abs=0.02)


def test_an_instance_with_no_known_feature_gets_the_commonest_labels(classifier):
    nothing = Examples([{}, {"hr": []}, {"hr": [UNKNOWN]}, {"wl": [DAY]}], VALUES)
    assert choices(classifier, nothing) == [("place", "time", 0.0)] * 4


@pytest.mark.parametrize("count", [1, 10])
def test_a_single_label_is_always_given(count):
    assert choices(fit((count, DAY, "time")), examples(HILL)) == [("time", None, 0.0)]


def test_with_too_few_instances_for_any_feature_the_commonest_label_is_given():
    trained = fit((1, DAY, "time"), (2, HILL, "place"))
    assert trained.feature_count == 0
    assert choices(trained, examples(DAY)) == [("place", "time", 0.0)]


def test_instances_without_words_can_be_trained_on():
    trained = RECIPE.fit(Examples([{}] * 3, {}), [["b"], ["a"], ["b"]])
    assert choices(trained, Examples([{}], {})) == [("b", "a", 0.0)]


def test_every_instance_may_have_a_label_of_its_own():
    assert len(fit(*((1, DAY, f"sense{number}") for number in range(25))).labels) == 25


def test_no_instances_get_no_rankings(classifier):
    assert classifier.rank(examples()) == []


@pytest.mark.parametrize(
    ("words", "labels", "message"),
    [
        ((), [], "no instances"),
        ((DAY, HILL), [["time"]], "2 instances, but labels for 1"),
        ((DAY,), [[]], "one or more labels"),
        ((DAY,), ["time"], "a list"),
    ],
)
def test_labels_that_do_not_fit_the_instances_are_refused(words, labels, message):
    with pytest.raises(ValueError, match=message):
        RECIPE.fit(examples(*words), labels)


def test_a_classifier_is_stored_as_plain_arrays(classifier):
    with np.load(io.BytesIO(classifier.to_bytes()), allow_pickle=False) as arrays:
        assert arrays["weights"].shape == (6, 3)


@pytest.mark.parametrize("data", [b"", b"PK\x03\x04 cut short", pickle.dumps({"labels": []})])
def test_anything_else_is_refused_as_a_stored_classifier(data):
    with pytest.raises(ValueError, match="not a stored classifier"):
        load(data)


def test_what_a_model_records_is_json():
    record = {"settings": RECIPES[DEFAULT_RECIPE].settings, "versions": library_versions()}
    assert json.loads(json.dumps(record)) == record
    assert record["versions"]["numpy"] == np.__version__


groups = st.lists(
    st.tuples(
        st.integers(1, 6), st.sampled_from(list(VALUES)), st.sampled_from(["a", "b", "c", "a b", "é:1"])
    ),
    min_size=1,
    max_size=5,
)


@given(groups, st.integers(0, 9))
def test_the_same_data_and_seed_give_the_same_bytes(groups, seed):
    assert fit(*groups, seed=seed).to_bytes() == fit(*groups, seed=seed).to_bytes()


@given(groups)
def test_a_ranking_is_the_same_after_storing_and_whatever_is_ranked_with_it(groups):
    trained = fit(*groups)
    stored = load(trained.to_bytes())
    assert trained.rank(examples(*VALUES)) == [stored.rank(examples(word))[0] for word in VALUES]
