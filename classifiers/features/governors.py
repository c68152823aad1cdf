"""Find a preposition's governor."""

from classifiers.features import complements
from classifiers.features.targets import Target


def governor(target: Target) -> int | None:
    """The position of the word that the prepositional phrase depends on."""
    complement = complements.phrase_head(target)
    phrase = range(target.first, max(target.last, complement or 0) + 1)

    clause = complements.syntactic(target)
    if clause is not None and clause >= phrase.stop and target.word_class(clause) == "verb":
        # The parser took a whole clause for the complement. In "hard for you to see" the phrase belongs
        # to what comes before it, and in "the author in whose house we stayed" to the clause.
        return target.head_before() if target.tokens[phrase.stop].tag == "TO" else clause

    # The way up leads through the complement where the parser has made the preposition a modifier of it
    # ("over 200 people") or a conjunction ("after she left").
    for start in reversed(target.span):
        for position in target.lineage(start):
            if position not in phrase and target.word_class(position) not in ("preposition", "punctuation"):
                return position

    # The parser has put the phrase at the top of the tree, so only the order of the words can tell.
    if (before := target.head_before()) is not None:
        return before
    return next((i for i in range(phrase.stop, len(target.tokens)) if target.word_class(i) == "verb"), None)
