"""Taking a change back."""

from collections import defaultdict

from annotations.errors import ConflictError, RefusedError
from annotations.models import Assignment, Change, Inventory, Role, Sense
from annotations.permissions import Actor
from annotations.queries.answers import answers_beyond
from annotations.queries.blindness import open_rounds
from annotations.services.batches import JUDGEMENT
from annotations.services.changes import Revision, State, already_made, commit, writing
from annotations.services.classes import CLASS
from annotations.services.corrections import CORRECTION
from annotations.services.entries import ENTRY, MARK
from annotations.services.mappings import LINK
from annotations.services.notes import NOTE
from annotations.services.pins import PIN
from annotations.services.senses import SENSE
from annotations.services.tagging import TAG
from annotations.wording import count

KINDS = {kind.name: kind for kind in (SENSE, ENTRY, MARK, TAG, NOTE, CORRECTION, JUDGEMENT, CLASS, PIN, LINK)}


def undo(actor: Actor, change: Change, *, uid: str = "") -> Change:
    """Make a new change that puts back what an earlier one replaced. Undoing an undo is a redo."""
    actor.require(Role.LEXICOGRAPHER if change.author_id == actor.user_id else Role.EDITOR)
    if not change.size or change.inventory is None:
        raise RefusedError(f"“{change}” made no edit that can be undone.")
    with writing(actor, change.inventory):
        if made := already_made(actor, uid):
            return made
        if Change.objects.filter(undoes=change).exists():
            raise ConflictError(f"“{change}” has been undone already.")
        if change.batch_id and not open_rounds().filter(id=change.batch_id).exists():
            raise RefusedError(f"“{change.batch}” is closed, and its judgements stay as they are.")
        revisions = _reversal(change, change.inventory)
        made = commit(
            actor, change.inventory, _summary(change), *revisions, uid=uid, undoes=change, batch=change.batch
        )
        _check_senses(change, change.inventory)
        return made


def _reversal(change: Change, inventory: Inventory) -> list[Revision]:
    edits: dict[str, dict[int, tuple[State, State]]] = defaultdict(dict)
    for name, subject, before, after in change.edits.values_list("kind", "subject", "before", "after"):
        edits[name][subject] = (before, after)
    revisions = []
    for name, states in edits.items():
        now = KINDS[name].read(inventory, list(states))
        if moved := sum(now[subject] != after for subject, (_, after) in states.items()):
            raise ConflictError(
                f"“{change}” cannot be undone: {count(moved, name)} changed since. Undo that first."
            )
        revisions.append(Revision(KINDS[name], now, {key: before for key, (before, _) in states.items()}))
    return revisions


def _check_senses(change: Change, inventory: Inventory) -> None:
    """A tag may have been given a sense since it was made, or have lost one since it was replaced."""
    gone = answers_beyond(inventory, Sense.LIVE)
    judged = Assignment.objects.filter(batch__in=open_rounds(), judgement__in=gone)
    if stranded := inventory.tags.filter(answer__in=gone).count() + judged.count():
        raise ConflictError(
            f"“{change}” cannot be undone: {count(stranded, 'tag')} would name a sense that is no longer "
            "in the inventory. Undo the later changes first."
        )


def _summary(change: Change) -> str:
    if change.undoes_id is None:
        return f"Undid: {change}"
    verb, _, original = change.summary.partition(": ")
    return f"{'Redid' if verb == 'Undid' else 'Undid'}: {original}"
