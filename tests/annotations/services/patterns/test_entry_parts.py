import pytest
from django.core.cache import cache
from hypothesis import given
from hypothesis import strategies as st

from annotations.models import Inventory, Pattern
from annotations.permissions import OPERATOR
from annotations.queries.core.selectors import narrow
from annotations.queries.evidence.evidence import Evidence
from annotations.queries.patterns.entry_parts import entry_parts
from annotations.queries.patterns.matching import EvidenceMatcher
from annotations.services.dictionary import reshaping, senses
from annotations.services.imports.importing import InputFile, import_sources
from annotations.services.patterns.entry_parts import add_part
from annotations.services.site.copying import copy_inventory
from annotations.services.undo import undo
from tests.sample import load, record, run

KINDS = ("patterns", "phrases", "usage-notes", "substitutes")


@pytest.fixture
def editor(api):
    cache.clear()  # of counts, whose ids another test may have used
    return api("editor")


def post(client, path, status=200, **body):
    response = client.post(f"/api/v1/{path}", body)
    assert response.status_code == status, response.json()
    return response.json()


def listing(client, kind, **query):
    return client.get(f"/api/v1/{kind}/", {"inventory": "pdep"} | query).json()["results"]


def owners(client, inventory="pdep"):
    """For each kind of part, the labels of the senses that have one."""
    labels = dict(Inventory.objects.get(name=inventory).senses.values_list("id", "label"))
    return {
        kind: [labels.get(part["sense"]) for part in listing(client, kind, inventory=inventory)]
        for kind in KINDS
    }


def each(*labels):
    return {kind: list(labels) for kind in KINDS}


@pytest.fixture
def written(sample, editor):
    """*over* 1(1), whose two instances have a lamp and a hawk, with one part of each kind."""
    load(record("It is [above] us.", "1(1)"))
    sample.parse()
    sense, above = sample.sense("1(1)").id, sample.inventory.senses.get(preposition="above")
    senses.edit(OPERATOR, above, {"definition": "higher than"})
    post(editor, "patterns/", sense=sense, text="[[Animal]] hover over [[Place]]", selector="h:l:hover")
    post(editor, "phrases/", sense=sense, text="over the table", selector='"over the table"')
    post(editor, "usage-notes/", sense=sense, register="formal")
    post(editor, "substitutes/", sense=sense, target=above.id)
    return sample


def test_an_edit_is_merged_refused_if_stale_and_undone(written, editor):
    [pattern] = listing(editor, "patterns")
    address = f"patterns/{pattern['id']}/"
    first = post(editor, address, implicature="It stays above", was={"implicature": ""})
    refused = post(editor, address, 409, implicature="It floats", was={"implicature": ""})
    assert refused["conflicts"] == [
        {"field": "implicature", "theirs": "It stays above", "yours": "It floats"}
    ]
    removal = post(editor, f"{address}remove/", change_id="a")
    assert post(editor, f"{address}remove/", change_id="a") == removal
    assert listing(editor, "patterns") == []
    history = editor.get("/api/v1/changes/", {"sense": pattern["sense"]}).json()["results"]
    assert [change["summary"] for change in history[:2]] == [
        "Removed a pattern from over 1(1)",
        "Edited a pattern of over 1(1)",
    ]
    post(editor, f"changes/{removal['change']}/undo/")
    post(editor, f"changes/{first['change']}/undo/")
    assert listing(editor, "patterns") == [pattern]


@pytest.mark.parametrize(
    ("kind", "fields", "message"),
    [
        ("patterns", {"text": "[[Human] over"}, 'stray "["'),
        ("patterns", {"text": "a", "sense": None, "preposition": "over"}, "belongs to a sense"),
        ("patterns", {"text": "a", "selector": "by:me"}, "does not describe words"),
        ("patterns", {"text": "a", "selector": "under:hr,types,humane"}, "is no semantic type"),
        ("patterns", {"text": "a", "selector": '"*"'}, "no letter or digit"),
        ("phrases", {"text": "a", "preposition": "under", "sense": None}, "no preposition"),
        ("usage-notes", {"text": " "}, "Write a register"),
    ],
)
def test_a_faulty_part_is_refused_with_its_cause(sample, editor, kind, fields, message):
    response = editor.post(f"/api/v1/{kind}/", {"sense": sample.sense("1(1)").id} | fields)
    assert message in response.json()["detail"]
    assert listing(editor, kind) == []


def test_parts_follow_a_merge_and_come_back_when_it_is_undone(written, editor):
    above = written.inventory.senses.get(preposition="above")
    post(editor, "substitutes/", sense=above.id, target=written.sense("1(1)").id)
    merged = reshaping.merge(OPERATOR, written.sense("1(1)"), written.sense("10(2)"))
    assert owners(editor) == each("10(2)") | {"substitutes": ["10(2)", "1(1)"]}
    assert listing(editor, "substitutes", preposition="above")[0]["target"] == written.sense("10(2)").id
    undo(OPERATOR, merged)
    assert owners(editor) == each("1(1)") | {"substitutes": ["1(1)", "1(1)"]}


def test_a_pattern_follows_its_instances_in_a_split_and_a_draft_hides_it(written, editor, api):
    reshaping.split(OPERATOR, written.sense("1(1)"), [written.ids[1]], "4(n)", "aloft")
    both = ["1(1)", "4(n)"]
    assert owners(editor) == {
        "patterns": ["4(n)"],
        "phrases": ["1(1)"],
        "usage-notes": both,
        "substitutes": both,
    }
    Inventory.objects.update(published=True)
    assert owners(api()) == each("1(1)") | {"patterns": []}


def test_a_removal_is_not_undone_into_a_retired_sense_whose_phrases_stay(written, editor):
    removal = post(editor, f"patterns/{listing(editor, 'patterns')[0]['id']}/remove/")
    reshaping.retire(OPERATOR, written.sense("1(1)"))
    assert owners(editor) == each() | {"phrases": [None]}
    assert (
        "First undo “Retired over 1(1)" in post(editor, f"changes/{removal['change']}/undo/", 409)["detail"]
    )


def test_parts_outlast_a_renumbering_an_export_and_a_copy(written, editor):
    reshaping.renumber(OPERATOR, written.inventory, "over", {written.sense("1(1)").id: "7(1)"})
    export = b"".join(editor.get("/api/v1/exports/json/").streaming_content)
    for _ in range(2):
        source = InputFile.of_bytes("a.json", export)
        import_sources(OPERATOR, [source], lambda note: None, inventory="again", origin="a test")
    run(copy_inventory(OPERATOR, written.inventory, "copy", with_tags=False))
    for name in ("again", "copy"):
        assert owners(editor, name) == each("7(1)")
        assert listing(editor, "patterns", inventory=name)[0]["selector"] == "h:l:hover"


def test_a_substitute_leads_to_the_sense_whose_box_agrees(corpus):
    sense = corpus.sense("over 2(2)")
    senses.edit(OPERATOR, sense, {"substitutes": "(during), in the course of"})
    [own] = entry_parts(Evidence(corpus.scope("over")), [corpus.sense("over 2(2)")]).by_sense.values()
    assert [(one.preposition, one.label, one.has_entry) for one in own.substitutes] == [
        ("during", "1(1)", True),
        ("in the course of", "", False),
    ]


def test_a_pattern_is_shown_as_text(sample, client, people):
    fields = {"sense_id": sample.sense("1(1)").id, "text": "<i> [[<u>]] over {<s>}"}
    add_part(OPERATOR, sample.inventory, Pattern, "over", fields)
    client.force_login(people["reader"])
    page = client.get("/senses/pdep/over").text
    assert '&lt;i&gt; <span class="semantic-type">[[&lt;u&gt;]]</span> <b>over</b>' in page


TERMS = st.sampled_from(
    [
        *("h:l:rise,Hover", "hr:l:table,week", "hr:ln:noun.time", "h:wc:verb", "wl:w:grew", "governor:fly"),
        *("under:hr,types,time_period", "under:hr,types,physical_object", '"the barn"', "text:ag"),
    ]
)
SELECTORS = st.recursive(
    TERMS,
    lambda inner: st.builds("({} {} {})".format, inner, st.sampled_from(["and", "or", "and not"]), inner),
    max_leaves=4,
)


def test_a_share_counts_what_the_database_would_list(corpus):
    evidence = Evidence(corpus.scope("over"))
    matcher = EvidenceMatcher(evidence)

    @given(SELECTORS)
    def check(selector):
        assert matcher.matching(selector) == {
            target.id for target in narrow(evidence.scope, selector).targets
        }

    check()
