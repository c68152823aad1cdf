import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.linear_model import Ridge

from classifiers.recipes.designs import Design
from classifiers.recipes.least_squares import LABELS_AT_ONCE, Focus, solve_exactly, solve_iteratively

RIDGE = 0.5
GROUPS = [[0, 5, 9], [1, 2], *([row] for row in (3, 4, 6, 7, 8, *range(10, 30)))]
seeds = st.integers(0, 1000)


def problem(seed):
    """A design, the same as a plain matrix with a column of ones for the intercept, and targets."""
    chance = np.random.default_rng(seed)
    features = (chance.random((30, 20)) < np.linspace(0, 0.4, 20)).astype(np.float32)
    vectors = chance.standard_normal((30, 4), np.float32)
    targets = np.eye(3, dtype=np.float32)[chance.integers(3, size=30)]
    plain = np.hstack([features, vectors, np.ones((30, 1))])
    return Design(sparse.csr_array(features), vectors), plain, targets


@given(seeds)
def test_both_solvers_agree_with_scikit_learns_ridge_regression(seed):
    design, plain, targets = problem(seed)
    expected = Ridge(RIDGE, fit_intercept=False).fit(plain, targets).coef_.T
    assert np.vstack(solve_exactly(design, targets, RIDGE, GROUPS)[0]) == pytest.approx(expected, abs=1e-3)
    assert np.vstack(solve_iteratively(design, targets, RIDGE)) == pytest.approx(expected, abs=0.03)


@given(seeds, st.sampled_from(GROUPS[:4]))
def test_held_out_scores_are_those_of_a_fit_without_the_group(seed, group):
    design, plain, targets = problem(seed)
    without = Ridge(RIDGE, fit_intercept=False).fit(np.delete(plain, group, 0), np.delete(targets, group, 0))
    _, held_out = solve_exactly(design, targets, RIDGE, GROUPS)
    assert held_out[group] == pytest.approx(without.predict(plain[group]), abs=1e-3)


@given(seeds, st.floats(0, 1))
def test_a_focus_is_ridge_regression_with_a_second_copy_of_its_rows_columns(seed, strength):
    design, plain, targets = problem(seed)
    focus = Focus(np.arange(0, 30, 3), strength)
    copy = np.zeros((30, design.width))
    copy[focus.rows] = strength**0.5 * plain[focus.rows, :-1]
    doubled = np.hstack([plain, copy])
    expected, second = np.split(Ridge(RIDGE, fit_intercept=False).fit(doubled, targets).coef_.T, [25])
    expected[:-1] += strength**0.5 * second

    solution, held_out = solve_exactly(design, targets, RIDGE, GROUPS, focus)
    assert np.vstack(solution) == pytest.approx(expected, abs=1e-3)
    assert np.vstack(solve_iteratively(design, targets, RIDGE, focus)) == pytest.approx(expected, abs=0.03)
    without = Ridge(RIDGE, fit_intercept=False).fit(np.delete(doubled, 3, 0), np.delete(targets, 3, 0))
    assert held_out[[3]] == pytest.approx(without.predict(doubled[[3]]), abs=1e-3)


def test_iteration_reaches_the_exact_scores_where_there_are_more_instances_than_flattened_axes():
    chance = np.random.default_rng(0)
    vectors = (chance.standard_normal((600, 400)) / np.arange(1, 401) ** 0.7).astype(np.float32)
    design = Design(sparse.csr_array((600, 0), dtype=np.float32), vectors)
    targets = np.eye(3, dtype=np.float32)[vectors[:, :3].argmax(axis=1)]
    plain = np.hstack([vectors, np.ones((600, 1))])
    expected = Ridge(RIDGE, fit_intercept=False).fit(plain, targets).predict(plain)
    assert plain @ np.vstack(solve_iteratively(design, targets, RIDGE)) == pytest.approx(expected, abs=0.02)


def test_more_labels_than_are_solved_at_once_get_the_same_solution():
    design, plain, _ = problem(0)
    targets = np.random.default_rng(0).random((30, 2 * LABELS_AT_ONCE + 3), np.float32)
    expected = Ridge(RIDGE, fit_intercept=False).fit(plain, targets).coef_.T
    assert np.vstack(solve_iteratively(design, targets, RIDGE)) == pytest.approx(expected, abs=0.03)


@pytest.mark.parametrize("ridge", [-100.0, np.nan])
def test_a_matrix_that_cannot_be_factored_gives_no_solution(ridge):
    design, _, targets = problem(0)
    with pytest.raises(np.linalg.LinAlgError, match="not positive definite"):
        solve_exactly(design, targets, ridge, GROUPS)


def test_iteration_on_numbers_that_are_not_finite_gives_no_solution():
    design, _, targets = problem(0)
    targets[0, 0] = np.nan
    with pytest.raises(np.linalg.LinAlgError, match="not finite"):
        solve_iteratively(design, targets, RIDGE)


def test_iteration_that_ends_far_from_the_solution_warns():
    chance = np.random.default_rng(0)
    vectors = chance.standard_normal((800, 800), np.float32)  # nearly singular, with a flat spectrum
    design = Design(sparse.csr_array((800, 0), dtype=np.float32), vectors)
    with pytest.warns(RuntimeWarning, match="After 25 iterations on 800 instances"):
        solve_iteratively(design, chance.standard_normal((800, 2), np.float32), 1e-3)
