"""The two kinds of rule, and the registries that menus, the API and the docs are made from."""

import inspect
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Literal

from classifiers.features.targets import Target
from classifiers.features.words import Word

Side = Literal["governor", "complement"]
Finder = Callable[[Target], Iterable[int | None]]
Extractor = Callable[[Word], Iterable[str]]


@dataclass(frozen=True)
class Rule:
    code: str
    title: str
    description: str


@dataclass(frozen=True)
class FindingRule(Rule):
    """Picks words: it gives their positions among the tokens, and None where it finds nothing."""

    side: Side
    find: Finder


@dataclass(frozen=True)
class ExtractionRule(Rule):
    """Describes a word."""

    extract: Extractor | None
    """None if its values come from a lexicon."""
    values: Collection[str] | None
    """All that it can give, or None if they cannot be listed."""


FINDING_RULES: dict[str, FindingRule] = {}
EXTRACTION_RULES: dict[str, ExtractionRule] = {}


def finding_rule(code: str, title: str, side: Side) -> Callable[[Finder], Finder]:
    def register(find: Finder) -> Finder:
        FINDING_RULES[code] = FindingRule(code, title, _description(find), side, find)
        return find

    return register


def extraction_rule(
    code: str, title: str, values: Iterable[str] | None = None
) -> Callable[[Extractor], Extractor]:
    def register(extract: Extractor) -> Extractor:
        closed = None if values is None else tuple(sorted({value.lower() for value in values}))
        EXTRACTION_RULES[code] = ExtractionRule(code, title, _description(extract), extract, closed)
        return extract

    return register


def _description(rule: object) -> str:
    return " ".join((inspect.getdoc(rule) or "").split())
