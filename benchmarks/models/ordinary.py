"""The built-in model on text that it has not seen: from raw text, and then with SemEval's tags added."""

import random
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

import pdep
from benchmarks.models.tagged_uses import (
    BEST,
    SURE,
    Given,
    TaggedUse,
    bank_of,
    by_preposition,
    percent,
    reviews,
    running_text,
    semeval_uses,
    with_a_choice,
)
from classifiers.bank.entries import NO_PREPOSITION
from classifiers.readings import Reading
from classifiers.recipes import Examples

FEW = 100  # tags for each preposition


def read_raw(uses: Sequence[TaggedUse]) -> list[Reading | None]:
    """What the built-in model says at each use, given only its sentence."""
    readings = {
        (one.text_index, one.start, one.preposition): one
        for one in pdep.disambiguate(use.sentence for use in uses)
    }
    return [readings.get((index, use.start, use.preposition)) for index, use in enumerate(uses)]


def read_as_one_text(uses: Sequence[TaggedUse]) -> list[Reading | None]:
    """The same, with each sentence as a paragraph of one text."""
    paragraphs = [f"{use.sentence}\n\n" for use in uses]
    readings = {(one.start, one.preposition): one for one in pdep.disambiguate("".join(paragraphs))}
    offsets = accumulate(map(len, paragraphs), initial=0)
    return [
        readings.get((offset + use.start, use.preposition))
        for offset, use in zip(offsets, uses, strict=False)
    ]


def raw_figures(uses: Sequence[TaggedUse], readings: Sequence[Reading | None]) -> dict[str, object]:
    pairs = list(zip(uses, readings, strict=True))
    real = [(use, reading) for use, reading in pairs if use.right != {NO_PREPOSITION}]
    given = [(use, reading) for use, reading in real if reading and not reading.is_mark]
    sure = [reading.sense in use.right for use, reading in given if reading.confidence >= SURE]
    others = [reading for use, reading in pairs if use.right == {NO_PREPOSITION}]
    return {
        "uses": len(real),
        "right": percent(reading is not None and reading.sense in use.right for use, reading in real),
        "passed over": len(real) - len(given),
        "share that is 90% sure": round(100 * len(sure) / len(real), 1),
        "right among those": percent(sure),
        "uses that are no preposition": len(others),
        "given a sense among those": sum(reading is not None and not reading.is_mark for reading in others),
    }


def accuracy(
    tests: dict[str, Given], tags: dict[str, Given], most_tags: int | None, bank_step: int
) -> float | None:
    """Trained on so many random tags for each preposition, and every `bank_step`th sentence of the bank."""
    outcomes: list[bool] = []
    for preposition, test in tests.items():
        background = bank_of(preposition, bank_step) if bank_step else None
        own = tags.get(preposition, Given(Examples.of([]), []))
        chosen = random.Random(0).sample(range(len(own.right)), len(own.right))[:most_tags]
        labels = [sorted(own.right[row]) for row in chosen]
        classifier = BEST.fit(own.examples.take(chosen), labels, background=background)
        rankings = classifier.rank(test.examples)
        outcomes += (ranking.label in right for ranking, right in zip(rankings, test.right, strict=True))
    return percent(outcomes)


def measure(data: Path, scratch: Path) -> dict[str, object]:
    figures: dict[str, object] = {}
    for name in ("common", "untaught"):
        uses = running_text(data, name)
        readings = read_raw(uses)
        figures[name] = raw_figures(uses, readings)
        figures[f"{name}, as one text"] = raw_figures(uses, read_as_one_text(uses))
        # Settings were chosen on the odd rows, counted from 1.
        figures[f"{name}, even rows"] = raw_figures(uses[1::2], readings[1::2])
    test = semeval_uses(data, "test")
    figures["SemEval's test half"] = raw_figures(test, read_raw(test))

    in_reviews = by_preposition(reviews(data))
    tests = by_preposition(test)
    common = by_preposition(with_a_choice(running_text(data, "common")))
    for step in (8, 4, 2, 1):
        named = {"common": common, "reviews' supersenses": in_reviews, "SemEval's test half": tests}
        figures[f"targets given, 1/{step} of the bank"] = {
            name: accuracy(own, {}, 0, step) for name, own in named.items()
        }
    # Settings were chosen on the reviews with odd numbers.
    in_even_reviews = list(reviews(data, even_only=True))
    figures["reviews with even numbers"] = {
        "targets given": accuracy(by_preposition(in_even_reviews), {}, 0, 1),
        "from raw text": raw_figures(in_even_reviews, read_raw(in_even_reviews)),
    }

    train = by_preposition(use for use in semeval_uses(data, "train") if use.start >= 0)
    figures["SemEval's test half, with tags"] = {
        f"the bank and {FEW} tags": accuracy(tests, train, FEW, 1),
        "the bank and all of train": accuracy(tests, train, None, 1),
        f"{FEW} tags alone": accuracy(tests, train, FEW, 0),
        "all of train alone": accuracy(tests, train, None, 0),
    }
    return figures
