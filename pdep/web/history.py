"""The site's changes, the newest first."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from annotations.permissions import Actor
from annotations.queries.history import changes
from annotations.services.undo import undo as undo_change
from pdep.web.errors import back


@require_safe
def history(request: HttpRequest) -> HttpResponse:
    page = Paginator(changes(Actor.of(request.user)), 50).get_page(request.GET.get("page"))
    return render(request, "history.html", {"page": page})


@require_POST
def undo(request: HttpRequest, change_id: int) -> HttpResponse:
    messages.success(request, f"{undo_change(Actor.of(request.user), change_id)}.")
    return back(request)
