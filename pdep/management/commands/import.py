import os
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from annotations.errors import RefusedError
from annotations.formats.readers import READERS
from annotations.formats.records import Place, Problem
from annotations.permissions import OPERATOR
from annotations.services.importing import Source, import_sources
from pdep.jobs.foreground import notes
from pdep.management.base import Outcome, PdepCommand
from pdep.management.reports import imported


def _files_under(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        if path.is_file() and not any(part.startswith(".") for part in path.relative_to(folder).parts):
            yield path


class Command(PdepCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", metavar="PATH", nargs="+", type=Path, help="a file or a folder")
        parser.add_argument(
            "--corpus", default="", help="for files that name none; default: the file's or folder's name"
        )
        parser.add_argument("--inventory", default="", help="made if missing; default: pdep")
        parser.add_argument(
            "--shared", action="store_true", help="a new inventory's prepositions share its senses"
        )

    def run(self, **options: Any) -> Outcome:
        files: list[Path] = []
        others: list[Path] = []
        for path in options["paths"]:
            for file in _files_under(path) if path.is_dir() else [path]:
                (files if file == path or file.suffix.lower() in READERS else others).append(file)
        kinds = ", ".join(READERS)
        if not files:
            raise RefusedError(f"There is no file to import in {options['paths'][0]}. Use one of: {kinds}.")
        sources = [Source.at(file) for file in dict.fromkeys(files)]
        common = Path(os.path.commonpath([path.resolve() for path in options["paths"]]))
        name = common.name if common.is_dir() else common.stem
        with notes("Importing") as say:
            report = import_sources(
                OPERATOR,
                sources,
                say,
                problems=[
                    Problem(Place(str(file)), f"Passed over: it is none of {kinds}.") for file in others
                ],
                origin=common.name,
                default_corpus=name,
                **{option: options[option] for option in ("inventory", "corpus", "shared")},
            )
        return imported(report)
