"""Dumps to download."""

import tempfile
import zipfile
from typing import IO

from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from annotations.errors import NotFoundError
from annotations.permissions import Actor
from annotations.queries import catalogue, exports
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


def _write(chosen: exports.Format, export: exports.Export, file: IO[bytes]) -> None:
    if chosen.suffix:
        exports.write(chosen, export, lambda name: open(file.fileno(), "wb", closefd=False))  # noqa: SIM115
    else:
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            exports.write(chosen, export, lambda name: archive.open(name, "w", force_zip64=True))


@require_safe
def download(request: HttpRequest, inventory: str, format_name: str) -> FileResponse:
    actor = Actor.of(request.user)
    found = catalogue.inventory(actor, inventory)
    model = catalogue.trained_model(actor, name) if (name := request.GET.get("model")) else None
    if model and model.inventory != found:
        raise NotFoundError(f'{found} has no model "{model}".')
    chosen = exports.export_format(format_name, model)
    scope = Scope(found, catalogue.corpora(actor, found, list(filter(None, request.GET.getlist("corpus")))))
    # Through a file, so that a slow download holds no snapshot open and a cut one is seen to be short.
    file = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    _write(chosen, exports.Export(actor, scope, model), file)
    file.seek(0)
    return FileResponse(
        file, as_attachment=True, filename=f"{model or found}{chosen.suffix or f'-{format_name}.zip'}"
    )
