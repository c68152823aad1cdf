"""A site with the example bank. *Beside* is small: 1(1) is place, 2(1a) comparison, 3(2) addition."""

import pytest

from annotations.formats.own.starter import glossed_senses
from annotations.models import Fit, Instance
from annotations.permissions import OPERATOR
from annotations.queries.core.scope import Scope
from annotations.queries.learning import review
from annotations.services.core.answers import Chosen
from annotations.services.imports.importing import InputFile, import_sources
from annotations.services.learning.first_suggestions import ensure_suggestions
from annotations.services.tagging.tagging import tag
from classifiers.bank import entries
from tests.sample import load, record, settle

GLOSSES = glossed_senses("beside")
BANK_SIZE = sum(len(sense.sentences) for sense in entries.senses("beside"))
PLACES = [
    "The cat slept [beside] the stove.",
    "A stool stood [beside] the piano.",
    "He left his boots [beside] the gate.",
]
PEOPLE = [
    "The bride stood [beside] her father.",
    "The boy sat [beside] his aunt.",
    "The nurse knelt [beside] the soldier.",
]
COMPARISON = "My troubles seem trivial [beside] hers."
COMPARISONS = [
    "Her wage looks small [beside] his.",
    "This storm was nothing [beside] the last one.",
    "Our losses are modest [beside] theirs.",
    "The sequel feels dull [beside] the original.",
]
ANOTHER_PERSON = "The girl stood [beside] her uncle."
SENTENCES = [*PLACES, *PEOPLE, COMPARISON, ANOTHER_PERSON]


class Beside:
    def __init__(self):
        report = load(*GLOSSES, *map(record, SENTENCES))
        self.inventory = report.inventories[0]
        self.corpus = report.corpora[0]
        self.ids = dict(
            zip(SENTENCES, Instance.objects.order_by("id").values_list("id", flat=True), strict=True)
        )

    def scope(self, actor=OPERATOR):
        return Scope(actor, self.inventory, list(self.inventory.corpora.all()), "beside")

    def open(self):
        ensure_suggestions(self.scope())
        settle()

    def sense(self, label):
        return self.inventory.senses.get(label=label)

    def tag(self, sentences, label):
        tag(OPERATOR, self.inventory, [self.ids[sentence] for sentence in sentences], Chosen([label]))

    def suggestion(self, sentence):
        return review.suggestions(self.scope()).get(self.ids[sentence])

    def suggested(self, sentence):
        return self.suggestion(sentence).answer.name

    def fit(self, model="pdep-live"):
        return Fit.objects.get(model__name=model, current=True)


@pytest.fixture
def beside(db):
    return Beside()


def import_file(name, data, **options):
    return import_sources(
        OPERATOR, [InputFile.of_bytes(name, data)], lambda note: None, origin=name, **options
    )
