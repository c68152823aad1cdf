import html
import re

import pytest
from django.core.cache import cache

from annotations.models import Pattern
from annotations.permissions import OPERATOR
from annotations.services.corpora.sampling import plan_sample
from annotations.services.imports.importing import InputFile
from annotations.services.learning.predicting import plan_predict
from annotations.services.learning.training import plan_training
from tests.annotations.services.patterns.test_entry_parts import listing, post
from tests.corpus import uses
from tests.sample import load, run


@pytest.fixture
def editor(api):
    cache.clear()  # of counts, whose ids another test may have used
    return api("editor")


def test_an_accepted_pattern_is_offered_no_more_and_its_count_opens_its_instances(
    corpus, editor, client, people
):
    sense = corpus.sense("over 2(2)")
    load(*uses("over", "2(2)", ["We talked"], ["coffee"]))
    corpus.parse()
    address = f"/api/v1/senses/{sense.id}/proposed-patterns/"
    [proposed] = editor.get(address).json()["patterns"]
    assert (proposed["text"], proposed["instances"]) == ("[[Event]] over [[Time Period]]", 24)
    post(editor, "patterns/", sense=sense.id, **{name: proposed[name] for name in Pattern.FIELDS})
    assert editor.get(address).json()["patterns"] == []
    client.force_login(people["editor"])
    for page in ("/senses/pdep/over", f"/box/{sense.id}/"):
        [link] = re.findall(r'96% ·\s*<a href="[^?]*\?([^"]*)">24 instances', client.get(page).text)
        assert editor.get(f"/api/v1/instances/?preposition=over&{html.unescape(link)}").json()["count"] == 24


def test_with_few_tags_confident_predictions_are_read_and_said_to_be_so(corpus, client, people):
    sense = corpus.sense("over 2(2)")
    periods = uses("over", "", ["Prices rose"], ["weekend", "summer", "winter", "decade"], "fresh")
    load(*(one._replace(sentence=f"{one.sentence} Yes.") for one in periods))
    run(plan_training(OPERATOR, corpus.inventory, "m", [corpus.corpus], recipe="core"))
    fresh = corpus.inventory.corpora.get(name="fresh")
    run(plan_predict(OPERATOR, corpus.inventory.trained_models.get(), [fresh]))
    corpus.inventory.corpora.set([fresh])
    client.force_login(people["editor"])
    page = " ".join(client.get(f"/box/{sense.id}/proposed-patterns/").text.split())
    assert "All are a model's confident predictions, not tags" in page
    assert "[[Time Period]]" in page


def test_a_phrase_is_proposed_from_the_whole_text_and_not_only_its_sample(sample, editor):
    lines = [f"The {who} was over the moon." for who in ("baker", "pilot", "nurse")]
    lines += [f"We sat on the {seat}." for seat in ("bench", "grass", "roof")]
    text = "\n\n".join(lines).encode()
    files = [InputFile.of_bytes("a.txt", text)]
    run(plan_sample(OPERATOR, sample.inventory, "text", files, size=1, prepositions=["over", "on"]))
    [found] = listing(editor, "proposed-phrases", preposition="over")
    assert (found["text"], found["in_text"], found["instances"]) == ("over the moon", 3, 1)
    post(editor, "phrases/", preposition="over", text="be over the moon", selector=found["selector"])
    assert listing(editor, "proposed-phrases", preposition="over") == []
