"""Turn factored features into a binary design matrix, with a row for each instance."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import chain, count

import numpy as np
from scipy import sparse

from classifiers.features.lexicons import looked_up
from classifiers.recipes.interface import Examples


def frequent_features(
    examples: Examples, min_frequency: int, only: Collection[str] | None = None
) -> tuple[sparse.csr_array, list[str]]:
    """The matrix of the features that at least so many instances have, and their names in order."""
    expansion = _Expansion(examples)
    frequency = np.bincount(expansion.matrix.indices, minlength=expansion.matrix.shape[1])
    columns = {
        expansion.name(column): column for column in np.flatnonzero(frequency >= min_frequency).tolist()
    }
    # Sorted by name, the matrix does not depend on the order in which the words' values were given.
    names = sorted(columns if only is None else columns.keys() & only)
    matrix = expansion.matrix[:, [columns[name] for name in names]]
    matrix.sort_indices()
    return matrix, names


def design_matrix(examples: Examples, features: Sequence[str]) -> sparse.csr_array:
    """The matrix with a column for each of these features."""
    expansion = _Expansion(examples)
    selection = _indicators([expansion.columns(name) for name in features], expansion.matrix.shape[1])
    return expansion.matrix @ selection.T.tocsr()


class _Expansion:
    """Every feature of the examples: for each wfr, the product (instances × words) @ (words × values)."""

    def __init__(self, examples: Examples) -> None:
        if examples.lexicon:
            examples = Examples(
                *looked_up(examples.words, examples.values, examples.prepositions, examples.lexicon)
            )
        rules = sorted({wfr for found in examples.words for wfr in found})
        words: defaultdict[int, int] = defaultdict(count().__next__)
        picks = [[[words[key] for key in found.get(wfr, ())] for found in examples.words] for wfr in rules]

        number = count().__next__
        values: defaultdict[str, defaultdict[str, int]] = defaultdict(lambda: defaultdict(number))
        rows = []
        for key in words:
            row: list[int] = []
            for fer, found in examples.values.get(key, {}).items():
                row += map(values[fer].__getitem__, found)
            rows.append(row)

        self._width = number()
        self._rules = rules
        self._numbers = values
        self._values = {n: (fer, value) for fer, numbers in values.items() for value, n in numbers.items()}
        described = _indicators(rows, self._width)
        blocks = [_indicators(picked, len(words)) @ described for picked in picks]
        self.matrix = sparse.hstack(blocks or [_indicators([()] * len(examples.words), 0)], format="csr")

    def name(self, column: int) -> str:
        block, number = divmod(column, self._width)
        return ":".join((self._rules[block], *self._values[number]))

    def columns(self, name: str) -> list[int]:
        """The feature's column, or none if no instance has it."""
        wfr, fer, value = name.split(":", 2)
        number = self._numbers[fer].get(value)
        if number is None or wfr not in self._rules:
            return []
        return [self._rules.index(wfr) * self._width + number]


def _indicators(rows: Sequence[Sequence[int]], width: int) -> sparse.csr_array:
    """A boolean matrix that is true at each row's columns. Products of such matrices stay boolean."""
    columns = np.fromiter(chain.from_iterable(rows), dtype=np.int32)
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    return sparse.csr_array((np.ones(len(columns), dtype=bool), columns, starts), shape=(len(rows), width))
