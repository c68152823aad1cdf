"""What every page's header needs, and what a page about one preposition starts from."""

from typing import Any
from urllib.parse import unquote

from django.http import HttpRequest

from annotations.formats.checks import tidy_preposition
from annotations.models import Inventory, Job, Role
from annotations.permissions import Actor
from annotations.queries import catalogue
from annotations.queries.dictionary import check_preposition
from annotations.queries.scope import Scope


def usual_inventory(request: HttpRequest, known: list[Inventory]) -> Inventory | None:
    """The one that this browser last had open, or else `pdep`, or else the first."""
    by_name = {inventory.name: inventory for inventory in known}
    last = by_name.get(unquote(request.COOKIES.get("pdep_inventory", "")))
    return last or by_name.get(catalogue.DEFAULT_INVENTORY) or next(iter(known), None)


def navigation(request: HttpRequest) -> dict[str, Any]:
    actor = Actor.of(request.user)
    known = list(catalogue.inventories(actor))
    return {
        "me": request.user,
        "am": {role.value: actor.has(role) for role in Role},
        "inventories": known,
        "inventory": usual_inventory(request, known),  # unless the view names its own
        "running_jobs": Job.objects.filter(state=Job.State.RUNNING).count if actor.has(Role.READER) else 0,
    }


def open_preposition(actor: Actor, inventory: str, preposition: str) -> Scope:
    found = catalogue.inventory(actor, inventory)
    scope = Scope(found, catalogue.corpora(actor, found), tidy_preposition(preposition) or preposition)
    check_preposition(scope)
    return scope
