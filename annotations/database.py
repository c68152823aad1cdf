"""The few things that we need of the database and the ORM does not do, or not fast enough."""

import time
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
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


def select(
    model: type[models.Model], columns: Sequence[str], key: str, values: Collection[Any], **equal: Any
) -> list[Any]:
    """The rows whose `key` is among the values. The ORM takes longer to prepare those than to run this."""
    if not values:
        return []
    where = " AND ".join(
        [f"{key} IN ({','.join(['%s'] * len(values))})", *(f"{name} = %s" for name in equal)]
    )
    with connection.cursor() as cursor:
        statement = f"SELECT {', '.join(columns)} FROM {model._meta.db_table} WHERE {where}"
        cursor.execute(statement, [*values, *equal.values()])
        return list(cursor.fetchall())


def compiled(query: Callable[..., models.QuerySet[Any, Any]]) -> Callable[..., list[Any]]:
    """Run a query at every call, but make its SQL once for the same arguments, which must be plain values.

    That is most of a small query's time. It gives objects, or else rows of numbers and strings.
    """

    @lru_cache(maxsize=512)
    def statement(*arguments: Hashable) -> tuple[Any, str, tuple[Any, ...]]:
        found = query(*arguments)
        return None if found.query.values_select else found.model.objects, *found.query.sql_with_params()

    def run(*arguments: Hashable) -> list[Any]:
        manager, sql, parameters = statement(*arguments)
        if manager:
            return list(manager.raw(sql, parameters))
        with connection.cursor() as cursor:
            cursor.execute(sql, parameters)
            return list(cursor.fetchall())

    return run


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
