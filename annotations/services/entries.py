"""Adding prepositions and marks, and writing guidelines."""

from annotations.errors import RefusedError
from annotations.formats.checks import tidy_preposition
from annotations.formats.limits import MAX_NAME
from annotations.models import Change, Entry, Inventory, Mark, Role
from annotations.permissions import Actor
from annotations.queries.answers import marks
from annotations.services.changes import (
    Revision,
    StaleError,
    already_made,
    checked_text,
    commit,
    table_kind,
    writing,
)

ENTRY = table_kind("entry", Role.EDITOR, Entry, "id", ("preposition", "guidelines"))
MARK = table_kind("mark", Role.EDITOR, Mark, "id", ("text", "meaning"))


def checked_preposition(name: str) -> str:
    tidy = tidy_preposition(name)
    if not (any(map(str.isalnum, tidy)) and len(tidy) <= MAX_NAME):
        raise RefusedError(f'"{name}" cannot be a preposition. Give one of 1 to {MAX_NAME} characters.')
    return tidy


def write_entry(
    actor: Actor,
    inventory: Inventory,
    preposition: str,
    guidelines: str | None = None,
    *,
    was: str | None = None,
    uid: str = "",
) -> Change:
    """Add the preposition if need be, and set any guidelines given. `was`: those that were read."""
    actor.require(Role.EDITOR)
    preposition = checked_preposition(preposition)
    with writing(actor, inventory):
        if made := already_made(actor, uid):
            return made
        entry, new = inventory.entries.get_or_create(preposition=preposition)
        if guidelines is None and (not new or inventory.senses.filter(preposition=preposition).exists()):
            raise RefusedError(f'{inventory} has "{preposition}" already.')
        text = entry.guidelines if guidelines is None else checked_text(guidelines, "text")
        if text != entry.guidelines and was is not None and was.split() != entry.guidelines.split():
            conflict = {"theirs": entry.guidelines, "yours": text}
            raise StaleError(ENTRY, entry.id, f"the guidelines for {preposition}", [conflict])
        before = {entry.id: None} if new else ENTRY.read(inventory, [entry.id])
        revision = Revision(ENTRY, before, {entry.id: {"preposition": preposition, "guidelines": text}})
        verb = "Added the preposition" if guidelines is None else "Wrote the guidelines for"
        return commit(actor, inventory, f"{verb} {preposition}", revision, uid=uid)


def add_mark(actor: Actor, inventory: Inventory, text: str, meaning: str, *, uid: str = "") -> Change:
    """It is written in brackets, as PDEP's own remarks are, so that no dump reads it back as a sense."""
    actor.require(Role.EDITOR)
    bare = " ".join(text.strip().strip("()").split())
    if not bare or len(bare) > MAX_NAME - 2 or set(bare) & set("()[]"):
        raise RefusedError(f"A mark is 1 to {MAX_NAME - 2} characters, with no brackets inside it.")
    with writing(actor, inventory):
        if made := already_made(actor, uid):
            return made
        if marks(inventory).keys() & {bare, f"({bare})"}:
            raise RefusedError(f'{inventory} has the mark "{bare}" already.')
        state = {"text": f"({bare})", "meaning": checked_text(meaning, "meaning").strip()}
        mark = inventory.marks.create(**state)
        revision = Revision(MARK, {mark.id: None}, {mark.id: state})
        return commit(actor, inventory, f"Added the mark {mark}", revision, uid=uid)
