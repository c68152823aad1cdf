from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import jensenshannon
from scipy.stats import chi2_contingency, entropy

from classifiers.analysis.association import log_likelihood
from classifiers.analysis.divergence import Distributions, clustered

counts = st.dictionaries(st.sampled_from("abcdefg"), st.integers(1, 500), min_size=1)


@given(st.lists(counts, min_size=1, max_size=6))
def test_divergences_equal_scipys(rows):
    dense = [[row.get(value, 0) for value in "abcdefg"] for row in rows]
    pool = [sum(column) for column in zip(*dense, strict=True)]
    found = Distributions(rows)
    assert found.from_pool().tolist() == pytest.approx(
        [entropy(row, pool, base=2) for row in dense], abs=1e-9
    )
    for row, own in zip(dense, found.matrix().tolist(), strict=True):
        assert own == pytest.approx([jensenshannon(row, other, base=2) ** 2 for other in dense], abs=1e-9)


def test_clustering_puts_like_rows_side_by_side():
    rows = [Counter(text) for text in ("aab", "xyy", "abb", "xxy", "ab")]
    kinds = ["a" in rows[n] for n in clustered(Distributions(rows).matrix())]
    assert kinds in ([True] * 3 + [False] * 2, [False] * 2 + [True] * 3)


def test_the_log_likelihood_equals_scipys():
    expected = chi2_contingency([[30, 70], [5, 195]], correction=False, lambda_="log-likelihood").statistic
    assert log_likelihood(30, 100, 5, 200) == pytest.approx(expected)
