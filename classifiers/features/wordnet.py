"""What WordNet says about a word. NLTK is imported with the first question."""

from functools import cache
from typing import TYPE_CHECKING, Any

from classifiers import resources
from classifiers.features.words import Word

if TYPE_CHECKING:
    from classifiers.features.wordnet_reader import Reader

Synset = Any  # NLTK has no type annotations

PARTS_OF_SPEECH = {"noun": "n", "verb": "v", "adjective": "a", "adverb": "r"}

_FILES = {
    "adj": "all pert ppl",
    "adv": "all",
    "noun": "tops act animal artifact attribute body cognition communication event feeling food group "
    "location motive object person phenomenon plant possession process quantity relation shape state "
    "substance time",
    "verb": "body change cognition communication competition consumption contact creation emotion motion "
    "perception possession social stative weather",
}
LEXICOGRAPHER_FILES = [f"{part}.{topic}" for part, topics in _FILES.items() for topic in topics.split()]
"""Listed here so that a selector can be checked without WordNet."""


def synsets(word: Word) -> tuple[Synset, ...]:
    """All the senses of the word's lemma in its part of speech."""
    part = PARTS_OF_SPEECH.get(word.word_class)
    return _synsets(word.lemma.lower(), part) if part else ()


@cache
def parents(synset: Synset) -> tuple[Synset, ...]:
    """A synset's hypernyms, or the classes of which it is an instance."""
    return (*synset.hypernyms(), *synset.instance_hypernyms())


@cache
def names(synset: Synset) -> frozenset[str]:
    return frozenset(name.lower() for name in synset.lemma_names())


@cache
def inherited_names(synset: Synset) -> frozenset[str]:
    """The names of every synset above this one."""
    above = parents(synset)
    return frozenset().union(*map(names, above), *map(inherited_names, above))


@cache
def _synsets(lemma: str, part: str) -> tuple[Synset, ...]:
    found = tuple(_reader().synsets(lemma, part))
    # NLTK also strips endings. That mends a wrong lemma, but would make "boss" the plural of "Bos".
    return tuple(synset for synset in found if lemma in names(synset)) or found


@cache
def _reader() -> "Reader":
    from classifiers.features.wordnet_reader import Reader

    return Reader(resources.locate("wordnet"))
