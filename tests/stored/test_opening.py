"""What each release left on disk opens whole in this version. `make.py` says how it was made."""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from classifiers.portable import read_model
from tests.site import Site

pytestmark = pytest.mark.parametrize(
    "stored", sorted(Path(__file__).parent.glob("[0-9]*")), ids=lambda path: path.name
)
TEXT = "A lamp hung over the barn."


def holds(new, old):
    """A later version may add fields."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    return len(new) == len(old) and all(map(holds, new, old)) if isinstance(old, list) else new == old


def check_export(site, stored):
    site.run("export", "json", path := site.home / "now.json")
    new, old = (json.loads(file.read_bytes()) for file in (path, stored / "export.json"))
    assert len(old["instances"]) == 7
    assert holds(new, old | {"version": new["version"]})


def check_whole_site(site, stored):
    check_export(site, stored)
    (text := site.home / "text.txt").write_text(TEXT)
    assert site.run("disambiguate", "m", text)["results"][0]["sense"] == "1(1)"
    assert site.run("experiment", "show", 1)["total"] == 5


def test_its_database_is_migrated(stored, tmp_path):
    (site := Site(tmp_path / "home")).home.mkdir()
    with closing(sqlite3.connect(site.home / "pdep.sqlite3")) as database:
        database.executescript(gzip.decompress((stored / "database.sql.gz").read_bytes()).decode())
    check_whole_site(site, stored)


def test_its_backup_is_restored(stored, site):
    site.run("restore", stored / "backup.zip")
    check_whole_site(site, stored)


def test_its_json_export_is_imported(stored, tmp_path):
    (site := Site(tmp_path / "home")).run("import", stored / "export.json")
    check_export(site, stored)


def test_its_exported_model_reads_text(stored):
    assert [reading.sense for reading in read_model(stored / "model.zip").disambiguate([TEXT])] == ["1(1)"]
