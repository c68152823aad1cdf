"""Queries that a person keeps by name."""

from annotations.errors import RefusedError
from annotations.formats.limits import MAX_NAME
from annotations.models import Role, SavedQuery, User
from annotations.permissions import Actor
from annotations.queries.scope import Scope
from annotations.queries.selectors import condition


def save(scope: Scope, name: str, text: str) -> SavedQuery:
    """A name in use gets the new text. The scope only serves to check it."""
    scope.actor.require(Role.READER)
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME:
        raise RefusedError(f"Give the query a name of 1 to {MAX_NAME} characters.")
    condition(text, scope)
    mine = User.objects.get(id=scope.actor.user_id or 0).saved_queries
    return mine.update_or_create(name=name, defaults={"text": text})[0]


def forget(actor: Actor, query_id: int) -> None:
    actor.require(Role.READER)
    SavedQuery.objects.filter(id=query_id, user=actor.user_id).delete()
