from django.apps import AppConfig
from django.db.backends.signals import connection_created

from annotations import connections


class AnnotationsConfig(AppConfig):
    name = "annotations"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        connection_created.connect(connections.set_up)
