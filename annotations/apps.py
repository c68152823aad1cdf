from typing import Any

from django.apps import AppConfig
from django.db.backends.signals import connection_created

# By default PostgreSQL plans for spinning disks and long reports. For a page about one preposition it would
# read whole tables, compile the query and start processes, and so take longer as the site grows.
PLANNER = {"random_page_cost": "1.1", "jit": "off", "parallel_setup_cost": "10000"}


def _tune(connection: Any, **signal: Any) -> None:
    """Only what the server's owner has not set."""
    if connection.vendor == "postgresql":
        with connection.connection.cursor() as cursor:
            cursor.execute(
                "SELECT set_config(name, value, false) FROM unnest(%s, %s) AS ours (name, value) "
                "JOIN pg_settings USING (name) WHERE source = 'default'",
                [list(PLANNER), list(PLANNER.values())],
            )


class AnnotationsConfig(AppConfig):
    name = "annotations"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        connection_created.connect(_tune)
