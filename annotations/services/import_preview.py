"""How the top of a file would be read. Nothing is stored."""

from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from annotations.formats.columns import roles_of
from annotations.formats.options import Options
from annotations.formats.readers import read, read_rows
from annotations.formats.records import FormatError
from annotations.services.import_contents import Contents
from annotations.services.importing import Source

ROWS = 3
RECORDS = 12


class Column(NamedTuple):
    heading: str
    role: str
    values: list[str]


@dataclass
class Preview:
    name: str
    columns: list[Column] = field(default_factory=list)  # of its first table, if it has one
    contents: Contents = field(default_factory=Contents)
    refusal: str = ""


def preview_of(source: Source, options: Options) -> Preview:
    preview = Preview(source.name)
    with source.open() as stream:
        with suppress(FormatError):  # reading the records meets it again
            if rows := list(islice(read_rows(source.name, stream, options), ROWS)):
                headings = rows[0].headings
                alike = [row.cells for row in rows if row.headings == headings]
                preview.columns = [
                    Column(heading, role, [cells[index] for cells in alike if index < len(cells)])
                    for index, (heading, role) in enumerate(
                        zip(headings, roles_of(headings, options), strict=True)
                    )
                ]
        stream.seek(0)
        try:
            preview.contents.add(islice(read(source.name, stream, options), RECORDS))
        except FormatError as error:
            preview.refusal = str(error)
    return preview
