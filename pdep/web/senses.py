"""A preposition's senses, as patterns."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from annotations.permissions import Actor
from annotations.queries.dictionary import Usage, with_boxes
from pdep.web.legend import Legend
from pdep.web.navigation import open_preposition


@require_safe
def senses(request: HttpRequest, inventory: str, preposition: str) -> HttpResponse:
    scope = open_preposition(Actor.of(request.user), inventory, preposition)
    legend = Legend(scope)
    with_boxes(legend.senses)
    corpora = [c for c in scope.corpora if any(c.id in usage.by_corpus for usage in legend.usage.values())]
    entries = legend.entries
    tagged = sum(entry.usage.total for entry in entries)

    def counts(usage: Usage) -> list[tuple[str, int]]:
        return [(corpus.name, usage.by_corpus[corpus.id]) for corpus in corpora]

    rows = [(entry, counts(entry.usage), entry.usage.total / (tagged or 1)) for entry in entries]
    context = {
        "inventory": scope.inventory,
        "preposition": scope.preposition,
        "corpora": corpora,
        "senses": [row for row in rows if not row[0].sense.provisional],
        "provisional": [row for row in rows if row[0].sense.provisional],
        "marks": [(mark, meaning, counts(usage)) for mark, meaning, usage in legend.marks],
        "untagged": counts(legend.untagged) if legend.untagged.total else None,
    }
    return render(request, "dictionary/senses.html", context)
