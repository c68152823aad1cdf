"""The pattern box of one sense."""

import re
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from annotations.errors import ConflictError
from annotations.models import PatternBox, Role, Sense
from annotations.models.dictionary import BOX_FIELDS, SYNTACTIC_POSITIONS
from annotations.permissions import Actor
from annotations.queries import catalogue, dictionary
from annotations.queries.concordance import lines
from annotations.queries.scope import Scope
from annotations.queries.selectors import term
from annotations.services import jobs, senses
from annotations.services.training import plan_working_model
from classifiers.selectors import faults
from pdep.web.legend import Legend

EXAMPLES = 6


def _text(**options: Any) -> forms.CharField:
    options.update(widget=forms.Textarea({"rows": 1}), max_length=senses.MAX_FIELD, required=False)
    return forms.CharField(**options)


class BoxForm(forms.ModelForm):  # type: ignore[type-arg]
    definition = _text()
    version = forms.IntegerField(widget=forms.HiddenInput)
    syntactic_positions = forms.MultipleChoiceField(
        required=False,
        widget=forms.CheckboxSelectMultiple,
        choices=[(code, f"{code} {name}") for code, name in SYNTACTIC_POSITIONS.items()],
    )

    class Meta:
        model = PatternBox
        fields = [name for name in BOX_FIELDS if name != "syntactic_positions"]
        field_classes = {name: _text for name, empty in PatternBox().contents().items() if empty == ""}
        labels = dict.fromkeys(["complement", "governor"], "Description") | dict.fromkeys(
            ["complement_selectors", "governor_selectors"], "Selectors"
        )

    def __init__(self, sense: Sense, data: Any = None) -> None:
        self.stored = sense.box.contents() if hasattr(sense, "box") else PatternBox().contents()
        self.positions = re.findall(r"[^\s,;]+", str(self.stored["syntactic_positions"]))
        initial = {
            "definition": sense.definition,
            "version": sense.version,
            "syntactic_positions": self.positions,
        }
        super().__init__(data, initial=self.stored | initial, label_suffix="")
        # Whatever else an imported box has in this field gets a checkbox too, and so is not lost.
        positions: Any = self.fields["syntactic_positions"]
        positions.choices += [
            (code, code) for code in dict.fromkeys(self.positions) if code not in SYNTACTIC_POSITIONS
        ]

    def clean_syntactic_positions(self) -> str:
        chosen = self.cleaned_data["syntactic_positions"]
        return (
            str(self.stored["syntactic_positions"])
            if set(chosen) == set(self.positions)
            else " ".join(chosen)
        )

    def faults(self) -> dict[str, list[str]]:
        return {
            name: faults(self[name].value() or "") for name in ("complement_selectors", "governor_selectors")
        }


def _save(request: HttpRequest, actor: Actor, sense: Sense, form: BoxForm) -> HttpResponse:
    fields = dict(form.cleaned_data)
    version = fields.pop("version")
    change = senses.edit(actor, sense, fields, version=version)
    if change or "train" not in request.POST:
        messages.success(request, f"Saved {sense}." if change else "There was nothing new to save.")
    if "train" in request.POST:
        return redirect("job", jobs.start(plan_working_model(actor, sense.inventory, sense.preposition)).id)
    return redirect("box", sense.id)


@require_http_methods(["GET", "HEAD", "POST"])
def box(request: HttpRequest, sense_id: int) -> HttpResponse:
    actor = Actor.of(request.user)
    sense = dictionary.sense(actor, sense_id)
    form, conflicts = BoxForm(sense), []
    if request.method == "POST":
        actor.require(Role.EDITOR)
        if (form := BoxForm(sense, request.POST)).is_valid():
            try:
                return _save(request, actor, sense, form)
            except ConflictError as error:
                conflicts = [
                    dict(clash, field=senses.field_title(clash["field"])) for clash in error.conflicts
                ]
                # Now that both values are in view, saving again is a knowing choice.
                data = request.POST.copy()
                data["version"] = str(sense.version)
                form = BoxForm(sense, data)

    scope = Scope(sense.inventory, catalogue.corpora(actor, sense.inventory), sense.preposition)
    tagged = (
        scope.narrowed(term("sense", sense.label)).instances().order_by("id").values_list("id", flat=True)
    )
    legend = Legend(scope)
    position = legend.senses.index(sense)
    context = {
        "inventory": sense.inventory,
        "preposition": sense.preposition,
        "sense": sense,
        "hue": legend.hues[sense.id],
        "previous": legend.senses[position - 1] if position else None,
        "next": next(iter(legend.senses[position + 1 :]), None),
        "form": form,
        "conflicts": conflicts,
        "examples": lines(scope, list(tagged[:EXAMPLES])),
        "instance_count": tagged.count(),
    }
    return render(request, "dictionary/box.html", context, status=409 if conflicts else 200)
