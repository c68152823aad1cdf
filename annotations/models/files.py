from django.db import models


class FileChunk(models.Model):
    """A piece of a file in `annotations.storage`."""

    pk = models.CompositePrimaryKey("name", "position")
    name = models.CharField(max_length=255)
    position = models.PositiveIntegerField()
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"{self.name}, chunk {self.position}"
