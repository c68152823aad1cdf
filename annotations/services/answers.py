"""Finding or making the answer for a choice."""

from collections.abc import Sequence

from django.db import transaction

from annotations.errors import RefusedError
from annotations.formats.choices import MARKS
from annotations.formats.records import Choice
from annotations.models import Answer, Inventory
from annotations.models.dictionary import natural_order
from annotations.queries.dictionary import senses_of


def answer_for(inventory: Inventory, sense_ids: Sequence[int], mark: str = "") -> int:
    key = Answer.key_of(list(sense_ids), mark)
    if known := list(inventory.answers.filter(key=key).values_list("id", flat=True)):
        return known[0]
    with transaction.atomic():
        answer, created = inventory.answers.get_or_create(key=key, defaults={"mark": mark})
        if created:
            answer.senses.set(sense_ids)
    return answer.id


def answer_chosen(inventory: Inventory, preposition: str, choice: Choice) -> int:
    """The answer for what a person chose, which must be senses of the preposition or a known mark."""
    if choice.mark:
        if choice.labels:
            raise RefusedError("A tag has senses or a mark, not both.")
        if choice.mark not in MARKS and not inventory.answers.filter(mark=choice.mark).exists():
            raise RefusedError(f'"{choice.mark}" is no mark. Choose from: {", ".join(MARKS)}.')
        return answer_for(inventory, [], choice.mark)
    senses = dict(senses_of(inventory, preposition).values_list("label", "id"))
    for label in choice.labels:
        if label not in senses:
            valid = ", ".join(sorted(senses, key=natural_order)) or "none yet"
            raise RefusedError(f'"{preposition}" has no sense "{label}" in {inventory}. Its senses: {valid}.')
    return answer_for(inventory, [senses[label] for label in choice.labels])
