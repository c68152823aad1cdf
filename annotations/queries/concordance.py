"""Instances in full, for a page of them."""

from collections.abc import Sequence
from dataclasses import dataclass

from annotations.models import FoundWord
from annotations.queries.answers import Spelt, spell
from annotations.queries.scope import Scope

Span = tuple[int, int]


@dataclass(slots=True)
class Line:
    id: int
    preposition: str
    source_id: str
    corpus: str
    sentence: str
    start: int | None
    end: int | None
    version: int  # stands for the tag as it was read; 0 where there is none
    tag: Spelt
    origin: str
    governor: Span | None = None
    complement: Span | None = None


def lines(scope: Scope, instance_ids: Sequence[int]) -> list[Line]:
    """In the order given."""
    rows = list(
        scope.widened()
        .instances()
        .filter(id__in=instance_ids)
        .values_list(
            "id",
            "preposition",
            "source_id",
            "corpus",
            "sentence__text",
            "start",
            "end",
            "answer",
            "tag__origin",
        )
    )
    answers = spell(row[7] for row in rows)
    corpora = {corpus.id: corpus.name for corpus in scope.corpora}
    found = {
        key: Line(
            key, name, source, corpora[corpus], text, start, end, answer or 0, answers[answer], origin or ""
        )
        for key, name, source, corpus, text, start, end, answer, origin in rows
    }
    words = FoundWord.objects.filter(instance__in=list(found), rule__in=["h", "hr"]).order_by("-start")
    for instance, rule, start, end in words.values_list("instance", "rule", "start", "end"):
        if rule == "h":
            found[instance].governor = (start, end)
        else:
            found[instance].complement = (start, end)
    return [found[instance] for instance in instance_ids if instance in found]
