"""Whether the groups of unfamiliar uses find a sense that neither the tags nor the example bank have."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.models.tagged_text import TaggedText, tagged_texts
from benchmarks.models.tagged_uses import BEST
from classifiers.recipes import Background, Examples, Labels
from classifiers.unfamiliar import unfamiliar_groups

SAMPLE = 250  # untagged instances, and as many tags
FEWEST = 10  # instances of a sense, for it to be hidden
FIRST = 3  # groups
RARE = 0.1


class HidingTrial(NamedTuple):
    share: float  # of the hidden sense
    in_groups: bool
    by_doubt: bool
    group_size: float


def _without(sense: str, examples: Examples, labels: Labels) -> tuple[Examples, Labels]:
    rows = [row for row, own in enumerate(labels) if sense not in own]
    return examples.take(rows), [labels[row] for row in rows]


def _is_found(groups: Sequence[Sequence[int]], hidden: Sequence[bool]) -> bool:
    return any(2 * sum(hidden[row] for row in group) > len(group) for group in groups)


def _trials(text: TaggedText, with_tags: bool) -> Iterator[HidingTrial]:
    order = random.Random(0).sample(range(len(text.labels)), len(text.labels))
    size = min(SAMPLE, len(order) // 2)
    untagged, tagged = order[:size], order[size : size + SAMPLE] if with_tags else []
    uses = text.examples.take(untagged)
    counts = Counter(sense for row in untagged for sense in text.labels[row])
    for sense in sorted(sense for sense, count in counts.items() if count >= FEWEST):
        tags, tag_labels = _without(sense, text.examples.take(tagged), [text.labels[row] for row in tagged])
        bank = Background(*_without(sense, *text.bank))
        hidden = [sense in text.labels[row] for row in untagged]
        known = tags.joined(bank.examples), [*tag_labels, *bank.labels]
        groups = [group.members for group in unfamiliar_groups(uses, *known, FIRST)]

        rankings = BEST.fit(tags, tag_labels, background=bank).rank(uses)
        doubtful = iter(sorted(range(size), key=lambda row: rankings[row].confidence))
        by_doubt = [[next(doubtful) for _ in group] for group in groups]
        mean_size = sum(map(len, groups)) / (len(groups) or 1)
        yield HidingTrial(
            counts[sense] / size, _is_found(groups, hidden), _is_found(by_doubt, hidden), mean_size
        )


def _summary(trials: Sequence[HidingTrial]) -> dict[str, float]:
    _, in_groups, by_doubt, sizes = (
        round(sum(column) / len(trials), 3) for column in zip(*trials, strict=True)
    )
    return {"senses": len(trials), "in the groups": in_groups, "by doubt": by_doubt, "size of a group": sizes}


def measure(data: Path, scratch: Path) -> dict[str, object]:
    """The ordering by doubt is cut into runs as long as the groups."""
    trials: dict[str, list[HidingTrial]] = defaultdict(list)
    for text in tagged_texts(data):
        trials["tags and the bank"] += _trials(text, with_tags=True)
        trials["the bank alone"] += _trials(text, with_tags=False)
    return {
        known: {
            "all": _summary(own),
            "under a tenth of the sample": _summary([t for t in own if t.share < RARE]),
        }
        for known, own in trials.items()
    }
