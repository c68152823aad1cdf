from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from annotations.errors import RefusedError
from annotations.models import Change, Corpus, Instance, Sense, Sentence
from annotations.permissions import OPERATOR
from annotations.services.imports.contents import BATCH
from annotations.services.imports.importing import InputFile, import_sources
from pdep.startup import prepare_database

pytestmark = pytest.mark.django_db(transaction=True)


def table():
    """Two batches. The second repeats a row, has a new label, and disputes a tag that the site has."""
    rows = [f"{n},over,Bird {n} flew over the sea.,1(1),more" for n in range(BATCH + 1)]
    lamp = "A lamp hung over the table."
    rows += [rows[0], "x,over,It fell over a log.,99,more", f"{lamp},over,{lamp},10(2),notes"]
    data = "\n".join(["id,preposition,sentence,sense,corpus", *rows]).encode()
    return [InputFile.of_bytes("more.csv", data)]


def sizes():
    return [model.objects.count() for model in (Corpus, Instance, Sense, Sentence)]


def test_a_large_dry_run_reports_what_the_import_does_and_holds_up_no_tagger(sample):
    prepare_database()  # puts SQLite in WAL mode
    before = sizes()

    def tag():
        try:
            return sample.tag([4], "10(2)")
        finally:
            connection.close()

    def progress(note):
        if note.startswith(f"Writing instances: {BATCH:,}"):
            pool.submit(tag).result(timeout=30)

    with ThreadPoolExecutor(1) as pool:
        tried = import_sources(OPERATOR, table(), progress, dry_run=True, origin="more.csv")

    assert (sizes(), sample.tags()[4], Change.objects.count()) == (before, "10(2)", 2)
    done = import_sources(OPERATOR, table(), print, origin="more.csv")
    assert tried.as_json() == done.as_json()
    assert (done.instances, done.senses, len(done.problems)) == (BATCH + 2, 1, 3)
    connection.close()
    assert Instance.objects.count() == 7 + BATCH + 2


def test_after_a_dry_run_that_fails_writes_go_to_the_real_tables(sample):
    def progress(note):
        if note.startswith("Writing"):
            raise RefusedError("Stopped.")

    with pytest.raises(RefusedError):
        import_sources(OPERATOR, table(), progress, dry_run=True, origin="more.csv")
    sample.tag([4], "10(2)")
    connection.close()
    assert sample.tags()[4] == "10(2)"
