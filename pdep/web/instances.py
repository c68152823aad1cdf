"""The concordance, where instances are highlighted by feature and tagged."""

from dataclasses import dataclass, replace
from typing import Any

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.views.decorators.http import require_safe

from annotations.errors import RefusedError
from annotations.models import Role
from annotations.permissions import Actor
from annotations.queries import catalogue, jobs
from annotations.queries.answers import spell
from annotations.queries.concordance import lines
from annotations.queries.scope import Scope
from annotations.queries.selectors import term
from annotations.services.parsing import ensure_parsed
from classifiers.features import EXTRACTION_RULES, FINDING_RULES
from pdep.web.distribution import distribution_panel
from pdep.web.legend import Legend
from pdep.web.listing import rows_wanted
from pdep.web.navigation import open_preposition

PAGE = 100


@dataclass
class View:
    """What the address asks for."""

    corpus: str
    show: str  # a selector: the sense, mark or state chosen in the legend
    q: str
    wfr: str
    fer: str
    values: list[str]  # whose instances are highlighted
    find: str

    @classmethod
    def of(cls, query: QueryDict) -> "View":
        wfr, fer = query.get("wfr") or "hr", query.get("fer") or "l"
        prefix = f"{wfr}:{fer}:"
        values = [
            feature.removeprefix(prefix)
            for feature in query.getlist("highlight")
            if feature.startswith(prefix)
        ]
        show = query.get("show") or term("sense", query.get("sense", ""))
        return cls(
            query.get("corpus", ""), show, query.get("q", ""), wfr, fer, values, query.get("find", "").strip()
        )

    @property
    def feature(self) -> str:
        return f"{self.wfr}:{self.fer}"

    @property
    def highlighter(self) -> str:
        return "; ".join(term(self.feature, value) for value in self.values)


def _rows(scope: Scope, legend: Legend, instance_ids: list[int]) -> list[tuple[Any, str]]:
    return [(line, legend.chips(line.tag)) for line in lines(scope, instance_ids)]


def _concordance(scope: Scope, legend: Legend, view: View) -> dict[str, Any]:
    """The first page, and for the scripts the whole list, so that a selection can reach past the page."""
    versions = dict(sorted(scope.instances().values_list("id", "answer")))
    highlighted = set()
    if view.values:
        highlighted = set(scope.narrowed(view.highlighter).instances().values_list("id", flat=True))
    order = sorted(versions, key=lambda instance: instance not in highlighted)
    tags = {
        answer or 0: {"senses": tag.labels, "mark": tag.mark}
        for answer, tag in spell(versions.values()).items()
    }
    return {
        "rows": _rows(scope, legend, order[:PAGE]),
        "total": len(order),
        "highlighted": len(highlighted),
        "listing": {
            "ids": order,
            "versions": [versions[instance] or 0 for instance in order],
            "tags": tags,
            "highlighted": len(highlighted),
        },
    }


@require_safe
def instances(request: HttpRequest, inventory: str, preposition: str) -> HttpResponse:
    actor, view = Actor.of(request.user), View.of(request.GET)
    everything = open_preposition(actor, inventory, preposition)
    scope = everything
    if view.corpus:
        scope = replace(scope, corpora=catalogue.named_corpora(actor, [view.corpus]))
    legend = Legend(scope)
    context = {"inventory": scope.inventory, "preposition": scope.preposition, "view": view, "legend": legend}

    if wanted := rows_wanted(request):
        return render(request, "instances/rows.html", context | {"rows": _rows(scope, legend, wanted)})

    parts = request.GET.get("parts", "").split()  # those to replace; none for the whole page
    scope = scope.narrowed(view.show, view.q)
    try:
        if not parts or "values" in parts:
            context["panel"] = distribution_panel(scope, legend, view.feature, view.values, view.find)
        if not parts or "concordance" in parts:
            context |= _concordance(scope, legend, view)
    except RefusedError as error:
        context["error"] = str(error)
    if parts:
        return render(request, "instances/parts.html", context | {"parts": parts})

    parsing = ensure_parsed(actor, scope)
    context |= {
        "corpora": everything.corpora,
        "finding_rules": FINDING_RULES.values(),
        "extraction_rules": EXTRACTION_RULES.values(),
        "parsing": parsing,
        "progress": jobs.progress([parsing])[0] if parsing and actor.has(Role.READER) else None,
    }
    return render(request, "instances/page.html", context)
