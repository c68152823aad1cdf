from argparse import ArgumentParser
from typing import Any

import orjson

from annotations.permissions import OPERATOR
from annotations.queries import catalogue
from annotations.queries.definitions import triples
from pdep.management.base import Outcome, PdepCommand
from pdep.management.commands.disambiguate import text_in


class Command(PdepCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("model", metavar="MODEL", help="one of roles, such as those of common")
        parser.add_argument(
            "file",
            metavar="FILE",
            nargs="?",
            default="-",
            help="`headword: definition` lines; default: stdin",
        )

    def run(self, **options: Any) -> Outcome:
        model = catalogue.trained_model(OPERATOR, options["model"])
        found = triples(OPERATOR, model, text_in(options["file"]))
        if options["json"]:
            return Outcome({"results": list(found)}, "")
        for triple in found:
            self.stdout.write(orjson.dumps(triple).decode())
        return Outcome({}, "")
