"""SemEval's training instances and the example bank, encoded, for simulations on tagged text."""

import random
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

from benchmarks.core.corpora import semeval
from benchmarks.models.tagged_uses import BEST, bank_of
from classifiers.encoding import encode
from classifiers.parsing import parse
from classifiers.recipes import Background, Examples
from classifiers.recipes.examples import context_at

MOST = 600  # instances of a preposition


class TaggedText(NamedTuple):
    examples: Examples
    labels: list[list[str]]
    bank: Background


@cache
def tagged_texts(data: Path) -> list[TaggedText]:
    """Every second preposition in alphabetical order. The settings were chosen on the others."""
    records = defaultdict(list)
    for record in semeval(data, "train"):
        if record.span and record.choice and record.choice.labels:
            records[record.preposition].append((record.sentence, record.span, list(record.choice.labels)))
    texts = []
    for preposition in sorted(records)[1::2]:
        own = random.Random(0).sample(records[preposition], min(MOST, len(records[preposition])))
        sentences, spans, labels = zip(*own, strict=True)
        contexts = [
            context_at(preposition, one, *span) for one, span in zip(parse(sentences), spans, strict=True)
        ]
        examples = Examples.of(contexts, encode(str(BEST.encoder), contexts, every_core=True))
        texts.append(TaggedText(examples, list(labels), bank_of(preposition)))
    return texts
