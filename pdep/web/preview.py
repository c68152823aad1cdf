"""The preview of an upload, in which a person says how it is to be read."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from annotations.errors import RefusedError
from annotations.formats import boxes, columns
from annotations.formats.limits import MAX_NAME
from annotations.formats.options import Options
from annotations.formats.records import InstanceRecord
from annotations.models.dictionary import field_title
from annotations.permissions import Actor
from annotations.queries.concordance import Line
from annotations.services import jobs, uploads
from annotations.services.import_preview import preview_of

FILES_SHOWN = 3
COLUMN = "column:"  # leads the name of the field that says what a column holds
ENCODINGS = [
    ("", "UTF-8"),
    ("windows-1252", "Windows-1252"),
    ("utf-16", "UTF-16"),
    ("mac-roman", "Mac Roman"),
]
ROLES = {
    "Any table": {"preposition": "preposition", "sense": "sense", "ignore": "nothing to import"},
    "Instances": {
        "sentence": "sentence",
        "offset": "offset of the target",
        "end": "end of the target",
        "left": "left context",
        "target": "target (KWIC)",
        "right": "right context",
        "before": "sentence before",
        "after": "sentence after",
        **{
            role: field_title(role)
            for role in ("id", "corpus", "exploitation", "given_offset", columns.METADATA)
        },
    },
    "Senses": {role: field_title(role) for role in ("definition", *boxes.FIELDS)},
}


class Choices(forms.Form):
    corpus = forms.CharField(
        required=False,
        max_length=MAX_NAME,
        help_text="Left blank, it is as the file says, or named after the file.",
    )
    inventory = forms.CharField(
        required=False,
        max_length=MAX_NAME,
        help_text="Left blank, it is as the file says, or pdep. A new name makes one.",
        widget=forms.TextInput({"list": "inventories"}),
    )
    preposition = forms.CharField(required=False, max_length=MAX_NAME, label="Preposition, if rows name none")
    encoding = forms.ChoiceField(required=False, choices=ENCODINGS)
    headerless = forms.BooleanField(required=False, label="The first row is data, not headings")
    keep_parses = forms.BooleanField(required=False, label="Keep a CoNLL file's own parses")
    shared = forms.BooleanField(required=False, label="All prepositions share the senses")


def _options(asked: QueryDict, chosen: dict[str, Any]) -> Options:
    """A column of which nothing is said follows its heading."""
    options = Options(**{name: chosen[name] for name in Options._fields if name in chosen})
    if asked.get("shown") != _shown(options):
        return options  # the columns on the page were those of another reading
    roles = {name.removeprefix(COLUMN): asked.get(name, "") for name in asked if name.startswith(COLUMN)}
    return options._replace(columns={heading: role for heading, role in roles.items() if role})


def _shown(options: Options) -> str:
    return f"{options.encoding} {options.headerless}"


def _line(record: InstanceRecord) -> Line:
    start, end = record.span or (None, None)
    return Line(0, record.preposition, record.source_id, record.sentence, start, end, {})


@require_http_methods(["GET", "HEAD", "POST"])
def preview(request: HttpRequest, token: str) -> HttpResponse:
    actor = Actor.of(request.user)
    upload = uploads.received(actor, token)
    asked = request.POST.copy() if request.method == "POST" else request.GET
    if not (form := Choices(asked, label_suffix="")).is_valid():
        name, errors = next(iter(form.errors.items()))
        raise RefusedError(f"{form[name].label}: {errors[0]}")
    chosen = form.cleaned_data
    options = _options(asked, chosen)
    if request.method == "POST":
        asked.pop("csrfmiddlewaretoken", None)
        action, address = asked.pop("action", [""])[0], f"{request.path}?{asked.urlencode()}"
        if action not in ("import", "dry-run"):
            return redirect(address)
        dry_run = action == "dry-run"
        plan = uploads.plan_upload(
            actor,
            upload,
            chosen["inventory"],
            chosen["corpus"],
            options,
            shared=chosen["shared"],
            dry_run=dry_run,
            again=address if dry_run else "",
        )
        return redirect("job", jobs.start(plan).id)

    previews = [preview_of(source, options) for source in upload.sources[:FILES_SHOWN]]
    table = next((one.columns for one in previews if one.columns), [])
    files = [(one, [(record, _line(record)) for record in one.contents.instances]) for one in previews]
    context = {
        "upload": upload,
        "form": form,
        "shown": _shown(options),
        "columns": [(column, options.columns.get(column.heading, "")) for column in table],
        "roles": ROLES,
        "files": files,
    }
    return render(request, "preview.html", context)
