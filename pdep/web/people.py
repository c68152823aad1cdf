"""The people of the site, for its admins."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from annotations.models import Role, User
from annotations.permissions import Actor
from annotations.services import people as services


def _page(request: HttpRequest, invited: User | None = None) -> HttpResponse:
    context: dict[str, object] = {
        "people": User.objects.order_by("-is_active", "username"),
        "roles": Role.values,
    }
    if invited:
        secret = services.new_sign_in_link(Actor.of(request.user), invited)
        link = request.build_absolute_uri(reverse("sign-in-link", args=[secret]))
        context |= {"invited": invited, "link": link, "days": services.LINK_LIFETIME.days}
    return render(request, "account/people.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def people(request: HttpRequest) -> HttpResponse:
    actor, form = Actor.of(request.user), request.POST
    actor.require(Role.ADMIN)
    if "link" in form:
        return _page(request, services.person(form.get("link", "")))
    return _page(request, services.add(actor, form.get("name", ""), form.get("role", "")) if form else None)


@require_POST
def person(request: HttpRequest, name: str) -> HttpResponse:
    actor = Actor.of(request.user)
    actor.require(Role.ADMIN)
    user = services.person(name)
    services.update(actor, user, role=request.POST.get("role", ""), active="active" in request.POST)
    messages.success(request, f"Saved {user}.")
    return redirect("people")
