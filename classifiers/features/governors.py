"""Find a preposition's governor."""

from classifiers.features import complements
from classifiers.features.targets import Target


def governor(target: Target) -> int | None:
    """The first word up the tree that lies outside the prepositional phrase and is no preposition.

    The way up leads through the complement where the parser has made the preposition a modifier of it
    ("over 200 people") or a conjunction ("after she left").
    """
    complement = complements.phrase_head(target)
    phrase = range(target.first, max(target.last, complement or 0) + 1)
    for start in reversed(target.span):
        for position in target.lineage(start):
            if position not in phrase and target.word_class(position) not in ("preposition", "punctuation"):
                return position
    return target.nearest_before("noun", "verb", "adjective")
