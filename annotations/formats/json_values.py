"""Reading the values of a JSON file one at a time."""

from collections.abc import Iterator
from typing import Any, BinaryIO

import ijson

from annotations.formats.records import FormatError, Place
from annotations.formats.text import read_blocks


def read_values(name: str, stream: BinaryIO, path: str) -> Iterator[Any]:
    """From the file's start, each value at an ijson path such as ``instances.item``."""
    stream.seek(0)
    blocks = ijson.from_iter(block.encode() for block in read_blocks(name, stream) if block)
    try:
        yield from ijson.items(blocks, path, use_float=True, multiple_values=True)
    except (ijson.JSONError, UnicodeError) as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        message = f"The JSON cannot be read ({cause}). Check that the file is JSON, and complete."
        raise FormatError(Place(name), message) from error


def first_character(name: str, stream: BinaryIO) -> str:
    stream.seek(0)
    return next(filter(None, map(str.lstrip, read_blocks(name, stream))), "")[:1]
