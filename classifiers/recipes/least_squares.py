"""The least-squares SVM: ridge regression on each label's indicator, with a penalised intercept."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from classifiers.recipes.calibration import Matrix
from classifiers.recipes.designs import Design

TOLERANCE = 0.01
MOST_ITERATIONS = 150


class Solution(NamedTuple):
    weights: Matrix
    intercepts: Matrix


def solve_exactly(
    design: Design, targets: Matrix, ridge: float, groups: Sequence[Sequence[int]]
) -> tuple[Solution, Matrix]:
    """The solution, and each instance's scores had its group been left out. Time is cubic in the instances.

    With A the regularised Gram matrix and α = A⁻¹y, leaving out the rows g gives y[g] − (A⁻¹[g, g])⁻¹α[g].
    """
    gram = design.products(design)
    gram += 1
    gram[np.diag_indices_from(gram)] += ridge
    # The transpose of a symmetric matrix is the same matrix in LAPACK's order, which saves a copy.
    factor, _ = lapack.spotrf(gram.T, lower=True, overwrite_a=True)
    root, _ = lapack.strtri(factor, lower=True, overwrite_c=True)  # A⁻¹ = rootᵀ root
    duals = root.T @ (root @ targets)
    held_out = targets - duals / np.vecdot(root.T, root.T)[:, None]
    for rows in (list(group) for group in groups if len(group) > 1):
        held_out[rows] = targets[rows] - np.linalg.solve(root[:, rows].T @ root[:, rows], duals[rows])
    return Solution(design.weighted_sums(duals), duals.sum(axis=0)), held_out


def solve_iteratively(design: Design, targets: Matrix, ridge: float) -> Solution:
    """The same solution by conjugate gradients, in time and memory that are linear in the instances.

    SciPy's solvers take one label at a time, and so would read the whole design once for each.
    """
    duals, residual, direction = np.zeros_like(targets), targets.copy(), targets.copy()
    error = np.vecdot(residual.T, residual.T)
    enough = TOLERANCE**2 * error
    for _ in range(MOST_ITERATIONS):
        if (error <= enough).all():
            break
        image = design.times(design.weighted_sums(direction)) + direction.sum(axis=0) + ridge * direction
        step = _ratio(error, np.vecdot(direction.T, image.T))
        duals += step * direction
        residual -= step * image
        error, previous = np.vecdot(residual.T, residual.T), error
        direction = residual + _ratio(error, previous) * direction
    return Solution(design.weighted_sums(duals), duals.sum(axis=0))


def _ratio(above: Matrix, below: Matrix) -> Matrix:
    """0 for a label that is solved already, or that no instance has."""
    ratio: Matrix = np.divide(above, below, out=np.zeros_like(above), where=below > 0)
    return ratio
