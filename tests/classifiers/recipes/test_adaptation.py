import io
import json

import numpy as np
import pytest

from classifiers.recalibration import calibrated_on
from classifiers.recipes import RECIPES, Background, Examples, load
from classifiers.recipes.adaptation import ScoreProfile
from classifiers.recipes.calibration import Calibration
from tests.classifiers.phrases import LABELS, PLACES, TIMES, marked, over

EVEN = ScoreProfile(shares=[0.5, 0.5], best_score=1.0)
MONTHS = ("month", "autumn", "evening", "morning", "day", "hour", "spring", "fortnight")


@pytest.fixture(scope="module")
def classifier():
    return RECIPES["core"].fit(over(*TIMES, *PLACES), LABELS)


def first_adapted(probabilities, others):
    scores = np.array([[1, 0], *others], np.float32)
    return EVEN.adapt(np.array([probabilities] * len(scores)), scores, [0] * len(scores))[0].tolist()


def test_a_sense_gains_by_the_root_of_how_much_commoner_it_is_in_the_text():
    # With the prior's 20 uses, the shares are 90 and 10 in 100. The root of 9 makes the odds 3 times 3 to 2.
    assert first_adapted([0.6, 0.4], [[1, 0]] * 80) == pytest.approx([9 / 11, 2 / 11], abs=0.002)


def test_a_text_with_the_usual_shares_and_scores_changes_nothing():
    assert first_adapted([0.6, 0.4], [[1, 0], [0, 1]] * 40) == pytest.approx([0.6, 0.4])


def test_probability_is_held_back_in_a_text_whose_scores_are_low():
    # 90 uses at half the usual score, and the prior's 10, are at a distance of 0.45. A fifth of that is 9%.
    assert first_adapted([0.6, 0.4], [[0.5, 0], [0, 0.5]] * 45) == pytest.approx([0.546, 0.364])


@pytest.mark.parametrize("seed", range(20))
def test_labels_keep_their_order_and_texts_do_not_affect_each_other(seed):
    random = np.random.default_rng(seed)
    labels, uses = random.integers(2, 8), random.integers(1, 60)
    profile = ScoreProfile.of(random.normal(0.1, 0.4, (random.integers(1, 30), labels)).astype(np.float32))
    scores = random.normal(0.1, 0.4, (uses, labels)).astype(np.float32)
    plain = Calibration(power=2.7, softness=0.12, novelty=0.1).probabilities(scores)
    texts = random.integers(0, 3, uses)

    adapted = profile.adapt(plain, scores, texts.tolist())
    assert (adapted > 0).all()
    assert (adapted.sum(axis=1) <= 0.9 + 1e-9).all()
    assert (np.diff(np.take_along_axis(adapted, np.argsort(-scores, axis=1), axis=1)) <= 0).all()
    own = texts == 0
    assert profile.adapt(plain[own], scores[own], [0] * own.sum()) == pytest.approx(adapted[own])


def test_a_use_alone_in_its_text_or_in_none_keeps_its_confidence(classifier):
    uses = over("gate", "month", "hedge")
    assert classifier.rank(uses, [0, None, None]) == classifier.rank(uses)


def test_a_stored_classifier_thinks_a_place_likelier_among_places_than_among_times(classifier):
    stored = load(classifier.to_bytes())
    among_times = stored.rank(over("afternoon", *MONTHS), [0] * 9)[0]
    among_places = stored.rank(over("afternoon", *PLACES), [0] * 9)[0]
    assert among_times.label == among_places.label == "time"
    [alone] = stored.rank(over("afternoon"))
    assert among_times.runner_up_confidence < alone.runner_up_confidence < among_places.runner_up_confidence


def test_a_classifier_is_less_sure_among_uses_unlike_any_that_it_learnt(classifier):
    strange = [
        "They argued |over| money.",
        "|Over| 600 voted.",
        "She ruled |over| them.",
        "We wept |over| it.",
    ]
    uses = marked("It grew |over| the gate.", *strange)
    alone, adapted = classifier.rank(uses)[0], classifier.rank(uses, [0] * 5)[0]
    assert adapted.confidence + adapted.runner_up_confidence < alone.confidence + alone.runner_up_confidence


def test_tags_in_the_corpus_make_its_shares_the_usual_ones():
    recipe = RECIPES["core"]
    background = Background(over(*TIMES, *PLACES), LABELS)
    untagged = recipe.fit(Examples.of([]), [], background=background)
    tagged = recipe.fit(over(*MONTHS), [["time"]] * 8, background=background)
    shares = [
        dict(zip(one.labels, one.profile.shares, strict=True))["time"]
        for one in (untagged, tagged, calibrated_on(tagged, range(8)))
    ]
    assert shares[0] == pytest.approx(0.5, abs=0.05)
    assert shares[0] < shares[1] < shares[2]


def test_a_classifier_stored_without_a_profile_ranks_each_use_by_itself(classifier):
    arrays = dict(np.load(io.BytesIO(classifier.to_bytes())))
    header = json.loads(arrays.pop("header").tobytes())
    del header["profile"]
    file = io.BytesIO()
    np.savez(file, header=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays)
    assert load(file.getvalue()).rank(over(*MONTHS), [0] * 8) == classifier.rank(over(*MONTHS))


def test_too_few_texts_are_refused(classifier):
    with pytest.raises(ValueError, match="2 instances, but texts for 1"):
        classifier.rank(over("gate", "month"), [0])
