import itertools
import os
import shutil
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

import pytest
from hypothesis import HealthCheck, settings

from tests.shared import DATA
from tests.site import Site

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=50,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

pytest_plugins = [
    "tests.sample",
    "tests.beside",
    "tests.corpus",
    "tests.roles",
    "tests.whole_text",
    "tests.browser",
]
_site_numbers = itertools.count()


def leave_out(reason):
    """Skip a test that lacks a real part. In CI every part must be there."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def data():
    if not DATA.is_dir():
        leave_out("needs the shared data: set PDEP_SHARED to its folder")
    return DATA


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    """A test's rows are never committed, so PostgreSQL's autovacuum would record full tables as empty.

    The planner would then choose loops that take many minutes.
    """
    from django.db import connection

    if connection.vendor == "postgresql":
        with django_db_blocker.unblock(), connection.cursor() as cursor:
            for table in connection.introspection.table_names():
                cursor.execute(f"ALTER TABLE {table} SET (autovacuum_enabled = false)")


@contextmanager
def empty_site(tmp_path, template=None):
    """An empty site: on the embedded defaults or, where the suite runs on them, on PostgreSQL and Redis.

    Its database is a copy of the `template` site's, if one is given.
    """
    server = os.environ.get("PDEP_TEST_DATABASE_URL")
    if not server:
        if template:
            shutil.copytree(template.home, tmp_path / "home")
        yield Site(tmp_path / "home")
        return

    import psycopg2
    import redis

    name, broker = f"pdep_site_{os.getpid()}_{next(_site_numbers)}", os.environ["PDEP_TEST_REDIS_URL"]
    redis.Redis.from_url(broker).flushdb()
    with closing(psycopg2.connect(server)) as connection:
        connection.autocommit = True
        source = urlsplit(template.environment["DATABASE_URL"]).path[1:] if template else "DEFAULT"
        connection.cursor().execute(f"CREATE DATABASE {name} TEMPLATE {source}")
        database = urlsplit(server)._replace(path=f"/{name}").geturl()
        yield Site(tmp_path / "home", {"DATABASE_URL": database, "REDIS_URL": broker})
        connection.cursor().execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def site(tmp_path):
    with empty_site(tmp_path) as made:
        yield made
