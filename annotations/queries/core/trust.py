"""Which tags count as evidence. These conditions filter a scope's instances."""

from django.db.models import Q

from annotations.models import Tag

# May be learnt from, tested on and mapped. A tag that was accepted in bulk would only give a model its own
# opinion back. This one filters tags as well.
IS_EVIDENCE = Q(answer__isnull=False) & ~Q(origin=Tag.Origin.BULK_ACCEPTED)

# Given by a program, and chosen by no one since. Choosing the same answer makes it a person's tag.
IS_UNCHECKED = Q(answer__isnull=False) & (
    Q(origin__in=[Tag.Origin.BULK_ACCEPTED, Tag.Origin.FOUND, Tag.Origin.MAPPED])
    | Q(origin=Tag.Origin.IMPORTED, corpus__model_labelled=True)
)

# Only these can say how far a model is to be trusted.
IS_BY_A_PERSON = Q(answer__isnull=False) & ~IS_UNCHECKED

# By someone who works in this inventory, and so follows its conventions. An imported tag may not.
IS_GIVEN_HERE = IS_BY_A_PERSON & ~Q(origin=Tag.Origin.IMPORTED)

# A selector for the tags that describe a sense. An editor who pins an example has confirmed its tag.
CONFIRMED = "is:evidence,pinned"
