"""The sentences that the benchmarks run on."""

import gzip
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from annotations.formats.readers import read
from annotations.formats.records import InstanceRecord, Record, SenseRecord

PDEP_SIZE = 81_509
MOST_FOR_ONE = 5000


def records(*paths: Path) -> Iterator[Record]:
    for path in paths:
        for file in sorted(path.iterdir()) if path.is_dir() else [path]:
            with file.open("rb") as stream:
                yield from read(file.name, stream)


def semeval(data: Path, *parts: str) -> list[InstanceRecord]:
    folders = [data / "semeval2007" / part for part in parts]
    return [record for record in records(*folders) if isinstance(record, InstanceRecord)]


def pdep_sized(data: Path) -> list[InstanceRecord]:
    """As many distinct sentences as PDEP has, 5,000 of them for *of*: SemEval's, and then the Hansards'.

    The Hansards' get senses at random, which is good for timing only.
    """
    labels = defaultdict(list)
    for sense in records(data / "pdep" / "prepdefs.sql"):
        if isinstance(sense, SenseRecord):
            labels[sense.preposition].append(sense.label)
    found = {
        record.sentence: record._replace(corpus="FN") for record in semeval(data, "train") if record.choice
    }
    sizes = Counter(record.preposition for record in found.values())
    pattern = re.compile(rf"\b(?:{'|'.join(map(re.escape, sorted(labels, key=len, reverse=True)))})\b")
    chance = random.Random(0)
    with gzip.open(data / "hansards" / "train.en.gz", "rt", encoding="utf-8") as lines:
        for number, sentence in enumerate(map(str.strip, lines)):
            targets = [match for match in pattern.finditer(sentence) if sizes[match[0]] < MOST_FOR_ONE]
            if len(found) == PDEP_SIZE:
                break
            if targets and sentence not in found:
                target = chance.choice(targets)
                sizes[name := target[0]] += 1
                corpus, label = "OEC" if number % 8 == 0 else "CPA", chance.choice(labels[name])
                found[sentence] = InstanceRecord(
                    corpus, name, str(number), sentence, None, None, target.start(), label, {}
                )
    assert (len(found), sizes["of"]) == (PDEP_SIZE, MOST_FOR_ONE)
    return list(found.values())
