"""Every edit belongs to a change, which knows each object's state before and after, and can be undone."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import orjson
from django.db import transaction

from annotations.database import insert
from annotations.errors import ConflictError
from annotations.models import Change, Edit, Inventory, Role
from annotations.permissions import Actor

State = dict[str, Any] | None  # None: the object does not exist


@dataclass(frozen=True)
class Kind:
    """A kind of object that changes can edit: how to read and write its state, and who may."""

    name: str
    role: Role
    read: Callable[[Inventory, Sequence[int]], dict[int, State]]
    write: Callable[[Inventory, Mapping[int, State]], None]


@contextmanager
def writing(inventory: Inventory) -> Iterator[None]:
    """A transaction in which no one else edits the inventory, so that what was read stays true."""
    with transaction.atomic():
        if transaction.get_connection().features.has_select_for_update:
            Inventory.objects.select_for_update(no_key=True).get(id=inventory.id)
        yield


def already_made(actor: Actor, uid: str) -> Change | None:
    """The change that an earlier try of the same request made."""
    change = Change.objects.exclude(uid="").filter(uid=uid).first() if uid else None
    if change and change.author_id != actor.user_id:
        raise ConflictError(f'The change id "{uid}" is taken. Send a new one with each request.')
    return change


@dataclass(frozen=True)
class Revision:
    """New states for some objects of one kind, and the states that they replace."""

    kind: Kind
    before: Mapping[int, State]
    after: Mapping[int, State]


def commit(
    actor: Actor,
    inventory: Inventory,
    summary: str,
    *revisions: Revision,
    uid: str = "",
    undoes: Change | None = None,
) -> Change:
    """Write the revisions as one change. Call it inside `writing`, where their states were read."""
    change = Change.objects.create(
        author_id=actor.user_id,
        inventory=inventory,
        summary=summary,
        size=sum(len(revision.after) for revision in revisions),
        uid=uid,
        undoes=undoes,
    )
    for revision in revisions:
        actor.require(revision.kind.role)
        revision.kind.write(inventory, revision.after)
        edits = (
            (change.id, revision.kind.name, subject, _json(revision.before[subject]), _json(after))
            for subject, after in revision.after.items()
        )
        insert(Edit, ["change_id", "kind", "subject", "before", "after"], edits)
    return change


def _json(state: State) -> str | None:
    return None if state is None else orjson.dumps(state).decode()
