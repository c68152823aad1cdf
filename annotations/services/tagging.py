"""Setting tags, by choice or by accepting predictions."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from annotations.database import batched, insert
from annotations.errors import ConflictError, NotFoundError, RefusedError
from annotations.formats.choices import write_choice
from annotations.formats.records import Choice
from annotations.models import Change, Instance, Inventory, Prediction, Role, Skip, Tag
from annotations.permissions import Actor
from annotations.queries.answers import spell
from annotations.services.answers import answer_chosen
from annotations.services.changes import Kind, Revision, State, already_made, commit, writing
from annotations.wording import count

MAX_INSTANCES = 100_000
STATE = ("answer_id", "origin", "author_id", "fit_id")
COLUMNS = ("instance_id", "inventory_id", *STATE)


def _read(inventory: Inventory, instance_ids: Sequence[int]) -> dict[int, State]:
    states: dict[int, State] = dict.fromkeys(instance_ids)
    for batch in batched(instance_ids):
        for instance, *state in inventory.tags.filter(instance__in=batch).values_list("instance", *STATE):
            states[instance] = dict(zip(STATE, state, strict=True))
    return states


def _write(inventory: Inventory, states: Mapping[int, State]) -> None:
    for batch in batched(instance for instance, state in states.items() if state is None):
        inventory.tags.filter(instance__in=batch).delete()
    rows = [(key, inventory.id, *(state[name] for name in STATE)) for key, state in states.items() if state]
    insert(Tag, COLUMNS, rows, replace=True)


TAG = Kind("tag", Role.LEXICOGRAPHER, _read, _write)


def _answer(state: State) -> int | None:
    return state["answer_id"] if state else None


def _revision(
    inventory: Inventory, wanted: Mapping[int, dict[str, Any]], versions: Mapping[int, int]
) -> Revision:
    """Leave out tags that say the same already, and refuse if one is not as its version says."""
    before = _read(inventory, list(wanted))
    after = {key: state for key, state in wanted.items() if _answer(state) != _answer(before[key])}
    if stale := [key for key in after if key in versions and versions[key] != (_answer(before[key]) or 0)]:
        spelt = spell(_answer(states[key]) for key in stale for states in (before, after))
        raise ConflictError(
            f"Someone has changed {count(len(stale), 'of these tags', 'of these tags')} since you read "
            "them, so nothing was saved.",
            [
                {
                    "instance": key,
                    "version": _answer(before[key]) or 0,
                    "theirs": str(spelt[_answer(before[key])]),
                    "yours": str(spelt[_answer(after[key])]),
                }
                for key in stale
            ],
        )
    return Revision(TAG, before, after)


def _check_size(ids: Collection[int]) -> None:
    if not 0 < len(ids) <= MAX_INSTANCES:
        raise RefusedError(f"Choose from 1 to {MAX_INSTANCES:,} instances at a time.")


def _prepositions(instance_ids: Collection[int]) -> dict[int, str]:
    _check_size(instance_ids)
    found: dict[int, str] = {}
    for batch in batched(instance_ids):
        found.update(Instance.objects.filter(id__in=batch).values_list("id", "preposition"))
    if unknown := set(instance_ids) - found.keys():
        raise NotFoundError(f"There is no instance {min(unknown)}, so nothing was saved.")
    return found


def tag(
    actor: Actor,
    inventory: Inventory,
    instance_ids: Collection[int],
    choice: Choice | None,
    *,
    versions: Mapping[int, int] | None = None,
    uid: str = "",
) -> Change:
    """Give instances a tag or, with no choice, take theirs off. `versions` are those of `Line`."""
    actor.require(Role.LEXICOGRAPHER)
    with writing(inventory):
        if made := already_made(actor, uid):
            return made
        prepositions = _prepositions(instance_ids)
        answers = {
            name: choice and answer_chosen(inventory, name, choice) for name in set(prepositions.values())
        }
        made_by = {"origin": Tag.Origin.CHOSEN.value, "author_id": actor.user_id, "fit_id": None}
        wanted = {key: {"answer_id": answers[name]} | made_by for key, name in prepositions.items()}
        revision = _revision(inventory, wanted, versions or {})
        what = f"{count(len(revision.after), 'instance')} of {', '.join(sorted(answers))}"
        summary = f"Tagged {what} as {write_choice(choice)}" if choice else f"Untagged {what}"
        return commit(actor, inventory, summary, revision, uid=uid)


def accept(actor: Actor, inventory: Inventory, prediction_ids: Collection[int], *, uid: str = "") -> Change:
    """Make predictions the tags of their instances, which must have no other tag."""
    actor.require(Role.LEXICOGRAPHER)
    _check_size(ids := set(prediction_ids))
    origin = Tag.Origin.ACCEPTED if len(ids) == 1 else Tag.Origin.BULK_ACCEPTED
    with writing(inventory):
        if made := already_made(actor, uid):
            return made
        known = Prediction.objects.filter(fit__model__inventory=inventory)
        rows = [
            row
            for batch in batched(ids)
            for row in known.filter(id__in=batch).values_list("instance", "answer", "fit", "fit__preposition")
        ]
        if len(rows) < len(ids):
            raise ConflictError("The model has been trained again since these were predicted. Look again.")
        wanted = {
            instance: {"answer_id": answer, "origin": origin.value, "author_id": actor.user_id, "fit_id": fit}
            for instance, answer, fit, _ in rows
        }
        if len(wanted) < len(rows):
            raise RefusedError("Two of these predictions are for one instance. Accept one model's at a time.")
        revision = _revision(inventory, wanted, dict.fromkeys(wanted, 0))
        names = ", ".join(sorted({row[3] for row in rows}))
        summary = f"Accepted {count(len(revision.after), 'prediction')} for {names}"
        return commit(actor, inventory, summary, revision, uid=uid)


def skip(actor: Actor, inventory: Inventory, instance_ids: Collection[int], *, skipped: bool = True) -> None:
    """Put instances aside in this person's review queue, or bring them back."""
    actor.require(Role.LEXICOGRAPHER)
    with writing(inventory):
        for batch in batched(_prepositions(instance_ids)):
            if skipped:
                rows = [(instance, inventory.id, actor.user_id) for instance in batch]
                insert(Skip, ["instance_id", "inventory_id", "user_id"], rows)
            else:
                Skip.objects.filter(instance__in=batch, inventory=inventory, user=actor.user_id).delete()
