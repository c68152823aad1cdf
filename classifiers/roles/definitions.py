"""Dictionary definitions as relations between their words, which is what the paper's classifier was for."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_HEADWORD = re.compile(r"\s*([^\t:]{0,100}?)\s*(?:\t|:\s)")


class Definition(NamedTuple):
    line: int
    headword: str
    text: str


def definitions(text: str) -> Iterator[Definition]:
    """One on each line, after its headword and a colon or a tab, if it has one.

    >>> list(definitions("beagle: a hound with short legs\\n\\nin the manner of a dog"))
    ... # doctest: +NORMALIZE_WHITESPACE
    [Definition(line=1, headword='beagle', text='a hound with short legs'),
     Definition(line=3, headword='', text='in the manner of a dog')]
    """
    for number, line in enumerate(text.splitlines(), start=1):
        head = _HEADWORD.match(line)
        if rest := line[head.end() if head else 0 :].strip():
            yield Definition(number, head[1] if head else "", rest)
