from classifiers.analysis.hierarchies import NounHierarchy, WordNet
from classifiers.analysis.subsumers import subsumers
from classifiers.features import Word


def nouns(text, tag="NN"):
    return {Word(noun, noun, tag): 2 for noun in text.split()}


def tops(found):
    return [(one.name, one.instances) for one in found.classes if not one.depth]


def test_words_collapse_into_the_most_specific_class_that_has_them():
    found = subsumers(nouns("weekend decade fortnight century semester zzyzx"), WordNet())
    assert (tops(found), found.known, found.covered) == ([("time period", 10)], 10, 10)


def test_entity_is_no_answer_for_words_that_share_nothing_else():
    names = {
        one.name
        for one in subsumers(nouns("sparrow finch robin decade weekend fortnight"), WordNet()).classes
    }
    assert "time period" in names
    assert names.isdisjoint({"entity", "physical entity", "abstraction", "object", "whole"})


def test_a_name_is_not_read_as_a_common_noun():
    assert "toilet" not in {one.name for one in subsumers(nouns("john", "NNP"), WordNet()).classes}


def test_a_users_hierarchy_gives_a_tree_without_its_top_even_if_it_has_a_cycle():
    pairs = "oak tree, elm tree, rose flower, iris flower, tree plant, flower plant, plant thing"
    pairs += ", hen bird, bird thing"
    hierarchy = NounHierarchy(
        [*(pair.split() for pair in pairs.split(", ")), ("egg", "yolk"), ("yolk", "egg")]
    )
    found = subsumers(nouns("oak elm rose iris hen"), hierarchy, depth=2)
    assert [(one.name, one.depth, one.coverage) for one in found.classes] == [
        ("plant", 0, 0.8),
        ("tree", 1, 0.4),
        ("flower", 1, 0.4),
        ("hen", 0, 0.2),
    ]
