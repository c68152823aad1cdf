"""How strongly a value goes with a sense."""

import math

SIGNIFICANT = 6.63
"""A log-likelihood that chance reaches once in a hundred times."""


def log_dice(both: int, first: int, second: int) -> float:
    """Rychlý's logDice: 14 where the two never occur apart, and one less for each halving.

    >>> log_dice(10, 10, 10), log_dice(5, 30, 10)
    (14.0, 12.0)
    """
    return 14 + math.log2(2 * both / (first + second))


def log_likelihood(count: int, size: int, other_count: int, other_size: int) -> float:
    """Dunning's G², for `count` of `size` against `other_count` of `other_size`.

    >>> round(log_likelihood(10, 10, 0, 10), 2), log_likelihood(1, 2, 5, 10)
    (27.73, 0.0)
    """
    share = (count + other_count) / (size + other_size)
    cells = (
        (count, size * share),
        (size - count, size * (1 - share)),
        (other_count, other_size * share),
        (other_size - other_count, other_size * (1 - share)),
    )
    return 2 * sum(seen * math.log(seen / expected) for seen, expected in cells if seen)
