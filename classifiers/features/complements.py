"""Find a preposition's complement."""

from classifiers.features.targets import Target

OBJECTS = ("pobj", "pcomp")
WH_TAGS = frozenset({"WDT", "WP", "WP$", "WRB"})

# How a word that comes before the head of a noun phrase is related to it.
PREMODIFIERS = frozenset(
    {"det", "predet", "amod", "compound", "nummod", "nmod", "quantmod", "poss", "advmod", "npadvmod"}
)

# In "a number of towns" and "some of the towns", it is the towns that tell the senses apart.
PARTITIVES = frozenset(
    {"all", "any", "both", "each", "either", "few", "half", "many", "most", "much", "neither", "none"}
    | {"several", "some", "couple", "dozen", "hundred", "thousand", "million", "lot", "number", "plenty"}
    | {"kind", "sort", "type", "series", "variety", "pair"}
)


def syntactic(target: Target) -> int | None:
    """The object that the parser gives the preposition, or the verb of the clause that it introduces."""
    for position in reversed(target.span):
        if (found := _object(target, position)) is not None:
            return found
    for position in target.span:
        token = target.tokens[position]
        if token.dep == "mark" and token.head > target.last:
            return token.head
    # "in and around the city"
    for conjunct in target.children(target.last, "conj"):
        if (found := _object(target, conjunct)) is not None:
            return found
    return None


def phrase_head(target: Target) -> int | None:
    """The head of the complement, wherever it stands and whatever the parser took the preposition for."""
    found = syntactic(target)
    if found is not None:
        return found
    following = _following_noun_phrase(target)
    # "the house she lived in last year": a phrase of time after a stranded preposition is not its object.
    if following is not None and target.tokens[following].dep != "npadvmod":
        return following
    moved = _moved_object(target)
    return following if moved is None else moved


def heuristic(target: Target) -> int | None:
    """The word that carries the meaning of the complement."""
    position = phrase_head(target)
    seen = set()
    while position is not None and position not in seen:
        seen.add(position)
        for step in (_inner_object, _measured_noun, _antecedent, _question_word):
            if (better := step(target, position)) is not None and better not in target.span:
                position = better
                break
    return position


def _object(target: Target, preposition: int) -> int | None:
    objects = target.children(preposition, *OBJECTS)
    return next((i for i in objects if i > preposition), objects[-1] if objects else None)


def _following_noun_phrase(target: Target) -> int | None:
    """The head of the noun phrase or -ing clause that starts right after the preposition."""
    tokens = target.tokens
    position = target.last + 1
    while position < len(tokens) and tokens[position].tag in ("``", "-LRB-", "HYPH"):
        position += 1
    if position == len(tokens):
        return None
    if tokens[position].tag == "IN" and tokens[position].dep == "prep":
        return None
    while tokens[position].dep in PREMODIFIERS and (head := tokens[position].head) > position:
        if target.word_class(head) == "verb" and tokens[head].dep not in PREMODIFIERS | set(OBJECTS):
            break
        position = head
    token = tokens[position]
    nominal = target.word_class(position) in ("noun", "pronoun", "determiner")
    return position if nominal or token.tag in ("VBG", "WRB", "$") else None


def _moved_object(target: Target) -> int | None:
    """What a stranded preposition's object has become: a WH word, an antecedent or a subject."""
    tokens = target.tokens
    if all(tokens[i].dep in ("prt", "advmod") for i in target.span) and not _in_relative_clause(target):
        return None
    for position in target.lineage(target.last):
        token = tokens[position]
        if position in target.span:
            continue
        for child in target.children(position):
            if child < position and tokens[child].dep != "nsubj" and _is_wh_phrase(target, child):
                return child
        if token.dep == "relcl":
            subjects = target.children(position, "nsubj", "nsubjpass")
            if token.tag == "VBN" or not any(tokens[i].tag in WH_TAGS for i in subjects):
                return token.head
        if token.dep == "acl" and token.tag in ("VBN", "VB"):
            return token.head
        if subjects := target.children(position, "nsubjpass"):
            return subjects[0]
        # "She is easy to talk to."
        if token.dep == "acomp" and target.word_class(tokens[target.last].head) == "verb":
            return next(iter(target.children(token.head, "nsubj")), None)
        if target.children(position, "nsubj"):
            return next((i for i in target.children(position, "nsubj") if _is_wh_phrase(target, i)), None)
    return None


def _in_relative_clause(target: Target) -> bool:
    verb = target.tokens[target.last].head
    return target.tokens[verb].dep == "relcl" and not target.children(verb, "dobj")


def _is_wh_phrase(target: Target, position: int) -> bool:
    tokens = target.tokens
    if tokens[position].tag == "WRB":
        return tokens[position].lemma.lower() == "where"
    return any(tokens[i].tag in WH_TAGS for i in (position, *target.children(position, "det", "poss")))


def _inner_object(target: Target, position: int) -> int | None:
    """from under the *bed*"""
    return _object(target, position) if target.word_class(position) == "preposition" else None


def _measured_noun(target: Target, position: int) -> int | None:
    """in a number of *towns*"""
    token = target.tokens[position]
    if token.lemma.lower() in PARTITIVES or token.lemma.lower() == "one":
        for child in target.children(position, "prep"):
            if child == position + 1 and target.tokens[child].text.lower() == "of":
                return _object(target, child)
    return None


def _antecedent(target: Target, position: int) -> int | None:
    """the *box* in which it came"""
    if target.tokens[position].text.lower() not in ("which", "whom", "who", "that"):
        return None
    if target.tokens[position].tag not in WH_TAGS and position > target.last:
        return None
    for ancestor in target.lineage(position):
        clause = target.tokens[ancestor]
        if clause.dep == "relcl" and clause.head < position:
            return clause.head
    return None


def _question_word(target: Target, position: int) -> int | None:
    """about *what* she said"""
    opening = target.last + 1
    if target.word_class(position) != "verb" or position <= opening:
        return None
    token = target.tokens[opening]
    return opening if token.tag in WH_TAGS or token.text.lower() == "whether" else None
