"""Taking a change back."""

from collections import defaultdict

from annotations.errors import ConflictError, NotFoundError, RefusedError
from annotations.models import Change, Role
from annotations.permissions import Actor
from annotations.services.changes import Revision, State, already_made, commit, writing
from annotations.services.senses import SENSE
from annotations.services.tagging import TAG
from annotations.wording import count

KINDS = {kind.name: kind for kind in (SENSE, TAG)}


def undo(actor: Actor, change_id: int, *, uid: str = "") -> Change:
    """Make a new change that puts back what an earlier one replaced. Undoing an undo is a redo."""
    actor.require(Role.LEXICOGRAPHER)
    change = Change.objects.select_related("inventory").filter(id=change_id).first()
    if change is None:
        raise NotFoundError(f"There is no change {change_id}.")
    if change.author_id != actor.user_id:
        actor.require(Role.EDITOR)
    if not change.size or change.inventory is None:
        raise RefusedError(f"“{change}” made no edit that can be undone.")
    with writing(change.inventory):
        if made := already_made(actor, uid):
            return made
        if Change.objects.filter(undoes=change).exists():
            raise ConflictError(f"“{change}” has been undone already.")
        edits: dict[str, dict[int, tuple[State, State]]] = defaultdict(dict)
        for name, subject, before, after in change.edits.values_list("kind", "subject", "before", "after"):
            edits[name][subject] = (before, after)
        revisions = []
        for name, states in edits.items():
            now = KINDS[name].read(change.inventory, list(states))
            if moved := [subject for subject, (_, after) in states.items() if now[subject] != after]:
                raise ConflictError(
                    f"“{change}” cannot be undone: {count(len(moved), name)} changed since. Undo that first.",
                    [
                        {name: subject, "theirs": now[subject], "yours": states[subject][0]}
                        for subject in moved
                    ],
                )
            revisions.append(Revision(KINDS[name], now, {key: before for key, (before, _) in states.items()}))
        return commit(actor, change.inventory, _summary(change), *revisions, uid=uid, undoes=change)


def _summary(change: Change) -> str:
    if change.undoes_id is None:
        return f"Undid: {change}"
    verb, _, original = change.summary.partition(": ")
    return f"{'Redid' if verb == 'Undid' else 'Undid'}: {original}"
