"""Editing a sense's definition and pattern box."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import F

from annotations.errors import ConflictError, RefusedError
from annotations.models import Change, Inventory, PatternBox, Role, Sense
from annotations.permissions import Actor
from annotations.services.changes import Kind, Revision, State, already_made, commit, writing

MAX_FIELD = 10_000


def _read(inventory: Inventory, sense_ids: Sequence[int]) -> dict[int, State]:
    return {
        sense.id: {
            "definition": sense.definition,
            "status": sense.status,
            "box": sense.box.contents() if hasattr(sense, "box") else None,
        }
        for sense in inventory.senses.filter(id__in=sense_ids).select_related("box")
    }


def _write(inventory: Inventory, states: Mapping[int, State]) -> None:
    for sense_id, state in states.items():
        assert state is not None, "a sense is never deleted"
        fields = {name: value for name, value in state.items() if name != "box"}
        inventory.senses.filter(id=sense_id).update(**fields, version=F("version") + 1)
        if state["box"] is None:
            PatternBox.objects.filter(sense=sense_id).delete()
        else:
            PatternBox(sense_id=sense_id, **state["box"]).save()


SENSE = Kind("sense", Role.EDITOR, _read, _write)


def field_title(name: str) -> str:
    if name == "definition":
        return name
    title = str(PatternBox._meta.get_field(name).verbose_name)  # type: ignore[union-attr]
    return f"governor's {title}" if name.startswith("governor_") and "governor" not in title else title


def _same(old: object, new: object) -> bool:
    """Forms trim spaces and rewrite line ends. That is no edit, and imported text stays as it came."""
    return old.split() == new.split() if isinstance(old, str) and isinstance(new, str) else old == new


def edit(
    actor: Actor, sense: Sense, fields: Mapping[str, Any], *, version: int | None = None, uid: str = ""
) -> Change | None:
    """Set `definition` or fields of the box. Defining a provisional sense puts it in the dictionary."""
    actor.require(Role.EDITOR)
    for name, value in fields.items():
        if isinstance(value, str) and len(value) > MAX_FIELD:
            raise RefusedError(f"The {field_title(name)} has more than {MAX_FIELD:,} characters. Shorten it.")
    with writing(sense.inventory):
        if made := already_made(actor, uid):
            return made
        sense.refresh_from_db(fields=["version"])
        before = _read(sense.inventory, [sense.id])
        old = before[sense.id] or {}
        box = old["box"] or PatternBox().contents()
        current = {"definition": old["definition"]} | box
        changed = {name: value for name, value in fields.items() if not _same(current[name], value)}
        if not changed:
            return None
        if version not in (None, sense.version):
            raise ConflictError(
                f"Someone has changed {sense} since you opened it, so nothing was saved.",
                [
                    {"field": name, "version": sense.version, "theirs": current[name], "yours": value}
                    for name, value in changed.items()
                ],
            )
        summary = f"Edited {sense}: {', '.join(map(field_title, changed))}"
        new = old | {"definition": changed.pop("definition", old["definition"])}
        if changed:
            new["box"] = box | changed
        if new["definition"] and old["status"] == Sense.Status.PROVISIONAL:
            new["status"] = Sense.Status.ACTIVE.value
        return commit(actor, sense.inventory, summary, Revision(SENSE, before, {sense.id: new}), uid=uid)
