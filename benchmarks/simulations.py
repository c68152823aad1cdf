"""The simulations of `learning`, on the corpus `train` of the site in PDEP_HOME, with its stored vectors."""

import json
import sys
from itertools import islice

import django

from benchmarks.learning import flips_found, learning_curve
from classifiers.recipes import RECIPES

GOAL = 0.85
STEP = 10
MOST_TAGS = 500
ENOUGH = 300  # instances of a preposition, for a learning curve that says something


def main(recipe_name: str) -> None:
    django.setup()
    from annotations.permissions import OPERATOR
    from annotations.queries.opening import open_scope
    from annotations.services.examples import examples
    from annotations.services.predicting import largest_first
    from annotations.services.training import training_set

    recipe, flipped, found = RECIPES[recipe_name], 0, 0
    needed: dict[str, list[int | None]] = {}
    for preposition in largest_first(open_scope(OPERATOR, "pdep", corpora=["train"])):
        targets, labels = training_set(open_scope(OPERATOR, "pdep", preposition, ["train"]))
        data = examples(recipe, [target.id for target in targets], print)
        flips = flips_found(recipe, data, labels)
        flipped, found = flipped + flips.flipped, found + flips.found
        if len(targets) >= ENOUGH:
            curves = (
                learning_curve(recipe, data, labels, taught=taught, step=STEP) for taught in (False, True)
            )
            reached = (
                (tags for tags, accuracy in islice(curve, MOST_TAGS // STEP) if accuracy >= GOAL)
                for curve in curves
            )
            needed[preposition] = [next(first, None) for first in reached]
    figures = {
        "flipped labels": {"flipped": flipped, "in the first 4%": found},
        f"tags to reach {GOAL:.0%}, at random and in teaching order": needed,
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main(sys.argv[1])
