"""Numbers in sentences."""


def count(number: int, noun: str, plural: str = "") -> str:
    """`1 sense`, `1,040 senses`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
