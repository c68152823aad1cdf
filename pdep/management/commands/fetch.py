from argparse import ArgumentParser
from typing import Any

from annotations.permissions import OPERATOR
from annotations.services.fetching import PDEP, fetch
from pdep.jobs.foreground import notes
from pdep.management.base import Outcome, PdepCommand
from pdep.management.reports import imported


class Command(PdepCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", choices=["pdep"])

    def run(self, **options: Any) -> Outcome:
        self.stderr.write(PDEP.credit, style_func=str)
        with notes("Fetching") as say:
            return imported(fetch(OPERATOR, say))
