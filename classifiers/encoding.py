"""A pretrained encoder's vectors for a preposition in its context. torch is imported with the first."""

import importlib.util
import os
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from classifiers.contexts import Context, Span
from classifiers.features.targets import Target
from classifiers.resources import ResourceError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from classifiers.transformer import Transformer

    Vectors = NDArray[np.float16]

DEFAULT_MODEL = "FacebookAI/roberta-base"
INSTALL = '"make neural", or "pip install .[neural]", in the project\'s folder'

WINDOW = 7
"""The words read on each side. Twice as many are read where the governor or the complement needs it."""
SCHEME = f"window{WINDOW}-v1"
"""Change this with the window or the parts, so that stored vectors are made again."""


class Part(NamedTuple):
    """One block of a vector: the mean, over some layers, of the tokens in a span."""

    title: str
    share: float
    depths: tuple[float, float]
    """The first and the last layer, as fractions of the encoder's depth."""


PARTS = (
    Part("the preposition among its neighbours", 0.2, (3 / 12, 8 / 12)),
    Part("the preposition's meaning in context", 0.44, (9 / 12, 11 / 12)),
    Part("the governor's meaning in context", 0.12, (3 / 12, 11 / 12)),
    Part("the complement's meaning in context", 0.1, (3 / 12, 11 / 12)),
    Part("the meaning of the words before", 0.14, (3 / 12, 11 / 12)),
)


class Passage(NamedTuple):
    text: str
    spans: tuple[Span, ...]
    """One for each part, in the passage's own offsets. It is empty where there is no such word."""


def installed() -> bool:
    """Whether the `neural` extra is there."""
    return all(importlib.util.find_spec(name) for name in ("torch", "transformers"))


def encoder_name(model: str | None = None) -> str:
    """The name of a model's vectors: by default those of `$PDEP_ENCODER`, or else of RoBERTa.

    >>> encoder_name("google-bert/bert-base-cased")
    'google-bert/bert-base-cased@window7-v1'
    """
    return f"{model or os.environ.get('PDEP_ENCODER') or DEFAULT_MODEL}@{SCHEME}"


def model_of(encoder: str) -> str:
    return encoder.rpartition("@")[0]


def encode(
    encoder: str, contexts: Sequence[Context | None], progress: Callable[[int], None] | None = None
) -> "Vectors":
    """A row for each context, which is all zeros where there is no target.

    `progress` is told how many contexts are done after each batch. It may raise to cancel.
    """
    return _transformer(encoder).encode([passage(context) for context in contexts], progress)


def passage(context: Context | None) -> Passage:
    """What the encoder reads. Time grows with its length, and words further off add no accuracy."""
    target = context and Target.at(context.parse, context.start, context.end)
    if not context or not target:
        return Passage("", ((0, 0),) * len(PARTS))

    def reach(words: int) -> Span:
        first, last = max(target.first - words, 0), min(target.last + words, len(target.tokens) - 1)
        return target.tokens[first].start, target.tokens[last].end

    (start, end), (earliest, latest) = reach(WINDOW), reach(2 * WINDOW)
    for span in (context.governor, context.complement):
        if span and earliest <= span[0] and span[1] <= latest:
            start, end = min(start, span[0]), max(end, span[1])
    preposition, before = (context.start, context.end), (reach(4)[0], context.start)
    spans = (preposition, preposition, context.governor, context.complement, before)
    # A line break or a tab would be a token of its own, and hide that the next word begins after a space.
    text = "".join(" " if letter.isspace() else letter for letter in context.parse.text[start:end])
    return Passage(text, tuple((span[0] - start, span[1] - start) if span else (0, 0) for span in spans))


@lru_cache(maxsize=1)
def _transformer(encoder: str) -> "Transformer":
    if not encoder.endswith(f"@{SCHEME}"):
        raise ResourceError(f'This version cannot make the vectors "{encoder}". Train the model again.')
    if not installed():
        raise ResourceError(f"The encoder {model_of(encoder)} needs torch and transformers. Run {INSTALL}.")

    from classifiers.transformer import Transformer

    return Transformer(model_of(encoder))
