"""The starter data: the example bank's senses, and TOML files of boxes and [marked] sentences."""

import tomllib
from collections.abc import Iterator
from pathlib import Path

from annotations.formats.core.records import BoxRecord, Choice, InstanceRecord, Record, SenseRecord
from classifiers.bank import entries
from classifiers.core.bundled import BUNDLED

NAME = "starter"
"""Of its corpus, and of its inventory where that is not called pdep."""
CREDIT = (
    "The senses and their labels are PDEP's. "
    "The starter's glosses, pattern boxes and sentences are model-written."
)
# Sites that were made by an earlier release have stored this one.
EARLIER_CREDIT = CREDIT.replace("The starter's", "The")


def glossed_senses(preposition: str) -> list[SenseRecord]:
    return [
        SenseRecord(preposition, sense.label, sense.gloss)
        for sense in entries.senses(preposition)
        if sense.label != entries.NO_PREPOSITION
    ]


def read_starter() -> Iterator[Record]:
    for preposition in entries.files():
        yield from glossed_senses(preposition)
    for path in sorted((BUNDLED / "fixtures" / NAME).glob("*.toml")):
        yield from read_boxes_and_sentences(path)


def read_boxes_and_sentences(path: Path) -> Iterator[Record]:
    entry = tomllib.loads(path.read_text(encoding="utf-8"))
    preposition = entry["preposition"]
    sentences: list[tuple[str, str]] = [(marked, "") for marked in entry["untagged"]]
    for sense in entry["senses"]:
        if "box" in sense:
            yield BoxRecord(preposition, sense["label"], sense["box"])
        sentences += [(marked, sense["label"]) for marked in sense["sentences"]]
    for number, (marked, label) in enumerate(sentences, 1):
        start, end = marked.index("["), marked.index("]") - 1
        yield InstanceRecord(
            corpus="",
            preposition=preposition,
            source_id=f"{path.stem}.{number}",
            sentence=marked.replace("[", "").replace("]", ""),
            span=(start, end),
            choice=Choice((label,)) if label else None,
            given_offset=start,
            given_sense=label,
            metadata={},
        )
