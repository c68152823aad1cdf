"""How much each tag counts for the live model. The bank has *within* 1(1) for place and 6(3) for time."""

from annotations.formats.own.starter import glossed_senses
from annotations.models import Corpus, Instance
from annotations.permissions import OPERATOR
from annotations.queries.core.scope import Scope
from annotations.queries.learning import review
from annotations.queries.learning.corpus_in_hand import tags_in_hand
from annotations.services.core.answers import Chosen
from annotations.services.learning.first_suggestions import ensure_suggestions
from annotations.services.tagging.tagging import tag
from tests.sample import load, record, settle

GLOSSES = glossed_senses("within")
TIME = "The fever should pass [within] a day or two."
PLACE = "The chapel stands [within] the castle walls."
DEADLINES = [
    "Reply [within] ten days.",
    "The parcel came [within] a week.",
    "She was asleep [within] minutes.",
    "They married [within] a year.",
    "It sold out [within] an hour.",
    "Pay the fine [within] a month.",
    "He was back [within] seconds.",
    "The wound healed [within] a fortnight.",
    "The snow should melt [within] two weeks.",
    "The loan was repaid [within] three years.",
    "Help will come [within] half an hour.",
    "The paint dries [within] a day.",
    "The shop reopened [within] six months.",
    "Symptoms usually fade [within] a day or so.",
    "Return the form [within] thirty days.",
    "The seeds sprouted [within] a few weeks.",
    "The fire was out [within] the hour.",
    "We hope to finish [within] two years.",
    "The crowd had gone [within] moments.",
    "She learnt Greek [within] a single summer.",
]


def tag_corpus(inventory, name, label, count=None):
    ids = Instance.objects.filter(corpus__name=name).order_by("id").values_list("id", flat=True)
    tag(OPERATOR, inventory, list(ids[:count]), Chosen([label]))


def scope_of(inventory):
    return Scope(OPERATOR, inventory, list(Corpus.objects.all()), "within")


def test_the_tags_of_a_finished_corpus_count_for_less_and_do_not_calibrate(db):
    [inventory] = load(
        *GLOSSES,
        record(PLACE, corpus="unfinished"),
        record(TIME, corpus="unfinished"),
        record(DEADLINES[0], corpus="finished"),
        record(DEADLINES[1], "6(3)", "imported"),
    ).inventories
    tag_corpus(inventory, "unfinished", "1(1)", count=1)
    tag_corpus(inventory, "finished", "6(3)")

    scope = scope_of(inventory)
    in_hand = tags_in_hand(scope, [target for target in scope.targets if target.answer])
    assert in_hand == ([Corpus.objects.get(name="unfinished").id], [0], [1, 0.5, 0.25])


def test_peoples_tags_still_overrule_the_bank_when_their_corpus_is_finished(db):
    deadlines = [record(sentence, corpus="finished") for sentence in DEADLINES]
    [inventory] = load(*GLOSSES, record(TIME), record(PLACE), *deadlines).inventories
    tag_corpus(inventory, "finished", "3(1b)")

    ensure_suggestions(scope_of(inventory))
    settle()

    suggestions = review.suggestions(scope_of(inventory))
    assert [suggestions[key].answer.name for key in sorted(suggestions)] == ["3(1b)", "1(1)"]
