import pytest

from annotations.errors import RefusedError
from annotations.formats.lists.lexicons import read_lexical_unit, read_verbnet
from annotations.models import Fit, LexiconEntry, TrainedModel
from annotations.permissions import OPERATOR
from annotations.queries.core.selectors import narrow
from annotations.queries.evidence.evidence import Evidence
from annotations.queries.evidence.subsumers import trees
from annotations.queries.learning.disambiguation import model_named, readings_of
from annotations.queries.tagging.features import feature_counts
from annotations.services.corpora.lexicons import load_table
from annotations.services.imports.importing import InputFile
from annotations.services.learning.training import plan_training
from classifiers.parsing import parse
from classifiers.recipes import load
from classifiers.recipes.examples import examples_at
from tests.sample import run

PATTERNS = "Verb;Pattern;Preposition\nhover;1;over\nfly;3;Over\nfly;4;above\nrise;2;\n"
HYPERNYMS = "noun,hypernym\nweek,span\nmonth,span\nyear,span\nlustrum,span\nbarn,farm building\n"
HYPERNYMS += "span,\nhawk,bird\nbird,being\nfish,being\n"


def upload(rule, text):
    return load_table(OPERATOR, rule, InputFile.of_bytes("a.csv", text.encode()), "utf-8")


def test_a_pattern_counts_only_for_a_governor_with_its_preposition(corpus):
    assert upload("cpa", PATTERNS) == 3
    expected = {"over": [("fly-3", 6), ("hover-1", 6)], "above": [("fly-4", 6)], "during": []}
    for name, values in expected.items():
        assert feature_counts(corpus.scope(name), "h:cpa").values() == values
    assert dict(feature_counts(corpus.scope(), "h:cpa").values()) == {"fly-3": 6, "fly-4": 6, "hover-1": 6}
    assert [len(narrow(corpus.scope(), text).targets) for text in ("h:cpa:fly-3", "hr:cpa:fly-3")] == [6, 0]


def test_a_noun_hierarchy_gives_features_and_subsumers(corpus):
    upload("nh", HYPERNYMS)
    scope = corpus.scope("over")
    assert feature_counts(scope, "hr:nh").values() == [("span", 9), ("farm_building", 4)]
    assert len(narrow(scope, 'hr:nh:"farm building"').targets) == 4
    [complements, _] = trees(Evidence(scope), corpus.sense("over 2(2)").id, "nh")
    assert (complements.classes[0].name, complements.known) == ("span", 9)


def test_a_model_keeps_what_it_needs_of_a_lexicon_for_raw_text(corpus):
    upload("nh", HYPERNYMS)
    run(
        plan_training(
            OPERATOR, corpus.inventory, "m", [corpus.corpus], recipe="litkowski", preposition="over"
        )
    )
    LexiconEntry.objects.all().delete()
    space = load(Fit.objects.get().read_weights()).space
    design = space.place(examples_at([("over", *parse(["It grew over the lustrum."]), 8, 12)]))
    assert "hr:nh:span" in {space.features[column] for column in design.features.indices}
    assert (
        readings_of(
            OPERATOR, model_named(OPERATOR, TrainedModel.objects.get().name), "It grew over the lustrum."
        )[0]["sense"]
        == "2(2)"
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("word,parent\na,b\n", '"noun" and "hypernym"'),
        ("noun,hypernym\n,b\n", "line 2"),
        ("noun,hypernym\n", "no rows"),
    ],
)
def test_a_wrong_table_is_refused_and_the_old_lexicon_stays(db, text, cause):
    upload("nh", HYPERNYMS)
    with pytest.raises(RefusedError, match=cause):
        upload("nh", text)
    assert LexiconEntry.objects.count() == 8


def test_a_verbnet_subclass_has_its_parents_prepositions_and_its_own(tmp_path):
    def body(verb, slot):
        members = f'<MEMBERS><MEMBER name="{verb}"/></MEMBERS>'
        return f"{members}<FRAMES><FRAME><SYNTAX>{slot}</SYNTAX></FRAME></FRAMES>"

    inner = body("perch", '<PREP value="?out_of | upon"/><PREP><SELRESTRS/></PREP>')
    outer = body("sit", '<PREP value="on"/>')
    (path := tmp_path / "a.xml").write_text(
        f'<VNCLASS ID="rest-1">{outer}<SUBCLASSES><VNSUBCLASS>{inner}</VNSUBCLASS></SUBCLASSES></VNCLASS>'
    )
    assert sorted((entry.lemma, entry.preposition, entry.value) for entry in read_verbnet(path)) == [
        *(("perch", preposition, "rest-1") for preposition in ("on", "out of", "upon")),
        ("sit", "on", "rest-1"),
    ]


def test_a_lexical_unit_lists_the_prepositions_of_its_valences(tmp_path):
    units = "".join(f'<valenceUnit PT="{phrase}"/>' for phrase in ("NP", "PP[of]", "PPing[about]"))
    (path := tmp_path / "lu1.xml").write_text(
        '<lexUnit xmlns="http://framenet.icsi.berkeley.edu" name="proud.a" POS="A" frame="Feeling_well">'
        f"<valences><FERealization><pattern>{units}</pattern></FERealization></valences></lexUnit>"
    )
    assert list(read_lexical_unit(path)) == [
        ("fn", "proud", "adjective", name, "feeling_well") for name in ("of", "about")
    ]
