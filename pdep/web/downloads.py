"""Dumps to download."""

import tempfile
import zipfile
from typing import IO

from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from annotations.permissions import Actor
from annotations.queries import catalogue, exports
from annotations.queries.opening import open_scope
from annotations.queries.scope import Scope


@require_safe
def downloads(request: HttpRequest, inventory: str) -> HttpResponse:
    actor = Actor.of(request.user)
    found = catalogue.inventory(actor, inventory)
    context = {
        "inventory": found,
        "formats": exports.FORMATS,
        "corpora": catalogue.corpora(actor, found),
        "models": catalogue.recent_models(actor, found),
    }
    return render(request, "downloads.html", context)


def _write(chosen: exports.Format, scope: Scope, file: IO[bytes]) -> None:
    if chosen.suffix:
        exports.write(chosen, scope, lambda name: open(file.fileno(), "wb", closefd=False))  # noqa: SIM115
    else:
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            exports.write(chosen, scope, lambda name: archive.open(name, "w", force_zip64=True))


@require_safe
def download(request: HttpRequest, inventory: str, format_name: str) -> FileResponse:
    asked = request.GET
    scope = open_scope(
        Actor.of(request.user), inventory, corpora=asked.getlist("corpus"), model=asked.get("model", "")
    )
    chosen = exports.export_format(format_name, scope.chosen_model)
    # Through a file, so that a slow download holds no snapshot open and a cut one is seen to be short.
    file = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    _write(chosen, scope, file)
    file.seek(0)
    return FileResponse(
        file,
        as_attachment=True,
        filename=f"{scope.chosen_model or scope.inventory}{chosen.suffix or f'-{format_name}.zip'}",
    )
