"""Damaged files and wild selectors give a clear refusal or a result, and never another error."""

import io
import os
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotations.errors import RefusedError
from annotations.formats.core.records import FormatError
from annotations.formats.lists.lexicons import read_table
from annotations.formats.lists.plain_text import read_frequencies
from annotations.permissions import OPERATOR
from annotations.queries.core.selector_fields import FIELDS
from annotations.queries.exports import exports
from annotations.services.imports.importing import InputFile, import_sources
from tests.sample import load, record

EXAMPLES = int(os.environ.get("PDEP_FUZZ_EXAMPLES", 30))
PIECES = [*b"\0\n\r\t\\\"'(),;:<>[]{}|#&-_. 09e\xff\xc3"]
INSERTS = [bytes([piece]) for piece in PIECES] + [
    b"9" * 30,
    b"-1",
    b"null",
    b"\\ud800",
    "🦉²".encode(),
    b"[" * 3000,
    b"1e999",
]
EDITS = st.lists(
    st.tuples(st.integers(0, 10**6), st.integers(0, 12), st.sampled_from([b"", *INSERTS])),
    min_size=1,
    max_size=4,
)
ROWS = b'{"id": "1", "preposition": "over", "sentence": "Fly over it.", "offset": 4, "sense": "1(1)"}'


def damaged(data, edits):
    for place, cut, insert in edits:
        at = place * 7919 % (len(data) + 1)  # Hypothesis favours small numbers, and this spreads them
        data = data[:at] + insert + data[at + cut :]
    return data


def exported(sample, name):
    files = {}

    def open_file(part):
        files[part or f"a{exports.FORMATS[name].suffix}"] = file = io.BytesIO()
        file.close = lambda: None
        return file

    exports.write(exports.FORMATS[name], sample.scope(), open_file)
    return {part: file.getvalue() for part, file in files.items()}


@pytest.mark.parametrize(
    "name", ["mysql", "json", "csv", "senses-csv", "xlsx", "senseval", "key", "conllu", "conllx", "rows"]
)
def test_a_damaged_file_is_imported_or_refused(sample, name):
    load(record("🦉 “Fly” [over] it's\\edge.", "1(1) 10(2)"))
    sample.parse()
    files = (
        {"a.jsonl": ROWS + b"\n" + ROWS, "a.json": b"[%s]" % ROWS}
        if name == "rows"
        else exported(sample, name)
    )

    @settings(max_examples=EXAMPLES)
    @given(st.sampled_from(sorted(files)), EDITS)
    def holds(part, edits):
        data = damaged(files[part], edits)
        source = InputFile.of_bytes(part, data)
        with suppress(RefusedError):
            import_sources(
                OPERATOR, [source], lambda note: None, origin="a test", corpus="notes", dry_run=True
            )

    holds()


@settings(max_examples=EXAMPLES)
@given(EDITS)
def test_a_damaged_small_table_is_read_or_refused(edits):
    with suppress(FormatError):
        read_frequencies("a.csv", damaged(b"preposition,frequency\nover,1200\nin front of,7\n", edits))
    with suppress(FormatError):
        read_table("cpa", "a.tsv", damaged(b"verb\tpattern\tpreposition\nrely\t1\ton\n", edits), "utf-8")


def test_any_selector_is_answered_or_refused(sample):
    sample.train()
    fields = st.sampled_from([*FIELDS, "hr:l", "h:vn", "hr:ln", "meta.a", 'meta.a"b', "meta.", "x:y", ""])
    values = st.sampled_from(
        ["1", "1(1)", "9" * 25, "²", "me", "tagged", "50%", '"a b"', "%_\\", "noun.time"]
    )
    terms = st.builds("{}:{}".format, fields, st.lists(values, min_size=1, max_size=3).map(",".join))
    pieces = (
        terms
        | st.sampled_from(["(", ")", "not", "and", "or", ";", ",", '"', "“"])
        | st.text("a:é\n'", max_size=3)
    )

    @settings(max_examples=4 * EXAMPLES)
    @given(st.lists(pieces, max_size=5).map(" ".join))
    def holds(selector):
        with suppress(RefusedError):
            assert set(sample.matching(selector)) <= set(range(7))

    holds()
