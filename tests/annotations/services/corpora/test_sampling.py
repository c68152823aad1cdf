from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotations.errors import ForbiddenError, RefusedError
from annotations.formats.texts.documents import TextOptions
from annotations.models import Corpus, FileChunk, Inventory, Job, Step
from annotations.permissions import OPERATOR
from annotations.services.core import jobs
from annotations.services.core.answers import Chosen
from annotations.services.core.catalogue import create
from annotations.services.corpora import occurrences, texts
from annotations.services.corpora.sampling import plan_enlarge, plan_sample
from annotations.services.imports.importing import InputFile
from annotations.services.tagging.tagging import tag
from tests.sample import finish, load, record, run

BRIDGES = " ".join(f"A bird flew over bridge {number}." for number in range(1, 31))


def source(text, name="a.txt"):
    return InputFile.of_bytes(name, text.encode())


def draw(sample, text, name="text", **options):
    run(plan_sample(OPERATOR, sample.inventory, name, [source(text)], **options))
    return Corpus.objects.get(name=name)


def drawn(corpus):
    return set(corpus.instances.values_list("source_id", flat=True))


def totals(corpus):
    return dict(corpus.frequencies.values_list("preposition", "total"))


def test_an_instance_keeps_its_neighbours_across_batches(sample, monkeypatch):
    monkeypatch.setattr(texts, "BATCH", 2)
    corpus = draw(sample, "The war is over. A lamp hung\nover the table. It swung.")
    [found] = corpus.instances.all()
    assert (found.sentence.text, found.start, found.end) == ("A lamp hung over the table.", 12, 16)
    around = {"before": "The war is over.", "after": "It swung."}
    assert found.metadata == {"document": "a.txt", "position": "2", **around}
    assert corpus.random_sample


def test_a_phrase_is_not_counted_as_its_words(sample):
    text = "He stood in front of the door. She sat in the hall."
    corpus = draw(sample, text, prepositions=["in", "of", "In front of"])
    assert totals(corpus) == {"in": 1, "of": 0, "in front of": 1, "over": 0}


def test_lines_are_sentences_only_if_asked(sample):
    text = "Birds\nOwls fly over fields"
    assert (
        draw(sample, text, options=TextOptions(by_line=True)).instances.get().sentence.text
        == "Owls fly over fields"
    )
    assert draw(sample, text, "wrapped").instances.get().sentence.text == "Birds Owls fly over fields"


def test_the_seed_alone_decides_the_sample(sample, monkeypatch):
    first, other = (draw(sample, BRIDGES, f"seed {seed}", size=5, seed=seed) for seed in (1, 2))
    monkeypatch.setattr(occurrences, "PART", 300)
    assert drawn(draw(sample, BRIDGES, size=5, seed=1)) == drawn(first) != drawn(other)
    assert (len(drawn(first)), totals(first)) == (5, {"over": 30})


def test_an_enlarged_sample_keeps_its_tags_and_is_the_one_drawn_at_once(sample):
    corpus = draw(sample, BRIDGES, size=4)
    tag(OPERATOR, sample.inventory, [one.id for one in corpus.instances.all()], Chosen(("1(1)",)))
    result = run(plan_enlarge(OPERATOR, sample.inventory, corpus, size=10))
    assert result == {"occurrences": 30, "instances": 6}  # and no sentence was parsed again
    assert sample.inventory.tags.filter(instance__corpus=corpus).count() == 4
    assert drawn(corpus) == drawn(draw(sample, BRIDGES, "at once", size=10))


def test_a_preposition_can_be_added_later(sample):
    corpus = draw(sample, "A cat slept under the bed. A bird flew over the bed.")
    run(plan_enlarge(OPERATOR, sample.inventory, corpus, prepositions=["under"]))
    assert (totals(corpus), drawn(corpus)) == ({"over": 1, "under": 1}, {"1.1.12", "1.2.12"})


def test_every_step_can_be_repeated_and_a_cancelled_job_finished(sample):
    plan = plan_sample(OPERATOR, sample.inventory, "text", [source(BRIDGES)], size=3)
    jobs.cancel(OPERATOR, jobs.create(plan, Job.Queue.COMMAND))
    corpus = Corpus.objects.get(name="text")
    job = jobs.create(plan_enlarge(OPERATOR, sample.inventory, corpus, size=3), Job.Queue.COMMAND)
    for step in Step.objects.filter(job=job).order_by("id"):
        jobs.ACTIONS[step.action](lambda note: None, **step.arguments)
    assert finish(job).state == "done"
    assert (len(drawn(corpus)), totals(corpus)) == (3, {"over": 30})


@pytest.mark.parametrize(
    ("name", "sources", "options", "cause"),
    [
        ("notes", [source("A text.")], {}, "exists already"),
        ("new", [source(" \n")], {}, "no text"),
        ("new", [source("A."), source("B.")], {}, "Two files are named a.txt"),
        ("new", [source("A text.")], {"size": 0}, "size must be"),
        ("new", [source("A text.")], {"seed": -1}, "seed must be"),
    ],
)
def test_a_refusal_changes_nothing(sample, name, sources, options, cause):
    with pytest.raises(RefusedError, match=cause):
        plan_sample(OPERATOR, sample.inventory, name, sources, **options)
    assert (Corpus.objects.count(), FileChunk.objects.count()) == (1, 0)


def test_only_an_editor_enlarges_and_only_a_corpus_with_a_text(sample, actors):
    with pytest.raises(ForbiddenError):
        plan_enlarge(actors["lexicographer"], sample.inventory, sample.corpus)
    with pytest.raises(RefusedError, match="not made from plain text"):
        plan_enlarge(actors["editor"], sample.inventory, sample.corpus)


def test_a_program_samples_and_its_imported_frequencies_stand(sample, api):
    def upload(path, field, text, **more):
        file = BytesIO(text.encode())
        file.name = "a.txt" if field == "files" else "a.csv"
        return editor.post(f"/api/v1/{path}", {field: file, **more}, format="multipart").json()

    editor = api("editor")
    finish(Job.objects.get(id=upload("samples/", "files", BRIDGES, corpus="text", size=2)["id"]))
    upload("corpora/text/frequencies/", "file", "preposition,frequency\nover,900\nat,7")
    finish(Job.objects.get(id=editor.post("/api/v1/corpora/text/enlarge/", {"size": 3}).json()["id"]))
    assert editor.get("/api/v1/corpora/text/frequencies/").json()["results"] == [
        {"preposition": "at", "instances": 0, "frequency": 7},
        {"preposition": "over", "instances": 3, "frequency": 900},
    ]


def test_the_page_keeps_what_was_typed_until_the_encoding_is_right(sample, people, client):
    def send(encoding):
        file = SimpleUploadedFile("a.txt", "A lamp hung over the café.".encode("windows-1252"))
        typed = {"corpus": "menus", "size": 5, "seed": 3, "prepositions": "over, at"}
        return client.post("/sample/pdep/", {**typed, "files": file, "encoding": encoding})

    client.force_login(people["editor"])
    refused = send("utf-8").text
    assert "a.txt, line 1: This is not UTF-8 text" in refused
    assert 'value="menus"' in refused
    send("windows-1252")
    finish(Job.objects.get())
    assert Corpus.objects.get(name="menus").instances.get().sentence.text == "A lamp hung over the café."


def test_a_corpus_page_has_the_inventory_that_enlarging_would_use(sample, client, people):
    load(record("Fly [over] it."), inventory="notes")
    client.force_login(people["editor"])
    client.cookies["pdep_inventory"] = "pdep"
    assert client.get("/corpus/notes/").context["inventory"].name == "notes"


def stop_a_sampling(inventory):
    plan = plan_sample(OPERATOR, inventory, "text", [source(BRIDGES)], size=3, prepositions=["over"])
    jobs.cancel(OPERATOR, jobs.create(plan, Job.Queue.COMMAND))
    return Corpus.objects.get(name="text")


def test_a_sampling_that_was_stopped_goes_on_when_it_is_run_again_with_the_same_text(sample):
    corpus = stop_a_sampling(sample.inventory)
    for text, seed in [(BRIDGES.replace("bird", "kite"), 0), (BRIDGES, 1)]:
        with pytest.raises(RefusedError, match="exists already"):
            draw(sample, text, seed=seed)
    assert draw(sample, BRIDGES, size=3, prepositions=["over"]) == corpus
    assert len(drawn(corpus)) == 3


def test_enlarging_with_no_options_draws_only_what_the_stopped_sampling_asked_for(sample, api):
    other = create(OPERATOR, Inventory, "other")
    corpus = stop_a_sampling(other)
    finish(Job.objects.get(id=api("editor").post("/api/v1/corpora/text/enlarge/", {}).json()["id"]))
    assert (len(drawn(corpus)), list(corpus.inventories.all())) == (3, [other])


def test_enlarging_takes_prepositions_with_commas_between(sample):
    corpus = draw(sample, "A bird flew over the hill, through the wood. It sat in a tree.")
    run(plan_enlarge(OPERATOR, sample.inventory, corpus, prepositions=["in, through"]))
    assert totals(corpus) == {"in": 1, "over": 1, "through": 1}


def test_a_corpus_page_shows_its_sampling_and_offers_no_second_one_meanwhile(sample, client, people):
    plan = plan_sample(OPERATOR, sample.inventory, "text", [source(BRIDGES)], size=3, prepositions=["over"])
    job = jobs.start(plan)
    client.force_login(people["editor"])
    page = client.get("/corpus/text/").text
    assert f"/jobs/{job.id}/progress/" in page
    assert "Enlarge the sample" not in page
    finish(job)
    assert "Enlarge the sample" in client.get("/corpus/text/").text
