"""Files in the database, so that the web process and the workers need share no disk."""

from tempfile import SpooledTemporaryFile
from typing import IO, Any

from django.core.files import File
from django.core.files.storage import Storage
from django.db.models import Sum
from django.db.models.functions import Length

from annotations.models import FileChunk

CHUNK_BYTES = 1 << 20


class DatabaseStorage(Storage):
    def _save(self, name: str, content: "File[Any]") -> str:
        # An empty file still gets its one chunk, or it would not exist.
        chunks = content.chunks(CHUNK_BYTES) if content.size else [b""]
        for position, data in enumerate(chunks):
            FileChunk.objects.create(name=name, position=position, data=data)
        return name

    def _open(self, name: str, mode: str = "rb") -> "File[bytes]":
        chunks = FileChunk.objects.filter(name=name).order_by("position").values_list("data", flat=True)
        copy: IO[bytes] = SpooledTemporaryFile(CHUNK_BYTES)  # noqa: SIM115 - the caller closes it
        if not [copy.write(data) for data in chunks.iterator(chunk_size=1)]:
            raise FileNotFoundError(name)
        copy.seek(0)
        return File(copy, name)

    def exists(self, name: str) -> bool:
        return FileChunk.objects.filter(name=name).exists()

    def delete(self, name: str) -> None:
        FileChunk.objects.filter(name=name).delete()

    def size(self, name: str) -> int:
        return FileChunk.objects.filter(name=name).aggregate(size=Sum(Length("data")))["size"] or 0
