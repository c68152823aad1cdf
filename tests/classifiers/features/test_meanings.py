import pytest

from classifiers.features import Word, meanings


def test_a_words_second_sense_counts_half_as_much_as_its_first():
    # WordNet's first "bank" is a slope, and its second a financial institution.
    kinds = meanings.kinds(Word("banks", "bank", "NNS"))
    assert kinds["financial_institution.n.01"] == pytest.approx(kinds["slope.n.01"] / 2)
    assert sum(weight**2 for weight in kinds.values()) == pytest.approx(1)


def test_an_adjective_is_related_to_the_noun_that_it_comes_from():
    assert "anger.n.01" in meanings.relatives(Word("angry", "angry", "JJ"))


def test_a_personal_pronoun_is_a_person_though_wordnet_lacks_it():
    her = Word("her", "she", "PRP")
    assert meanings.kinds(her) == {}
    assert set(meanings.classes(her)) == {"PRP", "pronoun", "noun.person"}
