import numpy as np
import pytest
from scipy.special import softmax

from classifiers.recipes.calibration import novelty, sharpness


def test_the_sharpness_that_made_the_labels_is_recovered():
    chance = np.random.default_rng(0)
    scores = chance.random((5000, 3), np.float32)
    shares = chance.multinomial(1, softmax(4 * scores.astype(float), axis=1))
    assert sharpness(scores, shares, prior=8) == pytest.approx(4, rel=0.1)


def test_a_few_right_answers_leave_the_sharpness_near_its_prior():
    right = np.eye(3, dtype=np.float32)
    assert sharpness(right, right, prior=6) == pytest.approx(6, rel=0.1)


def test_labels_seen_once_make_a_new_label_likelier():
    shares = np.eye(3, dtype=np.float32)[[0, 0, 0, 0, 1, 2]]
    assert novelty(shares, [[row] for row in range(6)]) == (2 + 1) / (6 + 2)
