from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from annotations.errors import RefusedError
from annotations.permissions import OPERATOR
from annotations.queries import catalogue, exports
from annotations.queries.scope import Scope
from annotations.services.predicting import plan_predict
from pdep.jobs import foreground
from pdep.management.base import Outcome, PdepCommand, add_corpus, add_inventory


class Command(PdepCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("format", metavar="FORMAT", help=", ".join(exports.FORMATS))
        parser.add_argument("output", metavar="OUTPUT", type=Path, help="a file, or for mysql a folder")
        add_corpus(parser, "default: all of the inventory's")
        add_inventory(parser)
        parser.add_argument("--model", help="with key: write this model's predictions, not the tags")

    def run(self, **options: Any) -> Outcome:
        model = catalogue.trained_model(OPERATOR, options["model"]) if options["model"] else None
        chosen = exports.export_format(options["format"], model)
        inventory = catalogue.inventory(
            OPERATOR, options["inventory"] or (model.inventory.name if model else "")
        )
        corpora = catalogue.corpora(OPERATOR, inventory, options["corpus"])
        if model:
            if model.inventory != inventory:
                raise RefusedError(f"{model} predicts the senses of {model.inventory}, not of {inventory}.")
            foreground.run(plan_predict(OPERATOR, model, corpora))

        output: Path = options["output"]
        if chosen.suffix and output.is_dir():
            raise RefusedError(
                f"{output} is a folder. Name a file, such as {output / inventory.name}{chosen.suffix}."
            )
        folder = output.parent if chosen.suffix else output
        folder.mkdir(parents=True, exist_ok=True)
        # Written beside their place and then moved, so that a failure leaves an older dump whole.
        with TemporaryDirectory(prefix=".pdep-", dir=folder) as scratch, foreground.notes("Exporting"):
            export = exports.Export(OPERATOR, Scope(inventory, corpora), model)
            exports.write(chosen, export, lambda name: Path(scratch, name or output.name).open("wb"))  # noqa: SIM115
            files = [str(path.replace(folder / path.name)) for path in sorted(Path(scratch).iterdir())]
        return Outcome({"files": files}, f"Wrote {', '.join(files)}.")
