"""Uses of prepositions whose right senses are known, on which models are measured."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from annotations.formats.core.records import BoxRecord, InstanceRecord
from benchmarks.core.corpora import records, semeval
from classifiers.bank.entries import NO_PREPOSITION
from classifiers.bank.models import BankModel
from classifiers.encoding import encode
from classifiers.parsing import parse
from classifiers.recipes import RECIPES, Background, Examples
from classifiers.recipes.examples import context_at

SURE = 0.9
IN_REVIEWS = ("of", "in", "on", "for", "to", "with", "from", "at", "as", "by", "about", "over")
BEST = RECIPES["best"]


class TaggedUse(NamedTuple):
    preposition: str
    sentence: str
    start: int
    right: frozenset[str]
    """The senses that count as right."""


def running_text(data: Path, name: str) -> list[TaggedUse]:
    with (data / "running-text" / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return [
            TaggedUse(
                row["preposition"], row["sentence"], int(row["offset"]), frozenset(row["sense"].split())
            )
            for row in csv.DictReader(file)
        ]


def semeval_uses(data: Path, *parts: str) -> list[TaggedUse]:
    """The test's answers are in files of their own."""
    keys = {}
    for path in (data / "semeval2007" / "test-keys").iterdir():
        for line in filter(str.strip, path.read_text(encoding="utf-8").splitlines()):
            _, source_id, *senses = line.partition("!!")[0].split()
            keys[source_id] = senses

    def right(record: InstanceRecord) -> frozenset[str]:
        return frozenset(record.choice.labels if record.choice else keys.get(record.source_id, ()))

    # One without a target is passed over by every model, and so counts as wrong.
    uses = (
        TaggedUse(r.preposition, r.sentence, r.span[0] if r.span else -1, right(r))
        for r in semeval(data, *parts)
    )
    return [use for use in uses if use.right]


def reviews(data: Path, *, even_only: bool = False) -> Iterator[TaggedUse]:
    """Every sense that has the use's supersense is right."""
    senses = defaultdict(set)
    for box in records(data / "pdep" / "prepprops.sql"):
        if isinstance(box, BoxRecord):
            for supersense in re.split("[,;]", str(box.fields.get("supersense", ""))):
                senses[box.preposition, supersense.strip()].add(box.label)
    for line in (data / "reviews-supersenses" / "psst-tokens.tsv").read_text(encoding="utf-8").splitlines():
        source_id, preposition, supersense, marked = line.split("\t")
        is_even = int(source_id.split(".")[2]) % 2 == 0
        if preposition in IN_REVIEWS and (is_even or not even_only):
            right = frozenset(senses[preposition, supersense])
            yield TaggedUse(preposition, marked.replace("|", ""), marked.index("|"), right)


class Given(NamedTuple):
    """A preposition's uses, with their targets marked."""

    examples: Examples
    right: list[frozenset[str]]


def by_preposition(uses: Iterable[TaggedUse]) -> dict[str, Given]:
    groups = defaultdict(list)
    for use in uses:
        groups[use.preposition].append(use)
    given = {}
    for preposition, own in groups.items():
        contexts = [
            context_at(preposition, parsed, use.start, use.start + len(preposition))
            if use.start >= 0
            else None
            for use, parsed in zip(own, parse([use.sentence for use in own]), strict=True)
        ]
        examples = Examples.of(contexts, encode(str(BEST.encoder), contexts, every_core=True))
        given[preposition] = Given(examples, [use.right for use in own])
    return given


def with_a_choice(uses: Iterable[TaggedUse]) -> list[TaggedUse]:
    """The uses as prepositions, of those prepositions that have something to learn."""
    return [
        use for use in uses if use.right != {NO_PREPOSITION} and BankModel(use.preposition, BEST).sentences
    ]


def bank_of(preposition: str, step: int = 1) -> Background:
    """Every `step`th sentence of the bank."""
    bank = BankModel(preposition, BEST)
    labels = [[label] for label, _ in bank.sentences]
    return Background(bank.examples().take(range(0, len(labels), step)), labels[::step])


def percent(outcomes: Iterable[bool]) -> float | None:
    listed = list(outcomes)
    return round(100 * sum(listed) / len(listed), 1) if listed else None
