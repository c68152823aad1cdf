import hashlib
import shutil
import warnings
from itertools import product

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from nltk.corpus.reader.wordnet import WordNetCorpusReader

from classifiers.core import resources
from classifiers.features import EXTRACTION_RULES, Word, closed_values, describe, wordnet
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


def test_our_reader_answers_as_nltks_own_does(monkeypatch, tmp_path):
    class StockReader(WordNetCorpusReader):
        def map_wn(self, version="wordnet"):
            """It would look for a second copy of WordNet."""

        def _load_lemma_pos_offset_map(self):
            """Stored models number a satellite among all of its word's senses."""
            super()._load_lemma_pos_offset_map()
            for offsets in self._lemma_pos_offset_map.values():
                offsets["s"] = offsets.get("a", [])

    def theirs(synset, lemma):
        entries = [entry for entry in synset.lemmas() if entry.name().lower() == lemma]
        forms = [
            form for entry in entries for form in entry.derivationally_related_forms() + entry.pertainyms()
        ]
        kin = (
            [form.synset() for form in forms]
            + synset.attributes()
            + synset.verb_groups()
            + synset.also_sees()
        )
        kin += synset.similar_tos() if synset.pos() == "s" else []
        related = [
            {other.name() for other in found}
            for found in (synset.hypernyms() + synset.instance_hypernyms(), kin)
        ]
        return synset.name(), synset.lexname(), tuple(synset.lemma_names()), related

    def ours(synset, lemma):
        related = [
            {other.name for other in found}
            for found in (wordnet.parents(synset), wordnet.nearby_senses(synset, lemma))
        ]
        return synset.name, synset.lexicographer_file, synset.words, related

    folder = resources.locate("wordnet")
    # NLTK reads only below its data path, and refuses hard links, which a cache may hold.
    copy = str(shutil.copytree(folder, tmp_path / "wordnet"))
    monkeypatch.setattr("nltk.data.path", [copy])
    with warnings.catch_warnings(action="ignore"):
        stock, reader = StockReader(copy, None), Reader(folder)
    odd = ["geese", "better", "ran", "bosses", "galore", "zzzz", "", "s", "a n", "łódź"]
    for lemma, part in product([*sorted(stock.all_lemma_names())[::50], *odd], "nvar"):
        expected = [theirs(synset, lemma) for synset in stock.synsets(lemma, part)]
        assert [ours(synset, lemma) for synset in reader.synsets(lemma, part)] == expected
