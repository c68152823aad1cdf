"""Make examples straight from parses, where nothing is stored: in a notebook, or for raw text."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from classifiers.contexts import Context, Span
from classifiers.encoding import encode
from classifiers.features import Found, describe, find_words
from classifiers.parses import Parse
from classifiers.recipes.interface import Examples

_describe = lru_cache(maxsize=1 << 14)(describe)


def examples_at(targets: Iterable[tuple[str, Parse, int, int]], encoder: str | None = None) -> Examples:
    """The examples for targets, each given as its preposition, its sentence's parse, its start and end."""
    words, contexts = [], []
    values: dict[int, dict[str, list[str]]] = {}
    for preposition, parse, start, end in targets:
        found = find_words(parse, start, end)
        words.append({rule: [pick.word.key for pick in picks] for rule, picks in found.items()})
        values |= {pick.word.key: _describe(pick.word) for picks in found.values() for pick in picks}
        contexts.append(
            Context(preposition, parse, start, end, _span(found.get("h")), _span(found.get("hr")))
        )
    vectors = encode(encoder, contexts) if encoder else None
    return Examples(words, values, contexts, vectors, [context.preposition for context in contexts])


def _span(picks: Sequence[Found] | None) -> Span | None:
    return (picks[0].start, picks[0].end) if picks else None
