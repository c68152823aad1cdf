import io
import json
import subprocess
import sys
import zipfile

import pytest

from classifiers.portable import Disambiguator, LabelMeaning, read_model, write_model
from classifiers.recipes import RECIPES, neural_recipe
from tests.classifiers.phrases import LABELS, PLACES, TIMES, over
from tests.encoders import SMALL_ENCODER, SMALL_MODEL

OUTCOMES = {
    "time": LabelMeaning("14(5)", "expressing duration", "Temporal"),
    "place": LabelMeaning("x", is_mark=True),
}


@pytest.fixture(scope="module")
def stored():
    return RECIPES["core"].fit(over(*TIMES, *PLACES), LABELS).to_bytes()


@pytest.fixture
def path(stored, tmp_path):
    write_model(tmp_path / "model.zip", "garden", {"over": stored}, ["over", "in"], OUTCOMES)
    return tmp_path / "model.zip"


def test_a_reading_gives_the_sense_and_offsets_into_the_text_as_given(path):
    [reading] = read_model(path).disambiguate(["", "Look 😀!\r\n\r\nIt grew  Over the month."])
    fields = json.loads(json.dumps(reading.as_dict()))
    assert fields.pop("confidence") > 0.5 > fields.pop("runner_up_confidence")
    assert fields == {
        "text_index": 1,
        "preposition": "over",
        "start": 20,
        "end": 24,
        "sense": "14(5)",
        "definition": "expressing duration",
        "class": "Temporal",
        "is_mark": False,
        "runner_up": "x",
        "governor": {"text": "grew", "start": 14, "end": 18},
        "complement": {"text": "month", "start": 29, "end": 34},
        "sentence": {"start": 11, "end": 35},
    }


@pytest.mark.parametrize(("key", "expected"), [("over", "garden has not been trained for “in”."), ("", None)])
def test_a_preposition_that_no_classifier_serves_is_reported_with_the_reason(stored, key, expected):
    model = Disambiguator("garden", {key: stored}, ["over", "in"], OUTCOMES)
    first, second = model.disambiguate(["In May it grew over us."])
    assert (first.preposition, first.reason, first.sense is None) == ("in", expected, expected is not None)
    assert (second.preposition, second.reason) == ("over", None)


def test_a_classifier_is_not_loaded_until_its_preposition_is_met(stored):
    model = Disambiguator("garden", {"over": stored, "in": b"damaged"}, [], OUTCOMES)
    assert [reading.is_mark for reading in model.disambiguate(["It grew over the gate."])] == [True]
    with pytest.raises(ValueError, match="damaged"):
        list(model.disambiguate(["It grew in May."]))


def test_confidence_is_adapted_to_each_text_whatever_texts_come_before_it(path, monkeypatch):
    monkeypatch.setattr("classifiers.disambiguation.BATCH", 6)
    model = read_model(path)

    def confidences(*texts):
        readings = model.disambiguate(texts)
        return [reading.confidence for reading in readings if reading.text_index == len(texts) - 1]

    times = " ".join(f"It grew over the {noun}." for noun in ("month", *TIMES))
    assert confidences(times)[0] > confidences("It grew over the month.")[0]
    for count in (1, 3, 6, 7):
        assert confidences("It grew over the gate. " * count, times) == pytest.approx(confidences(times))


def test_a_neural_classifier_gets_its_vectors():
    stored = neural_recipe(SMALL_MODEL).fit(over(*TIMES, *PLACES, encoder=SMALL_ENCODER), LABELS).to_bytes()
    readings = Disambiguator("garden", {"over": stored}, [], {}).disambiguate(["It grew over the month."])
    assert [reading.sense for reading in readings] == ["time"]


@pytest.mark.parametrize(
    "noise", ["\ud83d", "\0", "." * 3000, "x" * 70_000], ids=["half", "nul", "dots", "long"]
)
def test_what_is_no_prose_is_passed_over_and_moves_no_offset(path, noise):
    [reading] = read_model(path).disambiguate([f"{noise}\n\nIt grew over the gate."])
    assert reading.start == len(noise) + 10


def test_one_text_in_place_of_a_list_is_refused(path):
    with pytest.raises(TypeError, match="list of texts"):
        list(read_model(path).disambiguate("It grew over the gate."))


def test_a_model_cut_short_is_refused(path):
    with pytest.raises(ValueError, match="not an exported model"):
        read_model(io.BytesIO(path.read_bytes()[:-100]))


def test_a_model_of_another_format_is_refused():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("model.json", '{"format": 99, "features": 1}')
    with pytest.raises(ValueError, match="another version"):
        read_model(file)


def test_spacy_finds_the_component_and_runs_it_without_django(path):
    code = """
import spacy, sys
nlp = spacy.blank("en")
nlp.add_pipe("pdep", config={"model": sys.argv[1]})
doc = nlp("It grew over the month.")
[span] = doc.spans["pdep"]
print(span.start, span.text, span.label_, span._.pdep["class"], "django" in sys.modules)
"""
    assert (
        subprocess.check_output([sys.executable, "-c", code, path]).split()
        == b"2 over 14(5) Temporal False".split()
    )
