"""Reading a UTF-8 file a piece at a time."""

import codecs
import io
from collections.abc import Iterator
from typing import BinaryIO

from annotations.formats.records import FormatError, Place

BLOCK_BYTES = 8192


def undecodable(start: Place, error: UnicodeDecodeError) -> FormatError:
    """The refusal of a block of bytes that begins at `start`."""
    place = start._replace(line=start.line + error.object.count(b"\n", 0, error.start))
    likely = "utf-16" if error.object.startswith((codecs.BOM_LE, codecs.BOM_BE)) else "windows-1252"
    advice = f"Save the file as UTF-8, or name its encoding, which may be {likely}."
    return FormatError(place, f"This is not UTF-8 text. {advice}")


def read_blocks(name: str, stream: BinaryIO) -> Iterator[str]:
    """The file's text in blocks, without a byte-order mark and with every line ending in LF."""
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder("utf-8-sig")(), translate=True)
    line, ended = 1, False
    while not ended:
        data = stream.read(BLOCK_BYTES)
        ended = not data
        try:
            block = decoder.decode(data, final=ended)
        except UnicodeDecodeError as error:
            raise undecodable(Place(name, line), error) from error
        line += block.count("\n")
        yield block


def read_lines(name: str, stream: BinaryIO) -> Iterator[tuple[Place, str]]:
    """Each line, without its ending, and its place."""
    number = 1
    unfinished: list[str] = []
    for block in read_blocks(name, stream):
        *ends, rest = block.split("\n")
        for end in ends:
            yield Place(name, number), "".join(unfinished) + end
            number += 1
            unfinished.clear()
        unfinished.append(rest)
    if last := "".join(unfinished):
        yield Place(name, number), last
