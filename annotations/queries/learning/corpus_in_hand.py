"""Which tags say most about the instances that wait for a suggestion."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from annotations.queries.core.scope import Scope, TargetRow, places_of
from annotations.queries.core.trust import IS_BY_A_PERSON, IS_GIVEN_HERE
from classifiers.recipes.interface import FOCUS_WEIGHT

# The weights of tags. A sentence of the example bank comes between the last two.
IN_HAND = 1.0
GIVEN_HERE = FOCUS_WEIGHT  # so that people's corrections outlast the corpus in which they made them
OTHER_TAGS = 0.25

STRAY_SHARE = 0.02  # a corpus with no more untagged than this is finished


class TagsInHand(NamedTuple):
    corpus_ids: list[int]
    rows: list[int]  # the positions of people's tags in those corpora, among the training instances
    weights: list[float]  # for each training instance


def tags_in_hand(scope: Scope, training: Sequence[TargetRow]) -> TagsInHand:
    """A corpus is in hand while it has instances left to tag. Where none has, all of them are."""
    sizes = Counter(target.corpus for target in scope.targets)
    untagged = Counter(target.corpus for target in scope.targets if target.answer is None)
    unfinished = [corpus for corpus, left in untagged.items() if left > STRAY_SHARE * sizes[corpus]]
    corpus_ids = sorted(unfinished or sizes)
    # Places and not ids, because a tag may be learnt from its copy in another corpus.
    in_hand = places_of(scope.instances().filter(IS_BY_A_PERSON, corpus__in=corpus_ids))
    given_here = places_of(scope.instances().filter(IS_GIVEN_HERE))
    weight_at = dict.fromkeys(given_here, GIVEN_HERE) | dict.fromkeys(in_hand, IN_HAND)
    rows = [row for row, target in enumerate(training) if target.place in in_hand]
    weights = [weight_at.get(target.place, OTHER_TAGS) for target in training]
    return TagsInHand(corpus_ids, rows, weights)
