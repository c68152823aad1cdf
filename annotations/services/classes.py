"""Describing a class, and putting it under another."""

from annotations.errors import RefusedError
from annotations.formats.limits import MAX_NAME
from annotations.models import Change, Inventory, Role, SenseClass
from annotations.permissions import Actor
from annotations.queries.catalogue import missing
from annotations.queries.classes import USUAL_PARENTS, memberships, parents
from annotations.services.changes import (
    Revision,
    StaleError,
    already_made,
    checked_text,
    commit,
    table_kind,
    writing,
)

CLASS = table_kind("class", Role.EDITOR, SenseClass, "id", ("name", "parent", "description"))


def describe_class(
    actor: Actor,
    inventory: Inventory,
    name: str,
    description: str | None = None,
    parent: str | None = None,
    *,
    was: str | None = None,
    was_parent: str | None = None,
    uid: str = "",
) -> Change:
    """What is not given stays. So does what is given as it was read, in `was` or `was_parent`."""
    actor.require(Role.EDITOR)
    parent = None if parent == was_parent else parent
    description = None if description == was else description
    with writing(actor, inventory):
        if made := already_made(actor, uid):
            return made
        known = memberships(inventory, "class")
        above = parents(inventory, known)
        for given in filter(None, (name, parent)):
            if given not in known:
                raise missing("class", given, sorted(known))
            if len(given) > MAX_NAME:
                raise RefusedError(f"A class that is described has a name of at most {MAX_NAME} characters.")
        if parent and (parent == name or parent in above or name in above.values()):
            raise RefusedError("Classes go two deep: one that is under another has none under it.")
        row, new = inventory.classes.get_or_create(
            name=name, defaults={"parent": USUAL_PARENTS.get(name, "")}
        )
        text = row.description if description is None else checked_text(description, "description").strip()
        if text != row.description and was is not None and was.split() != row.description.split():
            conflict = {"theirs": row.description, "yours": text}
            raise StaleError(CLASS, row.id, f"the description of {name}", [conflict])
        if parent not in (None, row.parent) and was_parent not in (None, above.get(name, "")):
            conflict = {"field": "parent", "theirs": row.parent, "yours": parent or ""}
            raise StaleError(CLASS, row.id, f"the place of {name}", [conflict])
        before = {row.id: None} if new else CLASS.read(inventory, [row.id])
        state = {"name": name, "parent": row.parent if parent is None else parent, "description": text}
        revision = Revision(CLASS, before, {row.id: state})
        return commit(actor, inventory, f"Described the class {name}", revision, uid=uid)
