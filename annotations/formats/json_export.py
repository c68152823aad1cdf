"""Our own JSON export: one object, whose long lists are written a line at a time."""

from collections.abc import Iterable, Mapping
from typing import IO, Any

import orjson

FORMAT = "pdep-workbench"
VERSION = 1


def write_json(out: IO[bytes], head: Mapping[str, Any], **lists: Iterable[Mapping[str, Any]]) -> None:
    out.write(orjson.dumps({"format": FORMAT, "version": VERSION, **head}).removesuffix(b"}"))
    for name, items in lists.items():
        out.write(b',\n"%s":[' % name.encode())
        out.writelines((b",\n" if index else b"\n") + orjson.dumps(item) for index, item in enumerate(items))
        out.write(b"\n]")
    out.write(b"}\n")
