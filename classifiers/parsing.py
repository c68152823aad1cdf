"""Parse sentences with spaCy."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from classifiers import resources
from classifiers.parses import LONGEST_TEXT, Parse, Token

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

BATCH_SIZE = 64


def parser_name() -> str:
    """The model's name and version.

    >>> parser_name()
    'en_core_web_sm-3.8.0'
    """
    return resources.RESOURCES["parser"].release


def parse(texts: Sequence[str]) -> list[Parse]:
    """Parse each text as one sentence."""
    if not texts:
        return []
    if (longest := max(map(len, texts))) > LONGEST_TEXT:
        raise ValueError(f"A text of {longest:,} characters is too long to parse. Split it into sentences.")
    # spaCy makes tokens of line breaks and extra spaces, and they mislead its parser.
    evenly_spaced = (" ".join(text.split()) for text in texts)
    docs = _pipeline().pipe(evenly_spaced, batch_size=BATCH_SIZE)
    return [_plain(text, doc) for text, doc in zip(texts, docs, strict=True)]


@cache
def _pipeline() -> "Language":
    import spacy

    return spacy.load(resources.locate("parser"), exclude=["ner", "senter"])


def _plain(text: str, doc: "Doc") -> Parse:
    tokens, end = [], 0
    for token in doc:
        word = token.text
        start = text.index(word, end)
        end = start + len(word)
        lemma = token.lemma_.replace(" ", "_") or word
        tokens.append(Token(start, end, word, lemma, token.tag_, token.dep_, token.head.i))
    return Parse(text, tuple(tokens))
