"""Run the benchmarks, and print their figures as JSON. Keep the machine quiet meanwhile."""

import argparse
import json
import os
import platform
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

from benchmarks.models import (
    accuracy,
    confidence,
    feature_tables,
    governors,
    hidden_senses,
    intervals,
    ordinary,
    pipeline,
    reading,
)
from benchmarks.research import paper, roles, translations
from benchmarks.site import crowd, entries, other_tools, peers, screens, sheets, visitors
from benchmarks.texts import collocations, intake, searching
from tests.shared import DATA

BENCHMARKS: dict[str, Callable[[Path, Path], Mapping[str, object]]] = {
    "features": lambda data, scratch: feature_tables.measure(data),
    "governors": lambda data, scratch: governors.measure(data),
    "intervals": intervals.measure,
    "hidden-senses": hidden_senses.measure,
    "pipeline": pipeline.measure,
    "accuracy": accuracy.measure,
    "ordinary": ordinary.measure,
    "confidence": confidence.measure,
    "reading": reading.measure,
    "intake": intake.measure,
    "texts": intake.measure_reading,
    "proposals": paper.proposals,
    "patterns": paper.patterns,
    "experiments": paper.experiments,
    "translations": translations.measure,
    "roles": roles.measure,
    "screens": screens.measure,
    "tenfold": screens.measure_tenfold,
    "searching": searching.measure,
    "collocations": collocations.measure,
    "entries": entries.measure,
    "crowd": crowd.tagging,
    "visitors": visitors.measure,
    "workers": crowd.workers,
    "other-tools": other_tools.measure,
    "sheets": sheets.measure,
    "peers": peers.measure,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"{', '.join(BENCHMARKS)}; default: all")
    names = parser.parse_args().names or list(BENCHMARKS)
    if unknown := set(names) - BENCHMARKS.keys():
        parser.error(f"there is no benchmark {min(unknown)}")
    if not DATA.is_dir():
        parser.error("the benchmarks need the shared data: set PDEP_SHARED to its folder")
    print(
        json.dumps(
            {"cores": os.cpu_count(), "system": platform.platform(), "python": platform.python_version()}
        )
    )
    for name in names:
        with tempfile.TemporaryDirectory(prefix="pdep-benchmark-") as scratch:
            print(json.dumps({name: BENCHMARKS[name](DATA, Path(scratch))}, indent=1), flush=True)


main()
