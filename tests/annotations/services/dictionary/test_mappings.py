import io
import re
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from annotations.errors import ConflictError, RefusedError
from annotations.formats.core.records import SenseRecord
from annotations.models import Change, Corpus, Inventory, Link, TrainedModel
from annotations.permissions import ANONYMOUS, OPERATOR
from annotations.queries.core import history
from annotations.queries.exports.mappings import linked_senses, mappings
from annotations.queries.learning.disambiguation import export_model
from annotations.services.core.answers import Chosen
from annotations.services.dictionary import reshaping
from annotations.services.dictionary.mappings import WantedLink, apply, link
from annotations.services.imports.importing import InputFile, import_sources
from annotations.services.site import copying, deleting
from annotations.services.tagging import batches
from annotations.services.tagging.tagging import tag
from annotations.services.undo import undo
from tests.annotations.services.roles.test_roles import tags
from tests.sample import load, record

LINKS = [WantedLink("over", "1(1)", "place"), WantedLink("over", "10(2)", "time")]


def coarse_inventory():
    senses = (SenseRecord("*", label, label) for label in ("place", "time", "cover"))
    return load(*senses, inventory="coarse", shared=True).inventories[0]


@pytest.fixture
def coarse(sample):
    link(OPERATOR, sample.inventory, made := coarse_inventory(), LINKS)
    return made


def mapped():
    return [line.removeprefix("over").strip() for line in tags("coarse", "notes")[:5]]


def test_tags_follow_a_link_and_one_undo_takes_both_back(sample, coarse):
    assert (mapped(), list(coarse.corpora.all())) == (["place", "place", "", "time", ""], [sample.corpus])
    tag(OPERATOR, coarse, sample.ids[:1], Chosen(["time"]))
    change = link(OPERATOR, sample.inventory, coarse, [WantedLink("over", "1(1)", "cover", was="place")])
    assert mapped() == ["time", "cover", "", "time", ""]
    edit = history.describe(list(history.edits_of(change)))[0]
    assert (edit.title, *edit.differences[0]) == ("over 1(1)", "target", "place", "cover")
    undo(OPERATOR, change)
    assert (mapped()[1], linked_senses(OPERATOR, sample.inventory, coarse)[0].target) == ("place", "place")


def test_applying_follows_the_sources_tags_as_they_are_now(sample, coarse):
    sample.tag([0])
    sample.tag([4], "1(1)", "10(2)")
    assert (apply(OPERATOR, coarse).size, mapped()) == (2, ["", "place", "", "time", "place time"])
    assert apply(OPERATOR, coarse).size == 0


def test_a_link_follows_its_target_into_a_merge(sample, coarse):
    reshaping.merge(OPERATOR, coarse.senses.get(label="place"), coarse.senses.get(label="cover"))
    assert (apply(OPERATOR, coarse).size, mapped()[0]) == (0, "cover")
    assert linked_senses(OPERATOR, sample.inventory, coarse)[0].target == "cover"


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("over,2(1a),cover\nover,9(9),time", r'line 3: pdep has no sense "9\(9\)" of "over"'),
        ("over,2(1a),lid", 'line 2: coarse has no sense "lid"'),
        ("over,2(1a),cover\nover,2(1a),time", "line 3: over 2.1a. is given two targets"),
        ("", "There are no rows"),
    ],
)
def test_a_table_with_one_bad_row_changes_nothing(coarse, api, rows, cause):
    file = SimpleUploadedFile("m.csv", f"preposition,source,target\n{rows}\n".encode())
    body = {"source": "pdep", "inventory": "coarse", "file": file}
    assert re.search(cause, api("editor").post("/api/v1/mappings/table/", body, "multipart").json()["detail"])
    assert Link.objects.count() == 2


def test_a_downloaded_table_can_be_edited_and_set_by_command(coarse, client, people, tmp_path):
    client.force_login(people["reader"])
    table = client.get("/mappings/pdep/coarse/?download=mapping.csv").content
    (path := tmp_path / "m.csv").write_bytes(table.replace(b"2(1a),", b"2(1a),cover").replace(b"time", b""))
    call_command("map", "pdep", "coarse", path, stdout=io.StringIO())
    assert (mapped(), Change.objects.latest("id").size) == (["place", "place", "cover", "", ""], 4)


def test_a_stale_link_and_a_senseless_pair_are_refused(sample, coarse):
    with pytest.raises(ConflictError, match="the link of over 1"):
        link(OPERATOR, sample.inventory, coarse, [WantedLink("over", "1(1)", "cover", was="")])
    for pair, cause in (((coarse, coarse), "Choose two"), ((coarse, sample.inventory), "other way round")):
        with pytest.raises(RefusedError, match=cause):
            link(OPERATOR, *pair, [])


def test_someone_in_a_blind_round_cannot_learn_tags_by_mapping_them(sample, coarse, people, actors):
    batches.assign(sample.scope(), "round", [people["editor"], people["admin"]], blind=True)
    assert sum(one.instances for one in linked_senses(actors["editor"], sample.inventory, coarse)) == 0
    with pytest.raises(RefusedError, match="blind round"):
        link(actors["editor"], sample.inventory, coarse, [WantedLink("over", "2(1a)", "cover")])
    assert Link.objects.count() == 2


def test_a_stranger_sees_a_mapping_only_if_both_inventories_are_published(coarse, client):
    Inventory.objects.filter(name="coarse").update(published=True)
    Corpus.objects.update(published=True)
    export = b"".join(client.get("/api/v1/exports/json/?inventory=coarse").streaming_content)
    assert (mappings(ANONYMOUS), b'"mappings":{}' in export) == ([], True)
    assert client.get("/api/v1/mappings/links/?source=pdep&inventory=coarse").status_code == 404
    Inventory.objects.update(published=True)
    assert client.get("/api/v1/mappings/").json()["results"] == [
        {"source": "pdep", "target": "coarse", "links": 2, "model_labelled": 0}
    ]


def test_links_come_back_from_the_json_export_and_go_with_a_copy(sample, coarse, api):
    link(OPERATOR, sample.inventory, coarse, [WantedLink("over", "10(2)", "")])
    Link.objects.update(model_labelled=True)
    data = b"".join(api("reader").get("/api/v1/exports/json/?inventory=coarse").streaming_content)

    def imported(text, name):
        source = InputFile.of_bytes("e.json", text)
        return import_sources(OPERATOR, [source], print, inventory=name, origin="e")

    [again] = imported(data, "again").inventories
    links = again.links.order_by("source__label").values_list(
        "source__label", "target__label", "model_labelled"
    )
    assert set(links) == {("1(1)", "place", True), ("10(2)", None, False)}
    assert set(again.tags.values_list("origin", flat=True)) == {"mapped"}
    [lost] = imported(data.replace(b'"pdep":', b'"gone":'), "third").problems
    assert lost.message.startswith("Left out: 2 links from senses that gone lacks")
    copying.copy_inventory(OPERATOR, coarse, "copy", with_tags=False)
    assert list(Link.objects.filter(inventory__name="copy").values_list("target__inventory__name")) == [
        ("copy",)
    ]
    assert "people have made 3 edits in it" in deleting.obstacles(sample.inventory)


def test_a_label_that_only_a_private_corpus_uses_is_in_no_strangers_mapping_or_model(sample, coarse, client):
    load(record("It fell [over] the edge.", "77(7)", "secret"))
    link(OPERATOR, sample.inventory, coarse, [WantedLink("over", "77(7)", "place")])
    sample.train(recipe="core")
    Inventory.objects.update(published=True)
    Corpus.objects.exclude(name="secret").update(published=True)
    export = b"".join(client.get("/api/v1/exports/json/?inventory=coarse").streaming_content)
    export_model(ANONYMOUS, TrainedModel.objects.get(), file := io.BytesIO())
    for text in (export, zipfile.ZipFile(file).read("model.json")):
        assert (b"10(2)" in text, b"77(7)" in text) == (True, False)


def test_applying_a_mapping_leaves_what_an_editor_has_split_off(sample, coarse):
    reshaping.split(OPERATOR, coarse.senses.get(label="place"), sample.ids[:1], "height", "up there")
    assert (apply(OPERATOR, coarse).size, mapped()[:2]) == (0, ["height", "place"])
