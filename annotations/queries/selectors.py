"""The one place where a selector becomes SQL."""

import operator
from collections.abc import Callable, Iterable
from functools import reduce

from django.db.models import Exists, OuterRef, Q

from annotations.errors import RefusedError
from annotations.models import Answer, FoundWord, Inventory, WordValues
from classifiers.selectors import (
    And,
    Not,
    Selector,
    SelectorError,
    Term,
    check_feature,
    parse_selector,
    quote,
    unknown,
)


def _any(conditions: Iterable[Q]) -> Q:
    return reduce(operator.or_, conditions)


def _feature(term: Term) -> Q:
    finding, extraction = check_feature(term)
    # Phrases are stored as WordNet writes them, with underscores.
    spellings = {form.lower() for value in term.values for form in (value, value.replace(" ", "_"))}
    has_value = _any(Q(packed__contains=WordValues.pack([value])) for value in sorted(spellings))
    values = WordValues.objects.filter(has_value, word=OuterRef("word"), rule=extraction)
    return Q(Exists(FoundWord.objects.filter(Exists(values), instance=OuterRef("pk"), rule=finding)))


def _text(term: Term, inventory: Inventory) -> Q:
    return _any(Q(sentence__text__icontains=value) for value in term.values)


def _sense(term: Term, inventory: Inventory) -> Q:
    named = Q(senses__label__in=term.values) | Q(mark__in=term.values)
    answers = Answer.objects.filter(named, inventory=inventory).values("id")
    # Without the second test, `not sense:…` would be NULL for untagged instances, and lose them.
    return Q(answer__in=answers, answer__isnull=False)


def _corpus(term: Term, inventory: Inventory) -> Q:
    return Q(corpus__name__in=term.values)


STATES = {"tagged": Q(answer__isnull=False), "untagged": Q(answer__isnull=True), "unplaced": Q(start=None)}


def _state(term: Term, inventory: Inventory) -> Q:
    for value in term.values:
        if value.lower() not in STATES:
            raise SelectorError(unknown("state", value, STATES), term.at)
    return _any(STATES[value.lower()] for value in term.values)


FIELDS: dict[str, Callable[[Term, Inventory], Q]] = {
    "text": _text,
    "sense": _sense,
    "corpus": _corpus,
    "is": _state,
}


def _condition(selector: Selector, inventory: Inventory) -> Q:
    if isinstance(selector, Not):
        return ~_condition(selector.part, inventory)
    if not isinstance(selector, Term):
        parts = [_condition(part, inventory) for part in selector.parts]
        return Q(*parts) if isinstance(selector, And) else _any(parts)
    if ":" in selector.field:
        return _feature(selector)
    field = selector.field.lower() or "text"
    if field not in FIELDS:
        advice = "A feature has three parts, as in hr:ln:noun.time."
        raise SelectorError(f"{unknown('field', field, FIELDS)} {advice}", selector.at)
    return FIELDS[field](selector, inventory)


def condition(selector: str, inventory: Inventory) -> Q:
    """A filter for `Scope.instances`."""
    try:
        return _condition(parse_selector(selector), inventory)
    except SelectorError as error:
        raise RefusedError(str(error)) from None


def term(field: str, value: str) -> str:
    """The selector for one value, or none if there is no value."""
    return f"{field}:{quote(value)}" if value else ""
