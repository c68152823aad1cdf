"""CoNLL-U-Lex, in which STREUSLE publishes its SNACS supersenses."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import BinaryIO, Literal, NamedTuple

from annotations.formats.choices import read_choice
from annotations.formats.records import FormatError, InstanceRecord, Place, Problem, Record
from annotations.formats.targets import Span
from annotations.formats.text import read_lines

Layer = Literal["role", "function"]

COLUMNS = 19
EMPTY = "_"
SNACS_PREFIX = "p."


class _Word(NamedTuple):
    place: Place
    number: str
    form: str
    expression: str
    """The number of its strong multiword expression, or its own place if it is in none."""
    category: str
    lemma: str
    role: str
    function: str


def read_conllulex(name: str, stream: BinaryIO, layer: Layer = "role") -> Iterator[Record]:
    """Yield an instance for each adposition and possessive that has a supersense."""
    is_conllulex = False
    blocks = (lines for filled, lines in groupby(read_lines(name, stream), _is_filled) if filled)
    for count, lines in enumerate(blocks, start=1):
        comments, words, problems = _read_block(lines)
        is_conllulex |= bool(words)
        if problems:
            yield problems[0]
        else:
            yield from _instances(
                comments.get("sent_id") or str(count), comments.get("text", ""), words, layer
            )
    if not is_conllulex:
        raise FormatError(
            Place(name), f"There is no word with {COLUMNS} columns. Check that this is CoNLL-U-Lex."
        )


def _is_filled(line: tuple[Place, str]) -> bool:
    return bool(line[1].strip())


def _read_block(lines: Iterator[tuple[Place, str]]) -> tuple[dict[str, str], list[_Word], list[Problem]]:
    comments, words, problems = {}, [], []
    for place, line in lines:
        fields = line.split("\t")
        if line.startswith("#"):
            key, _, value = line[1:].partition("=")
            comments[key.strip()] = value.strip()
        elif len(fields) != COLUMNS:
            message = f"Left out: the sentence has a line of {len(fields)} columns. Give it {COLUMNS}."
            problems.append(Problem(place, message))
        elif fields[0].isdecimal():  # not a contraction (3-4) or an elided word (8.1)
            number, form, *_ = fields
            group, category, lemma, role, function = fields[10:15]
            expression = str(place) if group == EMPTY else group.partition(":")[0]
            words.append(_Word(place, number, form, expression, category, lemma, role, function))
    return comments, words, problems


def _instances(sentence_id: str, text: str, words: list[_Word], layer: Layer) -> Iterator[Record]:
    spans = _spans(text, words)
    if spans is None:
        text = " ".join(word.form for word in words)
        spans = _spans(text, words) or []
    expressions = defaultdict(list)
    for position, word in enumerate(words):
        expressions[word.expression].append(position)
    for first, *others in expressions.values():
        word = words[first]
        if not word.role.startswith(SNACS_PREFIX):
            continue
        # A target is one span, so of "on my own" it is the part before the gap.
        last = first
        while last + 1 in others:
            last += 1
        start, end = _whole_words(text, spans[first][0], spans[last][1])
        sense = word.function if layer == "function" and word.function != EMPTY else word.role
        yield InstanceRecord(
            corpus="",
            preposition=text[start:end],
            source_id=f"{sentence_id}:{word.number}",
            sentence=text,
            span=(start, end),
            choice=read_choice(sense),
            given_offset=start,
            given_sense=sense,
            metadata={"lexcat": word.category, "lexlemma": word.lemma},
            place=word.place,
        )


def _spans(text: str, words: list[_Word]) -> list[Span] | None:
    """Where each word stands, or None if the text is not made of these words."""
    spans, end = [], 0
    for word in words:
        start = text.find(word.form, end)
        if start < 0 or text[end:start].strip():
            return None
        end = start + len(word.form)
        spans.append((start, end))
    return spans


def _whole_words(text: str, start: int, end: int) -> Span:
    """Widen a span that cuts a run of letters, as the *s* of a misspelt "Bobs" does."""
    while start > 0 and text[start - 1 : start + 1].isalnum():
        start -= 1
    while end < len(text) and text[end - 1 : end + 1].isalnum():
        end += 1
    return start, end
