"""Reading a file of any format that can be imported."""

from collections.abc import Callable, Iterator
from pathlib import PurePath
from typing import BinaryIO

from annotations.formats.checks import checked
from annotations.formats.conllulex import Layer, read_conllulex
from annotations.formats.keys import read_key
from annotations.formats.mysql import read_dump
from annotations.formats.records import FormatError, Place, Record
from annotations.formats.senseval import read_senseval

Reader = Callable[[str, BinaryIO], Iterator[Record]]

READERS: dict[str, Reader] = {
    ".sql": read_dump,
    ".xml": read_senseval,
    ".key": read_key,
    ".conllulex": read_conllulex,
}


def read(name: str, stream: BinaryIO, *, layer: Layer = "role") -> Iterator[Record]:
    """Yield a file's records, fit to be stored, and a `Problem` for whatever was repaired or left out.

    The file is read as the records are taken, so `FormatError` may come after some of them:
    take them all before storing any. The stream is left open. `layer` says which of its two
    supersenses tags an instance of a CoNLL-U-Lex file.

    >>> from io import BytesIO
    >>> [tag] = read("over.key", BytesIO(b"over.p over.7 1(1) !! a comment"))
    >>> tag.preposition, tag.source_id, tag.choice.labels, str(tag.place)
    ('over', 'over.7', ('1(1)',), 'over.key, line 1')
    """
    reader = READERS.get(PurePath(name).suffix.lower())
    if reader is None:
        raise FormatError(
            Place(name), f"This kind of file cannot be imported. Use one of: {', '.join(READERS)}."
        )
    return checked(read_conllulex(name, stream, layer) if reader is read_conllulex else reader(name, stream))
