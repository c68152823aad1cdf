"""Editing a sense's definition and pattern box."""

from collections.abc import Mapping, Sequence
from copy import copy
from functools import partial
from typing import Any

from django.db.models import F

from annotations.errors import RefusedError
from annotations.models import Change, Inventory, PatternBox, Role, Sense
from annotations.models.dictionary import field_title
from annotations.permissions import Actor
from annotations.services.changes import (
    Kind,
    Revision,
    StaleError,
    State,
    already_made,
    checked_text,
    commit,
    writing,
)

COLUMNS = ("label", "definition", "status", "merged_into_id")


def _read(inventory: Inventory, sense_ids: Sequence[int]) -> dict[int, State]:
    found = inventory.senses.filter(id__in=sense_ids).exclude(status=Sense.Status.WITHDRAWN)
    return dict.fromkeys(sense_ids) | {
        sense.id: {name: getattr(sense, name) for name in COLUMNS} | {"box": sense.box_contents()}
        for sense in found.select_related("box")
    }


def _write(inventory: Inventory, states: Mapping[int, State]) -> None:
    # Withdrawing them all first frees their labels, which two of them may be swapping.
    inventory.senses.filter(id__in=states).update(status=Sense.Status.WITHDRAWN, version=F("version") + 1)
    PatternBox.objects.filter(sense__in=states).delete()
    for sense_id, state in states.items():
        if state:
            inventory.senses.filter(id=sense_id).update(**{name: state[name] for name in COLUMNS})
            if state["box"] is not None:
                PatternBox.objects.create(sense_id=sense_id, **state["box"])


SENSE = Kind("sense", Role.EDITOR, _read, _write)


def live_state(sense: Sense) -> dict[str, Any]:
    """The sense as it is now. Call it inside `writing`."""
    sense.refresh_from_db(fields=["label", "status", "version"])
    if not sense.live:
        raise RefusedError(f"{sense} has been {sense.status}. Undo that in its history to change it.")
    return _read(sense.inventory, [sense.id])[sense.id] or {}


def _same(old: object, new: object) -> bool:
    """Forms trim spaces and rewrite line ends. That is no edit, and imported text stays as it came."""
    return old.split() == new.split() if isinstance(old, str) and isinstance(new, str) else old == new


def _field(name: str, state: State) -> object:
    return state and (state | (state["box"] or {})).get(name)


def edit(
    actor: Actor,
    sense: Sense,
    fields: Mapping[str, Any],
    *,
    version: int | None = None,
    was: Mapping[str, Any] | None = None,
    uid: str = "",
) -> Change | None:
    """Set `definition` or fields of the box. Defining a provisional sense puts it in the dictionary.

    A stale `version` refuses any edit. With `was`, the values that were read, only a field that someone
    else has changed does.
    """
    actor.require(Role.EDITOR)
    fields = {k: checked_text(v, field_title(k)) if isinstance(v, str) else v for k, v in fields.items()}
    with writing(actor, sense.inventory):
        if made := already_made(actor, uid):
            return made
        old = live_state(sense)
        box = old["box"] or PatternBox().contents()
        current = {"definition": old["definition"]} | box
        changed = {name: value for name, value in fields.items() if not _same(current[name], value)}
        if not changed:
            return None
        if old["definition"].strip() and not changed.get("definition", "kept").strip():
            raise RefusedError(f"{sense} cannot be left without a definition. Retire it if it is no sense.")
        stale = [name for name in changed if was and name in was and not _same(was[name], current[name])]
        if stale := stale if version in (None, sense.version) else list(changed):
            conflicts = [
                {"field": name, "version": sense.version, "theirs": current[name], "yours": changed[name]}
                for name in stale
            ]
            contested = partial(_field, stale[0]) if version in (None, sense.version) else copy
            raise StaleError(SENSE, sense.id, str(sense), conflicts, contested)
        summary = f"Edited {sense}: {', '.join(map(field_title, changed))}"
        new = old | {"definition": changed.pop("definition", old["definition"])}
        if changed:
            new["box"] = box | changed
        if new["definition"] and old["status"] == Sense.Status.PROVISIONAL:
            new["status"] = Sense.Status.ACTIVE.value
        return commit(
            actor, sense.inventory, summary, Revision(SENSE, {sense.id: old}, {sense.id: new}), uid=uid
        )
