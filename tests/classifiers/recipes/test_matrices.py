from hypothesis import given
from hypothesis import strategies as st

from classifiers.recipes import Examples
from classifiers.recipes.matrices import design_matrix, frequent_features

EXAMPLES = Examples(
    words=[{"l": [1, 2], "hr": [3]}, {"l": [1]}, {}],
    values={1: {"wc": ["verb"], "w": ["ran"]}, 2: {"wc": ["verb"]}, 3: {"w": ["10:30"]}},
)


def test_a_feature_that_two_words_share_counts_once():
    matrix, names = frequent_features(EXAMPLES, min_frequency=1)
    assert names == ["hr:w:10:30", "l:w:ran", "l:wc:verb"]
    assert matrix.toarray().tolist() == [[1, 1, 1], [0, 1, 1], [0, 0, 0]]


def test_frequency_counts_instances():
    assert frequent_features(EXAMPLES, min_frequency=2)[1] == ["l:w:ran", "l:wc:verb"]
    assert frequent_features(EXAMPLES, min_frequency=3)[1] == []


def test_a_feature_that_no_instance_has_is_an_empty_column():
    matrix = design_matrix(EXAMPLES, ["h:w:ran", "hr:w:10:30", "l:pos:nn", "hr:w:ran"])
    assert matrix.toarray().tolist() == [[0, 1, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]]


keys = st.integers(0, 4)
picks = st.dictionaries(st.sampled_from(["h", "l", "hr"]), st.lists(keys, max_size=2))
descriptions = st.dictionaries(st.sampled_from(["h", "l"]), st.lists(st.sampled_from("abc"), unique=True))


@given(st.lists(picks, max_size=6), st.dictionaries(keys, descriptions))
def test_the_sparse_product_equals_the_features_written_out(words, values):
    written_out = [
        {
            f"{wfr}:{fer}:{value}"
            for wfr, picked in found.items()
            for key in picked
            for fer, given in values.get(key, {}).items()
            for value in given
        }
        for found in words
    ]
    matrix, names = frequent_features(Examples(words, values), min_frequency=1)
    expected = [[name in features for name in names] for features in written_out]
    assert set(names) == set().union(*written_out)
    assert matrix.toarray().tolist() == expected
    assert design_matrix(Examples(words, values), names).toarray().tolist() == expected
