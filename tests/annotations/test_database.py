import sqlite3
from contextlib import closing
from threading import Timer

import pytest
from django.db import DataError, OperationalError, connection, transaction
from hypothesis import given
from hypothesis import strategies as st

from annotations.database import among, insert
from annotations.models import Corpus, Instance, Sentence
from annotations.rehearsal import rolled_back

texts = st.text(st.characters(exclude_characters="\0", exclude_categories=["Cs"]))
on_postgresql = pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has nothing of the kind")


@pytest.mark.django_db
@given(st.dictionaries(st.binary(max_size=16), texts | st.sampled_from(["null", "%s", "\\x00", '"', "[1]"])))
def test_rows_come_back_as_they_were_inserted_and_in_order(rows):
    with rolled_back():
        assert insert(Sentence, ["digest", "text"], rows.items()) == len(rows)
        stored = Sentence.objects.order_by("id").values_list("digest", "text")
        assert [(bytes(digest), text) for digest, text in stored] == list(rows.items())


@on_postgresql
def test_a_name_that_is_too_long_is_not_cut_short(sample):
    columns = ["name", "credit", "published", "model_labelled", "random_sample", "language"]
    with pytest.raises(DataError), transaction.atomic():
        insert(Corpus, columns, [("x" * 101, "", False, False, False, "")])


def test_among_takes_no_ids_or_more_than_a_statement_has_variables(sample):
    assert not Instance.objects.filter(id__in=among([])).exists()
    wanted = [*sample.ids[:2], *range(10**12, 10**12 + 40_000)]
    assert sorted(Instance.objects.filter(id__in=among(wanted)).values_list("id", flat=True)) == wanted[:2]


@on_postgresql
@pytest.mark.django_db
def test_the_planner_is_tuned_but_where_the_owner_has_spoken():
    other = connection.copy()
    other.settings_dict["OPTIONS"] = {**other.settings_dict["OPTIONS"], "options": "-c random_page_cost=3"}
    with other.cursor() as cursor:
        cursor.execute("SELECT current_setting('random_page_cost'), current_setting('jit')")
        assert cursor.fetchone() == ("3", "off")
    other.close()


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL queues those who wait")
@pytest.mark.django_db(transaction=True)
def test_a_writer_waits_for_sqlites_lock_until_its_time_is_up(monkeypatch):
    with closing(sqlite3.connect(connection.settings_dict["NAME"], check_same_thread=False)) as other:
        other.execute("BEGIN IMMEDIATE")
        with monkeypatch.context() as patch:
            patch.setitem(connection.settings_dict["OPTIONS"], "timeout", 0.05)
            with pytest.raises(OperationalError, match="locked"), transaction.atomic():
                pass
        Timer(0.2, other.rollback).start()
        with transaction.atomic():
            Corpus.objects.create(name="late")
    assert Corpus.objects.get().name == "late"
    assert connection.connection.execute("PRAGMA busy_timeout").fetchone() == (60_000,)
