"""The least-squares SVM: ridge regression on each label's indicator, with a penalised intercept."""

import warnings
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from classifiers.recipes.calibration import Matrix
from classifiers.recipes.designs import Design
from classifiers.recipes.folds import Rows

Operator = Callable[[Matrix], Matrix]
Ridge = float | Matrix
"""The penalty, which may be one for each instance. An instance with a higher one counts for less."""

TOLERANCE = 0.01
MOST_ITERATIONS = 25
WORST_RESIDUAL = 0.1
"""Stopping short of `TOLERANCE` costs no accuracy while the residual is a few per cent of the targets."""
FLATTENED = 200
LABELS_AT_ONCE = 64


class Solution(NamedTuple):
    weights: Matrix
    intercepts: Matrix


class Focus(NamedTuple):
    """The instances that are most like those to be predicted.

    They get a second set of weights, which the others cannot pull on (Daumé III, 2007). The solution is the
    sum of the two sets. They get no second intercept, which a few corrections would drag over all instances.
    """

    rows: Rows
    strength: float
    """At 1 the second set is as free as the first."""

    def stressed(self, duals: Matrix) -> Matrix:
        """The coefficients that give the sum of the two sets."""
        coefficients = duals.copy()
        coefficients[self.rows] *= 1 + self.strength
        return coefficients

    def among(self, kept: Rows) -> "Focus":
        """
        >>> Focus(np.array([1, 2]), 0.5).among(np.array([0, 2, 3])).rows.tolist()
        [1]
        """
        return Focus(np.flatnonzero(np.isin(kept, self.rows)), self.strength)


NO_FOCUS = Focus(np.zeros(0, np.intp), 0.0)


def solve_exactly(
    design: Design, targets: Matrix, ridge: Ridge, groups: Sequence[Sequence[int]], focus: Focus = NO_FOCUS
) -> tuple[Solution, Matrix]:
    """The solution, and each instance's scores had its group been left out. Time is cubic in the instances.

    With A the regularised Gram matrix and α = A⁻¹y, leaving out the rows g gives y[g] − (A⁻¹[g, g])⁻¹α[g].
    """
    gram = design.products(design)
    gram[np.ix_(focus.rows, focus.rows)] *= 1 + focus.strength
    gram += 1
    gram[np.diag_indices_from(gram)] += ridge
    # The transpose of a symmetric matrix is the same matrix in LAPACK's order, which saves a copy.
    factor, factor_status = lapack.spotrf(gram.T, lower=True, overwrite_a=True)
    root, root_status = lapack.strtri(factor, lower=True, overwrite_c=True)  # A⁻¹ = rootᵀ root
    # Some builds of LAPACK report success on a matrix that holds NaN.
    if factor_status or root_status or not np.isfinite(root.diagonal()).all():
        raise np.linalg.LinAlgError(
            "The instances' Gram matrix is not positive definite, so no fit was made."
        )
    duals = root.T @ (root @ targets)
    held_out = targets - duals / np.vecdot(root.T, root.T)[:, None]
    for rows in (list(group) for group in groups if len(group) > 1):
        held_out[rows] = targets[rows] - np.linalg.solve(root[:, rows].T @ root[:, rows], duals[rows])
    return Solution(design.weighted_sums(focus.stressed(duals)), duals.sum(axis=0)), held_out


def solve_iteratively(design: Design, targets: Matrix, ridge: Ridge, focus: Focus = NO_FOCUS) -> Solution:
    """Nearly the same solution by conjugate gradients, in time and memory that are linear in the instances.

    SciPy's solvers take one label at a time, and so would read the whole design once for each.
    """
    focused = design.take(focus.rows)

    def gram_times(columns: Matrix) -> Matrix:
        product: Matrix = design.times(design.weighted_sums(columns)) + columns.sum(axis=0)
        if len(focused):
            product[focus.rows] += focus.strength * focused.times(focused.weighted_sums(columns[focus.rows]))
        return product + np.asarray(ridge, np.float32).reshape(-1, 1) * columns

    precondition = _preconditioner(gram_times, len(design))
    weights = np.empty((design.width, targets.shape[1]), targets.dtype)
    intercepts = np.empty(targets.shape[1], targets.dtype)
    for start in range(0, targets.shape[1], LABELS_AT_ONCE):
        labels = slice(start, start + LABELS_AT_ONCE)
        duals = _conjugate_gradients(gram_times, precondition, targets[:, labels].copy())
        weights[:, labels] = design.weighted_sums(focus.stressed(duals))
        intercepts[labels] = duals.sum(axis=0)
    return Solution(weights, intercepts)


def _conjugate_gradients(gram_times: Operator, precondition: Operator, targets: Matrix) -> Matrix:
    duals, residual = np.zeros_like(targets), targets.copy()
    direction = precondition(residual)
    error = np.vecdot(residual.T, direction.T)
    for _ in range(MOST_ITERATIONS):
        if np.linalg.norm(residual) <= TOLERANCE * np.linalg.norm(targets):
            break
        image = gram_times(direction)
        step = _ratio(error, np.vecdot(direction.T, image.T))
        duals += step * direction
        residual -= step * image
        descent = precondition(residual)
        error, previous = np.vecdot(residual.T, descent.T), error
        direction = descent + _ratio(error, previous) * direction
    left = np.linalg.norm(residual)
    whole = np.linalg.norm(targets)
    if not np.isfinite(left):
        raise np.linalg.LinAlgError(
            "Conjugate gradients met a number that is not finite, so no fit was made."
        )
    if left > WORST_RESIDUAL * whole:
        warnings.warn(
            f"After {MOST_ITERATIONS} iterations on {len(targets):,} instances, the residual is still "
            f"{left / whole:.0%} of the targets. The classifier may be less accurate than it could be.",
            RuntimeWarning,
            stacklevel=2,
        )
    return duals


def _preconditioner(gram_times: Operator, size: int) -> Operator:
    """Flatten the Gram matrix's largest eigenvalues, which a randomised Nyström approximation finds.

    They grow with the number of instances, and the iterations would grow with them.
    """
    noise = np.random.default_rng(0).standard_normal((size, min(FLATTENED, size)), np.float32)
    probes = np.linalg.qr(noise).Q
    # A few columns at a time, since each takes a number for every feature on its way.
    blocks = (probes[:, start : start + 50] for start in range(0, probes.shape[1], 50))
    image = np.hstack([gram_times(block) for block in blocks]).astype(np.float64)
    root = image @ np.linalg.inv(np.linalg.cholesky(probes.T @ image)).T
    axes, lengths, _ = np.linalg.svd(root.astype(np.float32), full_matrices=False)
    shrinkage = 1 - np.square(lengths[-1] / lengths)[:, None]
    return lambda columns: columns - axes @ (shrinkage * (axes.T @ columns))


def _ratio(above: Matrix, below: Matrix) -> Matrix:
    """0 for a label that is solved already, or that no instance has."""
    ratio: Matrix = np.divide(above, below, out=np.zeros_like(above), where=below > 0)
    return ratio
