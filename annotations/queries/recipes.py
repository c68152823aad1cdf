"""The recipes for an inventory: the fixed ones, and the survivors of its eliminations."""

from dataclasses import replace

from annotations.errors import RefusedError
from annotations.experiments.elimination import Elimination, survivors
from annotations.models import Experiment, Inventory
from annotations.queries.experiments import result_of
from classifiers.recipes import RECIPES, Recipe


def surviving(inventory: Inventory) -> dict[str, tuple[int, str]]:
    """For the name of each such recipe, its experiment and its metric."""
    done = inventory.experiments.filter(kind=Elimination.name, report__isnull=False).order_by("id")
    rows = done.values_list("id", "settings")
    return {
        f"survivors-{key}-{metric}": (key, metric) for key, settings in rows for metric in settings["metrics"]
    }


def recipe_named(name: str, inventory: Inventory, preposition: str = "") -> Recipe:
    """A preposition that an elimination did not reach keeps all its features."""
    if name in RECIPES:
        return RECIPES[name].for_translations() if inventory.translations else RECIPES[name]
    if name not in (known := surviving(inventory)):
        raise RefusedError(f'There is no recipe "{name}". Choose from: {", ".join([*RECIPES, *known])}.')
    (key, metric), paper = known[name], RECIPES["litkowski"]
    found = Experiment.objects.get(id=key)
    parts = found.findings.values_list("part", flat=True) if inventory.shared else [preposition]
    results = filter(None, (result_of(found, part) for part in parts))
    features = sorted({feature for result in results for feature in survivors(result, metric)})
    kept = {"features": features, "min_frequency": 1} if features else {}
    return replace(paper, name=name, settings=paper.settings | kept)
