"""The peak private memory of importing and exporting PDEP's size, and ten times that. Linux only."""

import csv
import re
import subprocess
import sys
import time
from itertools import cycle, islice
from pathlib import Path

from benchmarks.corpora import PDEP_SIZE, semeval
from tests.site import Site


def _peak(site: Site, *arguments: object) -> int:
    """In MiB. The database file, which SQLite maps, is not counted."""
    command, peak = [sys.executable, "-m", "pdep", *map(str, arguments)], 0
    with subprocess.Popen(command, env=site.environment, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            sizes = re.findall(r"RssAnon:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())
            peak = max([peak, *map(int, sizes)])
            time.sleep(0.05)
    assert process.returncode == 0
    return peak >> 10


def measure(data: Path, scratch: Path) -> dict[str, object]:
    base = [record for record in semeval(data, "train") if record.span]
    figures: dict[str, object] = {}
    for size in (PDEP_SIZE, 10 * PDEP_SIZE):
        table, site = scratch / f"{size}.csv", Site(scratch / f"memory-{size}")
        with table.open("w", encoding="utf-8", newline="") as out:
            writer = csv.writer(out)
            writer.writerow(("id", "preposition", "sentence", "offset", "sense"))
            writer.writerows(
                (number, one.preposition, f"{one.sentence} {number}", one.given_offset, one.given_sense)
                for number, one in enumerate(islice(cycle(base), size))
            )
        figures[f"{size:,} instances, MiB"] = {
            "import csv": _peak(site, "import", table),
            "export json": _peak(site, "export", "json", scratch / f"{size}.json"),
        }
    return figures
