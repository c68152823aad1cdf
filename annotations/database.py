"""The few things that we need of the database and the ORM does not do, or not fast enough."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any, TypeVar

from django.db import connection, models, transaction

T = TypeVar("T")

# SQLite allows 32,766 variables in a statement.
MAX_VARIABLES = 10_000


def batched(items: Iterable[T], size: int = MAX_VARIABLES) -> Iterator[list[T]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch


def insert(
    model: type[models.Model],
    columns: Sequence[str],
    rows: Iterable[Sequence[Any]],
    *,
    key: Sequence[str] = (),
) -> int:
    """Write rows of plain values, four times as fast as `bulk_create`, and count those written.

    A row that is there already is left alone or, if it clashes in the columns of `key`, overwritten.
    """
    quote = connection.ops.quote_name
    conflict = "DO NOTHING"
    if key:
        updates = ", ".join(f"{quote(name)} = excluded.{quote(name)}" for name in columns if name not in key)
        conflict = f"({', '.join(key)}) DO UPDATE SET {updates}"
    head = f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(map(quote, columns))})"
    row = f"({','.join(['%s'] * len(columns))})"
    written = 0
    with connection.cursor() as cursor:
        for batch in batched(rows, 500):
            statement = f"{head} VALUES {','.join([row] * len(batch))} ON CONFLICT {conflict}"
            cursor.execute(statement, list(chain.from_iterable(batch)))
            written += cursor.rowcount
    return written


def give_way() -> None:
    """Leave SQLite's one write lock free between two batches, or a tagger would never get it."""
    if connection.vendor == "sqlite":
        time.sleep(0.01)


@contextmanager
def snapshot() -> Iterator[None]:
    """Read the database as it is at one moment, without holding up those who write."""
    if connection.in_atomic_block:
        yield
        return
    sqlite = connection.vendor == "sqlite"
    # `atomic` would take SQLite's write lock.
    transaction.set_autocommit(False)
    try:
        with connection.cursor() as cursor:
            cursor.execute("BEGIN DEFERRED" if sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        yield
    finally:
        transaction.rollback()
        transaction.set_autocommit(True)
