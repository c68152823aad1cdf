"""Experiments: the list, one's tables and plots, and two side by side."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from annotations.experiments import METHODS
from annotations.experiments.scoring import in_words
from annotations.formats.checks import tidy_preposition
from annotations.models import Experiment
from annotations.permissions import Actor
from annotations.queries import catalogue, jobs
from annotations.queries import experiments as queries
from annotations.queries.recipes import surviving
from annotations.queries.selectors import term
from classifiers.reports import Column, Table
from pdep.tables import table_file
from pdep.web.navigation import whole_number

MOST_ROWS = 150  # on a page; a download has them all


@require_safe
def experiments(request: HttpRequest, inventory: str) -> HttpResponse:
    actor = Actor.of(request.user)
    listed, found = queries.experiments(actor), catalogue.inventory(actor, inventory)
    page = Paginator(listed.filter(inventory=found), 20).get_page(request.GET.get("page"))
    rows = [(one, METHODS[one.kind], queries.report_of(one)) for one in page]
    context = {"inventory": found, "methods": METHODS.values(), "page": page, "rows": rows}
    return render(request, "experiments/experiments.html", context)


def _shown(found: Experiment, table: Table, preposition: str) -> dict[str, Any]:
    """Each cell as its text, its class, and the address of its instances if it has any."""
    corpora = [("corpus", name) for name in (*found.corpora, *found.settings.get("test", ()))]
    concordance = preposition and reverse(
        "instances", args=[found.inventory.name, preposition], query=corpora
    )
    is_matrix = table.name == "confusion"

    def cell(column: Column, value: Any, row: Any) -> tuple[str, str, str, str]:
        if is_matrix and column.numeric:
            shade = (
                "same"
                if column.title == row[0]
                else f"shade-{min(4, 1 + 8 * value // sum(row[1:]))}"
                if value
                else ""
            )
            return (
                column.show(value or None),
                shade,
                concordance,
                term("outcome", str(found.id), row[0], column.title),
            )
        parts = value.split(":", 2) if column.kind == "feature" and value else ()
        selector = term(f"{parts[0]}:{parts[1]}", parts[2]) if parts else ""
        return column.show(value), "number" * column.numeric, concordance * bool(selector), selector

    rows = [
        [cell(c, value, row) for c, value in zip(table.columns, row, strict=True)]
        for row in table.rows[:MOST_ROWS]
    ]
    return {"table": table, "rows": rows, "matrix": is_matrix}


@require_safe
def experiment(request: HttpRequest, experiment_id: int) -> HttpResponse:
    actor, preposition = Actor.of(request.user), tidy_preposition(request.GET.get("preposition", ""))
    found, other = queries.experiment(actor, experiment_id), whole_number(request, "with")
    report, job, tables = queries.report_of(found), queries.jobs_of(found).first(), []
    context: dict[str, Any] = {}
    if report and other:
        comparison = queries.compare(found, queries.experiment(actor, other))
        tables, context["paired"], preposition = comparison.tables, comparison.paired, ""
    elif report:
        tables = ([] if preposition else report.tables) + queries.details(found, preposition)
        own = report.figures.get("prepositions", {}).get(preposition, {})
        context["own_summary"] = in_words(own) if "interval" in own else ""
    if name := request.GET.get("download"):
        return table_file(name, tables)
    context |= {
        "inventory": found.inventory,
        "experiment": found,
        "method": METHODS[found.kind],
        "report": report,
        "progress": jobs.progress([job])[0] if job else None,
        "tables": [_shown(found, table, preposition) for table in tables],
        "chosen": preposition,
        "other": other,
        "others": queries.experiments(actor).exclude(report=None).exclude(id=found.id).defer("report")[:50],
        "facts": queries.provenance(found),
        "recipes": [name for name, (key, _) in surviving(found.inventory).items() if key == found.id],
    }
    return render(request, "experiments/experiment.html", context)
