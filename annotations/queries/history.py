"""Changes, and what they did."""

from typing import NamedTuple

from django.db.models import QuerySet

from annotations.models import Change, Edit, Role
from annotations.permissions import Actor
from annotations.queries.answers import Spelt, spell


def changes(actor: Actor) -> QuerySet[Change]:
    """The history names people and private things, so strangers see none of it."""
    actor.require(Role.READER)
    return Change.objects.select_related("author", "inventory", "undone_by").order_by("-id")


class NewTag(NamedTuple):
    instance: int
    version: int
    tag: Spelt


def new_tags(change: Change) -> list[NewTag]:
    """The tags as the change left them."""
    edits = Edit.objects.filter(change=change, kind="tag").values_list("subject", "after")
    answers = {instance: state and state["answer_id"] for instance, state in edits}
    spelt = spell(answers.values())
    return [NewTag(instance, answer or 0, spelt[answer]) for instance, answer in answers.items()]
