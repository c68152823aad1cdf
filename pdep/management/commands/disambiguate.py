import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import orjson
from tqdm import tqdm

from annotations.errors import RefusedError
from annotations.permissions import OPERATOR
from annotations.queries import catalogue
from annotations.queries.disambiguation import readings
from pdep.management.base import Outcome, PdepCommand


def text_in(name: str) -> str:
    """Of a file or, for "-", of stdin."""
    try:
        return (sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise RefusedError(f"The text is not UTF-8 at byte {error.start:,}. Save it as UTF-8.") from None


class Command(PdepCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("model", metavar="MODEL")
        parser.add_argument("file", metavar="FILE", nargs="?", default="-", help="plain text; default: stdin")
        parser.add_argument("--roles", metavar="MODEL", default="", help="give its role beside each sense")

    def run(self, **options: Any) -> Outcome:
        model, text = catalogue.trained_model(OPERATOR, options["model"]), text_in(options["file"])
        gathered = []
        with tqdm(
            desc="Reading", total=len(text), unit="char", unit_scale=True, leave=False, disable=None
        ) as bar:
            for reading in readings(OPERATOR, model, [text], options["roles"]):
                del reading["text_index"]
                if options["json"]:
                    gathered.append(reading)
                else:
                    self.stdout.write(orjson.dumps(reading).decode())
                bar.update(reading["end"] - bar.n)
        return Outcome({"results": gathered}, "")
