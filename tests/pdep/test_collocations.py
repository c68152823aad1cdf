"""A preposition's collocations and a word's page, from a whole text and from instances."""

import math
import re
from collections import Counter
from urllib.parse import parse_qs, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotations.formats.core.records import SenseRecord
from annotations.formats.texts.documents import TextOptions
from annotations.models import Collocation, Corpus, Inventory, Job, Population, Tag
from annotations.permissions import OPERATOR
from annotations.queries.collocations import sketch
from annotations.queries.corpora.text_search import TextSearch
from annotations.queries.tagging.opening import open_scope
from annotations.services.corpora.collocations import count_collocations
from annotations.services.corpora.sampling import plan_enlarge, plan_sample
from annotations.services.imports.importing import InputFile
from tests.markup import text, tree
from tests.sample import finish, load, record, run

LINES = {
    "The harvest depends on the weather.": 4,
    "Our plans depended on the budget.": 2,
    "Success depends upon hard work.": 2,
    "The children sat on the bench.": 3,
    "The guests sat in the garden.": 9,
    "We talked over the weekend.": 3,
    "They worked on the weekend.": 1,
    "She is responsible for the budget.": 2,
    "The deal with the bank is good.": 1,
    "We deal with the bank.": 2,
}


def add_text(inventory, name, lines, **options):
    data = "\n".join(Counter(lines).elements()).encode()
    source = InputFile.of_bytes("a.txt", data)
    run(
        plan_sample(OPERATOR, inventory, name, [source], options=TextOptions(by_line=True), size=1, **options)
    )
    return Corpus.objects.get(name=name)


@pytest.fixture
def whole(sample):
    """The corpus `text`, beside the tagged instances of `notes`."""
    load(*(SenseRecord(name, "1(1)", f"what {name} means") for name in ("on", "upon", "in", "for", "with")))
    return add_text(sample.inventory, "text", LINES)


@pytest.fixture
def ask(api):
    def get(path, role="reader", **query):
        response = api(role).get(f"/api/v1/{path}", query)
        assert response.status_code == 200, response.text
        return response.json()

    return get


def counts(rows, by="preposition"):
    return [(row[by], row["count"]) for row in rows]


def lines_in_text(corpus, q):
    return TextSearch(open_scope(OPERATOR, corpora=corpus), *q).total


def lists_of(found):
    return {one["name"]: one for one in found["lists"]}


def test_a_word_has_the_prepositions_that_it_takes_and_follows_commonest_first(whole, ask):
    depend = ask("words/Depends/", corpus="text")
    assert (depend["word"], depend["source"], depend["follows"]) == ("depend", "text", [])
    assert counts(depend["governs"]) == [("on", 6), ("upon", 2)]
    on = depend["governs"][0]
    assert (on["share"], on["phrase"]) == (0.75, "depends on the weather")
    assert sorted(line["sentence"] for line in on["examples"]) == sorted(list(LINES)[:2])
    assert counts(ask("words/weekend/")["follows"]) == [("over", 3), ("on", 1)]
    assert ask("words/dealt/")["kinds"] == {"verb": 2, "noun": 1}
    assert counts(ask("words/deal/", kind="noun")["governs"]) == [("with", 1)]
    assert ask("words/zebra/")["governs"] == []
    assert ask("words/depends/", exact=True)["see_also"] == ["depend"]


def test_collocates_are_ranked_by_log_dice_and_texts_add_up(whole, sample, ask):
    verbs = lists_of(ask("sketch/", preposition="on"))["verbs"]
    assert (verbs["count"], counts(verbs["collocates"], "word")) == (10, [("depend", 6), ("sit", 3)])
    # "depend" has a preposition 8 times and "sit" 12 times.
    by_hand = [14 + math.log2(2 * 6 / (8 + 10)), 14 + math.log2(2 * 3 / (12 + 10))]
    assert [row["log_dice"] for row in verbs["collocates"]] == pytest.approx(by_hand)

    add_text(sample.inventory, "more", {"The guests sat in the garden.": 30, "The cat sat on the mat.": 4})
    verbs = lists_of(ask("sketch/", preposition="on"))["verbs"]
    assert counts(verbs["collocates"], "word") == [("depend", 6), ("sit", 7)]
    assert verbs["collocates"][1]["log_dice"] == pytest.approx(14 + math.log2(2 * 7 / (46 + 14)))


@given(st.lists(st.tuples(st.integers(2, 40), st.integers(0, 400)), max_size=12), st.integers(1, 4))
def test_skipping_the_rarer_words_never_changes_the_ranking(pairs, limit):
    words = Counter({f"w{n}": count for n, (count, _) in enumerate(pairs)})
    totals = {f"w{n}": count + elsewhere for n, (count, elsewhere) in enumerate(pairs)}
    found = sketch.strongest(words, lambda some: {word: totals[word] for word in some}, limit, batch_size=2)
    everything = sorted(words, key=lambda word: (-words[word] / (totals[word] + words.total()), word))
    assert list(found) == everything[:limit]


def test_two_prepositions_show_what_each_prefers(whole, ask):
    verbs = lists_of(ask("side-by-side/", preposition="on", other="in"))["verbs"]
    sides = [(one["word"], one["first"]["count"], one["second"]["count"]) for one in verbs["with_first"]]
    assert sides == [("depend", 6, 0)]
    assert ([one["word"] for one in verbs["with_second"]], verbs["with_both"]) == (["sit"], [])
    verbs = lists_of(ask("side-by-side/", preposition="on", other="upon"))["verbs"]
    assert [one["word"] for one in verbs["with_both"]] == ["depend"]


def test_counting_catches_up_with_a_new_preposition_and_with_a_crash(sample, ask):
    corpus = add_text(sample.inventory, "text", LINES)
    assert ask("words/depend/")["governs"] == []
    run(plan_enlarge(OPERATOR, sample.inventory, corpus, size=1, prepositions=["on"]))
    Collocation.objects.filter(word="sit").delete()
    count_collocations(lambda note: None, corpus.id)
    assert counts(ask("words/depend/")["governs"]) == [("on", 6)]
    assert counts(ask("words/sit/")["governs"]) == [("on", 3)]


def test_a_visitor_gets_the_instances_until_the_text_itself_is_published(whole, ask):
    Inventory.objects.update(published=True)
    Corpus.objects.update(published=True)
    assert ask("words/depend/", None)["source"] == "instances"
    assert ask("sketch/", None, preposition="on")["source"] == "instances"
    Population.objects.update(published=True)
    assert counts(ask("words/depend/", None)["governs"]) == [("on", 6), ("upon", 2)]


def test_instances_tell_tagged_senses_from_predicted_ones(sample, ask):
    load(
        record("A lamp hung [over] the desk.", "1(1)"),
        record("A lamp hung [over] the door.", "1(1)", source_id="in bulk"),
        record("A lamp hung [over] the bed."),
    )
    sample.train()
    Tag.objects.filter(instance__source_id="in bulk").update(origin=Tag.Origin.BULK_ACCEPTED)
    found = ask("words/hung/")
    [over] = found["governs"]
    assert (found["word"], found["source"], over["count"]) == ("hang", "instances", 4)
    assert counts(over["tagged"]["senses"], "definition") == [("higher than", 2)]
    assert counts(over["predicted"]["senses"], "label") == [("1(1)", 1)]
    [hang] = lists_of(ask("sketch/", preposition="over"))["verbs"]["collocates"]
    assert (hang["count"], hang["log_dice"], hang["tagged"]["lines"]) == (4, None, 2)


def test_a_word_in_the_text_has_the_tags_of_the_other_corpora(whole, sample, ask):
    sample.parse()
    over = ask("words/weekend/")["follows"][0]
    assert (over["count"], counts(over["tagged"]["senses"], "label")) == (3, [("10(2)", 1)])


def test_the_masthead_leads_to_an_entry_a_word_or_the_concordance(whole, client, people):
    client.force_login(people["reader"])
    places = {
        " Over ": "/entry/pdep/over",
        "Depends": "/word/pdep/depends",
        "depend on": "/search/pdep/?q=%22depend+on%22",
        "governor:sit": "/search/pdep/?q=governor%3Asit",
    }
    assert {asked: client.get("/word/pdep/", {"text": asked}).url for asked in places} == places
    page = tree(client.get("/word/pdep/", {"text": "depends"}, follow=True))
    assert [text(heading) for heading in page.iter("h3")] == ["depend on", "depend upon"]


def test_the_tables_download_and_the_cues_keep_their_address(whole, client, people):
    client.force_login(people["reader"])
    assert "depend,6," in client.get("/collocations/pdep/on?download=verbs.csv").text
    assert "depend,6,0," in client.get("/collocations/pdep/on?other=in&download=verbs.csv").text
    assert "upon,2," in client.get("/word/pdep/depend?download=governs.csv").text
    assert "nothing to compare" in client.get("/collocations/pdep/on?other=zebra").text
    assert client.get("/word/pdep/depend?kind=zebra").status_code == 400
    for query in ("least=2", "label=1%281%29", "download=two-before.csv"):
        assert client.get(f"/collocations/pdep/over?{query}").url == f"/cues/pdep/over?{query}"


def test_a_page_asks_for_the_senses_of_a_random_sample_of_each_word(whole, sample, ask, client, people):
    add_text(sample.inventory, "more", {"Success depends on luck.": 54})
    assert ask("words/depend/")["governs"][0]["predicted"] == {"lines": 0, "senses": []}
    client.force_login(people["reader"])
    assert tree(client.get("/word/pdep/depend")).find(".//progress") is not None
    finish(Job.objects.latest("id"))
    assert tree(client.get("/word/pdep/depend")).find(".//progress") is None
    on = ask("words/depend/")["governs"][0]
    assert (on["count"], on["predicted"]["lines"], on["tagged"]["lines"]) == (60, 20, 0)
    assert counts(on["predicted"]["senses"], "definition") == [("what on means", 20)]
    predicted = on["predicted"]["senses"][0]["selector"]
    # The two texts are sampled in proportion: 6 lines to 54.
    assert [lines_in_text([name], [predicted]) for name in ("text", "more")] == [2, 18]


def test_every_count_in_a_whole_text_opens_that_many_lines(whole, client, people):
    client.force_login(people["reader"])
    shown = {}
    for page in (
        "collocations/pdep/on",
        "collocations/pdep/on?other=in",
        "word/pdep/deal?kind=noun",
        "word/pdep/weekend",
    ):
        for link in tree(client.get(f"/{page}")).find(".//*[@id='counts']").iter("a"):
            if number := re.fullmatch(r"(\d+)( lines?)?", text(link)):
                address = urlsplit(link.get("href"))
                assert address.path == "/search/pdep/"
                shown[address.query] = int(number[1])
    assert len(shown) > 15
    assert {query: lines_in_text(**parse_qs(query)) for query in shown} == shown
