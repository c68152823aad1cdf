"""Sketches, classes, divergences, examples and entries, through the REST API."""

import math
from xml.etree import ElementTree

import pytest

from annotations.formats.core.records import SenseRecord
from annotations.models import Corpus, Frequency, Inventory
from annotations.permissions import OPERATOR
from annotations.queries.evidence.evidence import Evidence
from annotations.queries.evidence.norms import norms
from annotations.services.core.answers import Chosen
from annotations.services.dictionary import reshaping
from annotations.services.imports.importing import InputFile, import_sources
from annotations.services.learning.training import plan_training
from annotations.services.tagging.tagging import tag
from tests.corpus import CHANGES, TIMES, uses
from tests.sample import load, record, run


@pytest.fixture
def get(api):
    client = api("editor")

    def answer(path, **query):
        response = client.get(f"/api/v1/{path}", query)
        assert response.status_code == 200, response.json()
        return response.json()

    return answer


def collocates(get, sense, feature, **query):
    [relation] = [
        r for r in get(f"senses/{sense.id}/sketch/", **query)["relations"] if r["feature"] == feature
    ]
    return {one["value"]: one for one in relation["collocates"]}


def test_logdice_is_the_sum_done_by_hand_and_opens_its_instances(corpus, get):
    load(record("Prices rose [over] the table.", "1(1)"), record("Sales grew [over] the table.", "1(1) 2(2)"))
    corpus.parse()
    table = collocates(get, corpus.sense("over 1(1)"), "hr:l")["table"]
    # 6 of the sense's 26 instances have the word, and no other instance does: one with two senses is one.
    assert (table["count"], table["log_dice"]) == (6, pytest.approx(14 + math.log2(2 * 6 / (26 + 6))))
    assert get("instances/", preposition="over", sense="1(1)", q=table["selector"])["count"] == 6


def test_a_sketch_follows_the_tags_and_leaves_out_exploitations_and_copies(corpus, get):
    load(
        *uses("over", "2(2)", CHANGES, TIMES, "again"), record("Wages fell [over] the week.", "3(3)", "late")
    )
    corpus.parse()
    sense = corpus.sense("over 2(2)")
    tag(
        OPERATOR,
        corpus.inventory,
        [corpus.instance("Prices rose over the year.").id],
        Chosen(["2(2)"], "", "syntax"),
    )
    assert [
        collocates(get, sense, "hr:l", exploitations=flag)["year"]["count"] for flag in (False, True)
    ] == [2, 3]
    sizes = {one["label"]: one["instances"] for one in get("classes/senses/", group="Agent")["results"]}
    assert sizes == {"3(3)": 2}, "the copy that came first has another sense"


def test_a_contrast_shows_what_tells_senses_of_two_prepositions_apart(corpus, get):
    def differences(other):
        found = get(f"senses/{corpus.sense('over 2(2)').id}/contrast/", other=corpus.sense(other).id)
        return {
            d["value"]: (d["share"], d["other_share"]) for r in found["relations"] for d in r["differences"]
        }

    assert differences("above 1(1)")["noun.time"] == (1, 0)
    assert differences("above 1(1)")["hover"] == (0, 0.25)
    assert "noun.time" not in differences("during 1(1)")


def test_the_classes_have_the_counts_of_the_papers_table_1(db, data, get):
    sources = [InputFile.at(data / "pdep" / name) for name in ("prepdefs.sql", "prepprops.sql")]
    import_sources(OPERATOR, sources, lambda note: None, origin="PDEP")
    found = [(one["name"], one["senses"], one["parent"]) for one in get("classes/")["results"]]
    assert found == [
        *(("Activity", 35, ""), ("Backdrop", 63, ""), ("Cause", 89, ""), ("Agent", 58, "Cause")),
        *(
            ("MeansMedium", 94, ""),
            ("Membership", 49, ""),
            ("Exception", 30, "Membership"),
            ("Scalar", 127, ""),
        ),
        *(
            ("Spatial", 251, ""),
            ("Tandem", 72, ""),
            ("Temporal", 93, ""),
            ("Topic", 54, ""),
            ("Tributary", 24, ""),
        ),
    ]


def test_only_a_random_sample_with_frequencies_is_normed(corpus, get, client, people):
    def norm():
        return {
            one["preposition"]: one["norm"] for one in get("classes/senses/", group="Temporal")["results"]
        }

    client.force_login(people["reader"])
    load(*uses("over", "", ["It spread"], [*TIMES, "hill", "wall"]))
    assert "no corpus is a random sample" in client.get("/classes/pdep/class/Temporal").text
    Corpus.objects.update(random_sample=True)
    assert "notes has no recorded frequencies" in client.get("/classes/pdep/class/Temporal").text
    assert norm() == {"during": None, "over": None}
    for name, total in (("over", 1000), ("of", 9000)):
        Frequency.objects.create(corpus=corpus.corpus, preposition=name, total=total)
    # 24 of 50 tagged, and 10 untagged. Wilson gives at least 0.2857 for 24 of 60, and at most 0.6843 for 34.
    assert norm() == {
        "during": None,
        "over": pytest.approx(
            {"per_million": 48_000, "low": 28_570, "high": 68_430, "untagged": 1 / 6}, rel=1e-3
        ),
    }


def test_a_short_text_a_few_tags_and_an_absent_sense_give_no_frequency(sample):
    Corpus.objects.update(random_sample=True)
    frequency = sample.corpus.frequencies.create(preposition="over", total=173)
    assert "the text of notes is too short" in norms(sample.scope()).why_not
    frequency.total = 20_000
    frequency.save()
    assert norms(sample.scope()).by_sense == {}  # four tags
    sample.tag(range(7), "1(1)")
    load(*(record(f"A kite flew [over] hill {n}.", "1(1)") for n in range(3)))
    assert list(norms(sample.scope()).by_sense) == [sample.sense("1(1)").id]


def test_a_list_downloads_as_an_inventory_that_can_be_imported(corpus, client, people):
    client.force_login(people["reader"])
    table = client.get("/classes/pdep/supersense/Time?download=inventory.csv").content
    source = InputFile.of_bytes("time.csv", table)
    [made] = import_sources(
        OPERATOR, [source], lambda note: None, origin="a list", inventory="time"
    ).inventories
    assert sorted((str(s), s.box.subclass) for s in made.senses.all()) == [
        ("during 1(1)", "Period"),
        ("over 2(2)", "Period"),
    ]


def test_a_description_is_a_change_that_clashes_and_can_be_undone(corpus, api, get):
    def temporal():
        return next(one for one in get("classes/")["results"] if one["name"] == "Temporal")

    editor = api("editor")
    change = editor.post(
        "/api/v1/classes/", {"name": "Temporal", "description": "When.", "parent": "Spatial"}
    ).json()
    assert (temporal()["description"], temporal()["parent"], temporal()["subclasses"]) == (
        "When.",
        "Spatial",
        [{"name": "Period", "senses": 2}],
    )
    assert (
        api("admin")
        .post("/api/v1/classes/", {"name": "Temporal", "description": "Time.", "was": ""})
        .status_code
        == 409
    )
    assert editor.post("/api/v1/classes/", {"name": "Spatial", "parent": "Temporal"}).status_code == 400
    unmoved = {"name": "Temporal", "description": "When.", "parent": "", "was_parent": ""}
    assert (editor.post("/api/v1/classes/", unmoved).json()["size"], temporal()["parent"]) == (0, "Spatial")
    editor.post(f"/api/v1/changes/{change['change']}/undo/", {})
    assert (temporal()["description"], temporal()["parent"]) == ("", "")


def test_a_sense_that_is_in_the_wrong_class_is_its_outlier(corpus, api, get):
    api("editor").patch(
        f"/api/v1/senses/{corpus.sense('above 1(1)').id}/", {"pattern_box": {"tpp_class": "Temporal"}}
    )
    found = get("classes/divergences/", group="Temporal", feature="hr:l")
    # The pool is two thirds times and one third places, and no word is both.
    assert [(one["name"], one["divergence"]) for one in found["senses"]][1:] == [
        ("over 2(2)", pytest.approx(math.log2(3 / 2))),
        ("above 1(1)", pytest.approx(math.log2(3))),
    ]
    assert [(n["name"], round(n["divergence"], 9)) for n in found["senses"][0]["nearest"]] == [
        ("over 2(2)", 0),
        ("above 1(1)", 1),
    ]


def test_good_examples_are_whole_short_common_and_typical_and_say_why(corpus, get):
    bad = {
        "prices rose [over] the year": "not a whole sentence",
        "But prices rose [over] the year as well.": "leans on its context",
        "The amortised annuities rose [over] the year.": "uncommon: amortised, annuities",
        "The new price rose [over] the year, and then we all went home and had a long talk.": "18 words",
    }
    load(record("The old prices rose [over] the year.", "2(2)"), *(record(text, "2(2)") for text in bad))
    corpus.parse()
    found = get(f"senses/{corpus.sense('over 2(2)').id}/examples/", limit=50)["results"]
    assert (found[0]["sentence"], found[0]["score"]) == ("The old prices rose over the year.", 1)
    remarks = {one["sentence"]: [remark["text"] for remark in one["remarks"]] for one in found}
    assert all(reason in remarks[text.replace("[over]", "over")] for text, reason in bad.items())


def test_a_pinned_example_is_in_the_entry_and_the_exports_and_follows_a_merge(corpus, api, get):
    editor, text = api("editor"), "Wages fell over the night."
    editor.post(f"/api/v1/instances/{corpus.instance(text).id}/pin/", {})
    reshaping.merge(OPERATOR, corpus.sense("over 2(2)"), corpus.sense("over 3(3)"))
    examples = {
        one["label"]: [e["sentence"] for e in one["examples"]]
        for one in get("entry/", preposition="over")["senses"]
    }
    assert (examples["3(3)"], len(examples["1(1)"])) == ([text], 2)
    tei = ElementTree.fromstring(editor.get("/api/v1/exports/tei-lex0/?preposition=over").getvalue())
    assert [quote.text for quote in tei.iterfind(".//{*}sense[@n='3(3)']//{*}quote")] == [text]


def test_pins_classes_and_cutoffs_come_back_from_a_json_export(corpus, api, get):
    editor = api("editor")
    editor.post(f"/api/v1/instances/{corpus.instance('Wages fell over the night.').id}/pin/", {})
    editor.post("/api/v1/classes/", {"name": "Agent", "description": "Who.", "parent": ""})
    editor.post("/api/v1/cutoffs/", {"instances": 7})
    dump = editor.get("/api/v1/exports/json/").getvalue()
    source = InputFile.of_bytes("pdep.json", dump)
    import_sources(OPERATOR, [source], lambda note: None, origin="a dump", inventory="twin")
    assert get("instances/", inventory="twin", q="is:pinned")["count"] == 1
    assert get("classes/", inventory="twin")["results"] == get("classes/")["results"]
    assert get("cutoffs/", inventory="twin")["instances"] == 7


def test_an_entry_gives_what_its_senses_go_with_in_a_shared_inventory(corpus, get):
    roles = [record("Prices rose [over] the year.", "TIME"), record("Costs rose [over] the summer.", "TIME")]
    load(SenseRecord("*", "TIME", "When"), *roles, inventory="roles", shared=True)
    run(
        plan_training(
            OPERATOR, corpus.inventory, "m", [corpus.corpus], recipe="litkowski", preposition="over"
        )
    )
    [_, duration, _] = get("entry/", preposition="over")["senses"]
    commonest = [{"label": "TIME", "instances": 2, "share": 1}]
    [found] = duration["counterparts"]
    assert get("instances/", corpus=found.pop("corpora"), q=found.pop("selector"))["count"] == 2
    assert found == {"inventory": "roles", "instances": 2, "predicted": 1, "commonest": commonest}


def test_a_stranger_is_shown_no_counterpart_from_a_private_inventory(corpus, api):
    load(record("Prices rose [over] the year.", "TIME"), inventory="roles", shared=True)
    Inventory.objects.filter(name="pdep").update(published=True)
    Corpus.objects.update(published=True)
    assert [
        b"TIME" in api(role).get("/api/v1/entry/?preposition=over").content for role in ("reader", None)
    ] == [True, False]


def test_a_sample_of_a_sense_is_spread_over_all_its_instances(corpus):
    scope, sense = corpus.scope("over"), corpus.sense("over 1(1)").id
    every = Evidence(scope).members[sense]
    assert len(every) == 24
    assert Evidence(scope, most=4).members[sense] == every[::6]
    assert Evidence(scope, most=25).members[sense] == every
