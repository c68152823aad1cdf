"""Assigning batches, judging in blind rounds, and adjudicating them."""

import random
from collections.abc import Collection, Mapping, Sequence
from itertools import cycle, product

from annotations.database import insert
from annotations.errors import RefusedError
from annotations.formats.core.limits import MAX_NAME
from annotations.models import Assignment, Batch, Change, Instance, Inventory, Role, Tag, User
from annotations.permissions import Actor
from annotations.queries.core.dictionary import live_senses
from annotations.queries.core.scope import Scope, places_of
from annotations.queries.tagging.batches import judgements
from annotations.services.core.answers import Chosen, answer_chosen
from annotations.services.core.changes import Kind, State, commit, makes_change, writing
from annotations.services.tagging.revisions import TAG, commit_tags, new_answers, tag_state
from annotations.wording import count

MAX_SIZE = 5000


def _read(inventory: Inventory, assignment_ids: Sequence[int]) -> dict[int, State]:
    rows = Assignment.objects.filter(id__in=assignment_ids).values_list("id", "instance", "judgement")
    return {key: {"instance_id": instance, "answer_id": answer} for key, instance, answer in rows}


def _write(inventory: Inventory, states: Mapping[int, State]) -> None:
    judged = [Assignment(id=key, judgement_id=(state or {})["answer_id"]) for key, state in states.items()]
    Assignment.objects.bulk_update(judged, ["judgement"], batch_size=200)


JUDGEMENT = Kind("judgement", Role.LEXICOGRAPHER, _read, _write)


def _drawn(scope: Scope, blind: bool, size: int | None, seed: int) -> list[int]:
    """An open batch's instances go to no other ordinary batch, and to a round only if it needs them."""
    unfinished = scope.inventory.batches.filter(preposition=scope.preposition, closed=False).order_by("id")
    places = places_of(Instance.objects.filter(assignments__batch__in=unfinished))
    free = [target.id for target in scope.distinct_targets if target.place not in places]
    taken = [target.id for target in scope.distinct_targets if target.place in places]
    if taken and not free and not blind:
        raise RefusedError(
            f"Every one of these instances is in an open batch: {', '.join(map(str, unfinished))}. "
            "Close that, or choose other instances."
        )
    wanted = size or len(scope.distinct_targets)
    chance = random.Random(seed)
    ids = chance.sample(free, min(wanted, len(free)))
    if blind:
        ids += chance.sample(taken, min(wanted - len(ids), len(taken)))
    if not (scope.preposition and 0 < len(ids) <= MAX_SIZE):
        raise RefusedError(
            f"A batch is 1 to {MAX_SIZE:,} instances of one preposition, and this has {len(ids):,}."
        )
    return ids


def assign(
    scope: Scope,
    name: str,
    people: Sequence[User],
    *,
    blind: bool = False,
    size: int | None = None,
    seed: int = 0,
) -> Batch:
    """Give the open instances, or a seeded sample of `size` of them, to people."""
    scope.actor.require(Role.EDITOR)
    people = list(dict.fromkeys(people))
    if len(people) < (2 if blind else 1):
        raise RefusedError(
            "A blind round needs two people or more." if blind else "Choose someone to tag it."
        )
    for person in people:
        if not (person.is_active and Actor.of(person).has(Role.LEXICOGRAPHER)):
            raise RefusedError(f"{person} cannot tag. Give them the lexicographer role first.")
    with writing(scope.actor, scope.inventory):
        ids = _drawn(scope, blind, size, seed)
        name = " ".join(name.split()) or f"{count(len(ids), 'instance')} of {scope.preposition}"
        batch = scope.inventory.batches.create(
            preposition=scope.preposition, name=name[:MAX_NAME], blind=blind, author_id=scope.actor.user_id
        )
        pairs = product(ids, people) if blind else zip(ids, cycle(people))
        insert(
            Assignment, ["batch_id", "instance_id", "user_id"], ((batch.id, key, to.id) for key, to in pairs)
        )
        summary = f"Gave “{batch}” to {', '.join(map(str, people))}{', blind' if blind else ''}"
        commit(scope.actor, scope.inventory, summary)
    return batch


@makes_change(Role.LEXICOGRAPHER)
def judge(
    actor: Actor,
    batch: Batch,
    instance_ids: Collection[int],
    chosen: Chosen,
    *,
    versions: Mapping[int, str] | None = None,
    uid: str = "",
) -> Change:
    """Like tagging, but kept apart from the tags and from everyone else's judgements."""
    batch.refresh_from_db(fields=["closed"])
    if batch.closed or not batch.blind:
        raise RefusedError(f"“{batch}” is not an open blind round, so it takes no judgements.")
    own = dict(batch.assignments.filter(user=actor.user_id).values_list("instance", "id"))
    if not instance_ids or set(instance_ids) - own.keys():
        raise RefusedError(f"Choose among your own instances in “{batch}”.")
    answer, said = answer_chosen(batch.inventory, batch.preposition, chosen)
    wanted = {own[key]: {"instance_id": key, "answer_id": answer} for key in instance_ids}
    revision = new_answers(
        JUDGEMENT, batch.inventory, wanted, {own[k]: v for k, v in (versions or {}).items()}
    )
    summary = f"Judged {count(len(revision.after), 'instance')} in “{batch}” as {str(said) or 'undecided'}"
    return commit(actor, batch.inventory, summary, revision, uid=uid, batch=batch)


def close(actor: Actor, batch: Batch) -> None:
    """Close a batch for good: once a round's judgements have been seen, it cannot be blind again."""
    actor.require(Role.EDITOR)
    with writing(actor, batch.inventory):
        if Batch.objects.filter(id=batch.id, closed=False).update(closed=True):
            commit(actor, batch.inventory, f"Closed “{batch}”")
    batch.closed = True


@makes_change(Role.EDITOR)
def adopt_agreed(actor: Actor, batch: Batch, *, uid: str = "") -> Change:
    """Where two or more have judged an untagged instance and all say the same, make that its tag."""
    if not batch.closed:
        raise RefusedError(f"Close “{batch}” before adjudicating it.")
    tagged = batch.inventory.tags.filter(instance__assignments__batch=batch, answer__isnull=False)
    settled = set(tagged.values_list("instance", flat=True))
    live = set(live_senses(actor, batch.inventory).values_list("id", flat=True))
    agreed = {}
    for instance, unit in judgements(actor, batch).items():
        tags = list(unit.values())
        unanimous = len(tags) > 1 and len(set(tags)) == 1
        if unanimous and instance not in settled and live.issuperset(tags[0].sense_ids):
            agreed[instance] = tags[0]
    answers = dict(
        batch.inventory.answers.filter(key__in={t.version for t in agreed.values()}).values_list("key", "id")
    )
    wanted = {key: tag_state(actor, answers[tag.version], Tag.Origin.CHOSEN) for key, tag in agreed.items()}
    summary = f"Adopted {count(len(wanted), 'agreed judgement')} from “{batch}”"
    return commit_tags(
        actor, batch.inventory, summary, new_answers(TAG, batch.inventory, wanted, {}), uid=uid
    )
