import numpy as np
import pytest

from classifiers.recipes.calibration import Calibration, novelty


def test_the_power_that_made_the_labels_is_recovered():
    chance = np.random.default_rng(0)
    scores = chance.uniform(0.1, 1, (5000, 3))
    shares = chance.multinomial(1, scores**2 / (scores**2).sum(axis=1, keepdims=True))
    assert Calibration(power=4, softness=0.01).fitted(scores, shares, 0).power == pytest.approx(2, rel=0.1)


def test_a_few_right_answers_leave_the_power_near_its_prior():
    right = np.eye(3, dtype=np.float32)
    assert Calibration(power=3, softness=0.1).fitted(right, right, 0).power == pytest.approx(3, rel=0.1)


def test_labels_seen_once_make_a_new_label_likelier():
    shares = np.eye(3, dtype=np.float32)[[0, 0, 0, 0, 1, 2]]
    assert novelty(shares, [[row] for row in range(6)]) == (2 + 1) / (6 + 2)
