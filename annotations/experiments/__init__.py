"""The kinds of experiment. Each reads the site, has `classifiers` do the arithmetic, and writes a report."""

from typing import Any

from annotations.experiments.ablation import Ablation
from annotations.experiments.collocations import OneSensePerCollocation
from annotations.experiments.curves import Grid, LearningCurve
from annotations.experiments.elimination import Elimination
from annotations.experiments.evaluation import CrossCorpus, CrossValidation
from annotations.experiments.method import Method
from annotations.experiments.relations import Relations
from annotations.experiments.roles import Roles
from annotations.experiments.supersenses import Supersenses
from annotations.queries.catalogue import missing

_ALL: list[Method[Any]] = [
    CrossValidation(),
    CrossCorpus(),
    LearningCurve(),
    Grid(),
    Elimination(),
    Ablation(),
    Supersenses(),
    OneSensePerCollocation(),
    Roles(),
    Relations(),
]
METHODS = {method.name: method for method in _ALL}


def method_named(name: str) -> Method[Any]:
    if name not in METHODS:
        raise missing("kind of experiment", name, METHODS)
    return METHODS[name]
