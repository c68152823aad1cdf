"""A preposition's senses as the tagging screens show them: in order, each with its colour."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.utils.html import format_html, format_html_join

from annotations.formats.choices import MARKS
from annotations.models import Sense
from annotations.queries.answers import Spelt
from annotations.queries.dictionary import Usage, in_order, senses_of, usage
from annotations.queries.scope import Scope

HUES = 24  # as many as the style sheet has


@dataclass
class Entry:
    sense: Sense
    hue: int
    usage: Usage


class Legend:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        found = in_order(senses_of(scope.inventory, scope.preposition))
        self.senses = sorted(found, key=lambda sense: sense.provisional)
        self.hues = {sense.id: position % HUES for position, sense in enumerate(self.senses)}
        self.definitions = {sense.id: sense.definition for sense in self.senses}
        self._chips: dict[Spelt, str] = {}

    @cached_property
    def usage(self) -> dict[int | str | None, Usage]:
        return usage(self.scope.widened())

    @property
    def entries(self) -> list[Entry]:
        return [Entry(sense, self.hues[sense.id], self.usage[sense.id]) for sense in self.senses]

    @property
    def marks(self) -> list[tuple[str, str, Usage]]:
        """The marks in use, with their meanings."""
        used = sorted(key for key in self.usage if isinstance(key, str))
        return [(mark, MARKS.get(mark, ""), self.usage[mark]) for mark in used]

    @property
    def untagged(self) -> Usage:
        return self.usage[None]

    def hue(self, tag: Spelt) -> str:
        return (
            f"hue-{self.hues[tag.sense_ids[0]]}" if tag.sense_ids else "hue-mark" if tag.mark else "hue-none"
        )

    def chips(self, tag: Spelt) -> str:
        if tag not in self._chips:
            senses = zip(tag.sense_ids, tag.labels, strict=True)
            self._chips[tag] = (
                format_html('<span class="chip hue-mark">{}</span>', tag.mark)
                if tag.mark
                else format_html_join(
                    " ",
                    '<span class="chip hue-{}" title="{}">{}</span>',
                    ((self.hues[sense], self.definitions[sense], label) for sense, label in senses),
                )
            )
        return self._chips[tag]

    def for_scripts(self) -> dict[str, Any]:
        senses = [{"label": s.label, "definition": s.definition, "hue": self.hues[s.id]} for s in self.senses]
        return {"inventory": self.scope.inventory.name, "senses": senses, "marks": MARKS}
