from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from annotations.errors import RefusedError
from annotations.permissions import OPERATOR
from annotations.queries import exports
from annotations.queries.opening import open_scope
from annotations.services.predicting import plan_predict
from pdep.jobs import foreground
from pdep.management.base import Outcome, PdepCommand, add_corpus, add_inventory


class Command(PdepCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("format", metavar="FORMAT", help=", ".join(exports.FORMATS))
        parser.add_argument("output", metavar="OUTPUT", type=Path, help="a file, or for mysql a folder")
        add_corpus(parser, "default: all of the inventory's")
        add_inventory(parser)
        parser.add_argument(
            "--model", default="", help="the one to export; with key, its predictions stand for the tags"
        )

    def run(self, **options: Any) -> Outcome:
        scope = open_scope(OPERATOR, options["inventory"], corpora=options["corpus"], model=options["model"])
        chosen = exports.export_format(options["format"], scope.chosen_model)
        if scope.chosen_model and options["format"] == "key":
            foreground.run(plan_predict(OPERATOR, scope.chosen_model, scope.corpora))

        output: Path = options["output"]
        if chosen.suffix and output.is_dir():
            raise RefusedError(
                f"{output} is a folder. Name a file, such as {output / scope.inventory.name}{chosen.suffix}."
            )
        folder = output.parent if chosen.suffix else output
        folder.mkdir(parents=True, exist_ok=True)
        # Written beside their place and then moved, so that a failure leaves an older dump whole.
        with TemporaryDirectory(prefix=".pdep-", dir=folder) as scratch, foreground.notes("Exporting"):
            exports.write(chosen, scope, lambda name: Path(scratch, name or output.name).open("wb"))  # noqa: SIM115
            files = [str(path.replace(folder / path.name)) for path in sorted(Path(scratch).iterdir())]
        return Outcome({"files": files}, f"Wrote {', '.join(files)}.")
