"""The server's side of static/js/listing.js."""

from django.http import HttpRequest

MAX_ROWS = 500


def rows_wanted(request: HttpRequest) -> list[int]:
    """The instances whose rows a listing asks for as it is scrolled. None for the page itself."""
    keys = request.GET.get("rows", "").split(",")[:MAX_ROWS]
    return [int(key) for key in keys if key.isdecimal() and len(key) < 19]
