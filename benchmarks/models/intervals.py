"""How often a sense's 95% interval covers its true share, and how wide it is beside that of tags alone."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from benchmarks.models.tagged_text import TaggedText, tagged_texts
from benchmarks.models.tagged_uses import BEST
from classifiers.analysis.shares import SampleCounts, corrected, from_tags
from classifiers.recipes import Examples

PREDICTED = 2000  # as many as the site predicts unasked
TAGS = (10, 25, 50, 100, 250)
DRAWS = 100
RETRAINED_TAGS, RETRAINED_DRAWS = (25, 100), 3
COMMON, RARE = 0.1, 0.02


class IntervalTrial(NamedTuple):
    truth: float
    covered: bool
    width: float
    width_of_tags: float
    width_of_twice_the_tags: float


def _width(share: float, tags: int) -> float:
    _, low, high = from_tags(share, tags)
    return high - low


def _shares(labels: Sequence[Sequence[str]]) -> dict[str, float]:
    shares: dict[str, float] = defaultdict(float)
    for own in labels:
        for sense in own:
            shares[sense] += 1 / len(own) / len(labels)
    return shares


def _trials(text: TaggedText, rows: Sequence[int], said: Sequence[str], tags: int) -> Iterator[IntervalTrial]:
    """The first `tags` of the rows are tagged, and `said` has a prediction for each row."""
    labels = [text.labels[row] for row in rows[: 2 * tags]]
    found, twice = _shares(labels[:tags]), _shares(labels)
    in_sample, in_text = Counter(said[:tags]), Counter(said)
    for sense, truth in _shares(text.labels).items():
        agreed = sum(1 / len(labels[n]) for n in range(tags) if said[n] == sense and sense in labels[n])
        tally = SampleCounts(tags, found[sense] * tags, in_sample[sense], agreed)
        _, low, high = corrected(tally, in_text[sense], len(rows))
        covered = low <= round(truth, 9) <= high
        yield IntervalTrial(
            truth, covered, high - low, _width(found[sense], tags), _width(twice[sense], 2 * tags)
        )


def _from_the_bank(text: TaggedText) -> Iterator[tuple[int, Iterator[IntervalTrial]]]:
    """The instances stand for an endless text, so they are drawn with replacement."""
    rankings = BEST.fit(Examples.of([]), [], background=text.bank).rank(text.examples)
    chance = random.Random(0)
    for _ in range(DRAWS):
        rows = chance.choices(range(len(rankings)), k=PREDICTED)
        said = [rankings[row].label for row in rows]
        yield from ((tags, _trials(text, rows, said, tags)) for tags in TAGS)


def _retrained(text: TaggedText) -> Iterator[tuple[int, Iterator[IntervalTrial]]]:
    """The model learns the sample's tags too. The instances are the whole text, which favours coverage."""
    chance, size = random.Random(0), len(text.labels)
    for tags in RETRAINED_TAGS:
        for _ in range(RETRAINED_DRAWS if size >= 4 * tags else 0):
            rows = chance.sample(range(size), size)
            labels = [text.labels[row] for row in rows[:tags]]
            classifier = BEST.fit(text.examples.take(rows[:tags]), labels, background=text.bank)
            said = [one.ranking.label for one in classifier.held_out()]
            said += [ranking.label for ranking in classifier.rank(text.examples.take(rows[tags:]))]
            yield tags, _trials(text, rows, said, tags)


def _summary(trials: Sequence[IntervalTrial]) -> dict[str, float]:
    width = fmean(one.width for one in trials)
    return {
        "intervals": len(trials),
        "coverage": round(fmean(one.covered for one in trials), 3),
        "width": round(width, 3),
        "beside the tags alone": round(width / fmean(one.width_of_tags for one in trials), 2),
        "beside twice the tags": round(width / fmean(one.width_of_twice_the_tags for one in trials), 2),
    }


def measure(data: Path, scratch: Path) -> dict[str, object]:
    trials: dict[str, list[IntervalTrial]] = defaultdict(list)
    for name, simulation in (("the bank's model", _from_the_bank), ("retrained", _retrained)):
        for text in tagged_texts(data):
            for tags, own in simulation(text):
                trials[f"{name}, {tags} tags"] += own
    return {
        name: {
            "all senses": _summary(own),
            "common senses": _summary([one for one in own if one.truth >= COMMON]),
            "rare senses": _summary([one for one in own if one.truth < RARE]),
        }
        for name, own in trials.items()
    }
