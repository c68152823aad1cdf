import hashlib
import warnings

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from nltk.corpus.reader.wordnet import WordNetCorpusReader

from classifiers import resources
from classifiers.features import EXTRACTION_RULES, Word, closed_values, describe
from classifiers.features.wordnet_reader import Reader
from classifiers.features.words import CLASS_OF_TAG


def test_a_noun_is_described_by_every_rule_that_has_a_value():
    # WordNet's one sense: fortnight < time period < fundamental quantity < measure < abstraction < entity
    assert describe(Word("Fortnights", "fortnight", "NNS")) == {
        "wc": ["noun"],
        "pos": ["nns"],
        "l": ["fortnight"],
        "w": ["fortnights"],
        "ln": ["noun.time"],
        "h": ["period", "period_of_time", "time_period"],
        "s": ["fortnight", "two_weeks"],
        "ah": [
            *("abstract_entity", "abstraction", "amount", "entity", "fundamental_measure"),
            *("fundamental_quantity", "measure", "period", "period_of_time", "quantity", "time_period"),
        ],
        "c": ["true"],
        "af": ["-ght", "-ht", "-ight", "fo-", "for-", "fort-"],
    }


def test_wordnet_is_asked_only_about_the_words_own_part_of_speech():
    assert {name.split(".")[0] for name in describe(Word("head", "head", "NN"))["ln"]} == {"noun"}
    assert {name.split(".")[0] for name in describe(Word("head", "head", "VB"))["ln"]} == {"verb"}


def test_a_pronoun_is_not_looked_up_as_the_noun_with_its_spelling():
    assert describe(Word("it", "it", "PRP")) == {"wc": ["pronoun"], "pos": ["prp"], "l": ["it"], "w": ["it"]}


def test_a_name_has_the_classes_of_which_it_is_an_instance():
    assert "national_capital" in describe(Word("Lisbon", "Lisbon", "NNP"))["h"]


def test_a_lemma_is_not_read_as_the_plural_of_another():
    assert "genus_bos" not in describe(Word("boss", "boss", "NN"))["s"]


def test_a_plural_that_the_parser_left_as_the_lemma_is_still_found():
    assert describe(Word("Fortnights", "Fortnights", "NNP"))["ln"] == ["noun.time"]


def test_all_hypernyms_follow_every_parent():
    # A person is both an organism and a causal agent.
    assert {"organism", "causal_agent"} <= set(describe(Word("teacher", "teacher", "NN"))["ah"])


@pytest.mark.parametrize(
    ("lemma", "affixes"),
    [("undo", ["-do", "-ndo", "un-", "und-"]), ("Red", ["-ed", "re-"]), ("go", None)],
)
def test_an_affix_is_shorter_than_its_lemma(lemma, affixes):
    assert describe(Word(lemma, lemma, "NN")).get("af") == affixes


def test_the_closed_rules_are_word_class_part_of_speech_lexicographer_file_and_capital():
    assert {fer for fer in EXTRACTION_RULES if closed_values(fer) is not None} == {"wc", "pos", "ln", "c"}


def test_the_listed_lexicographer_files_are_wordnets():
    lines = (resources.locate("wordnet") / "lexnames").read_text().splitlines()
    assert set(closed_values("ln")) == {line.split()[1].lower() for line in lines}


def test_the_listed_parts_of_speech_are_the_parsers():
    tags = spacy.util.load_meta(resources.locate("parser") / "meta.json")["labels"]["tagger"]
    assert set(closed_values("pos")) == {tag.lower() for tag in tags}


def test_a_words_key_is_the_first_63_bits_of_its_blake2_hash():
    digest = hashlib.blake2b(b"hills\thill\tNNS", digest_size=8).hexdigest()
    assert Word("hills", "hill", "NNS").key == int(digest, 16) // 2


spellings = st.text(max_size=8) | st.sampled_from(["Head", "run", "good", "fast", "New York", "a\tb\n"])


@given(st.builds(Word, spellings, spellings, st.sampled_from(list(CLASS_OF_TAG))))
def test_the_values_of_any_word_are_fit_to_store(word):
    for fer, values in describe(word).items():
        assert values == sorted(set(values)) != []
        assert all(value.split() == [value.lower()] for value in values)
        assert set(values) <= set(closed_values(fer) or values)


def test_our_reader_answers_as_nltks_own_does():
    class StockReader(WordNetCorpusReader):
        map_wn = Reader.map_wn  # NLTK's would look for a second copy of WordNet

    def answers(reader, lemma):
        return [
            (s.offset(), s.lexname(), s.lemma_names(), sorted(parent.offset() for parent in s.hypernyms()))
            for s in reader.synsets(lemma)
        ]

    folder = resources.locate("wordnet")
    ours = Reader(folder)
    with warnings.catch_warnings(action="ignore"):
        stock = StockReader(str(folder), None)
    for lemma in [*sorted(stock.all_lemma_names())[::200], "geese", "better", "ran", "zzzz", ""]:
        assert answers(ours, lemma) == answers(stock, lemma)
