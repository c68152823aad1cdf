"""Inventories, their senses and the senses' pattern boxes."""

import re

from django.db import models

from annotations.formats.limits import MAX_NAME


class Publishable(models.Model):
    """Private to the people of the site until an editor publishes it."""

    name = models.CharField(max_length=MAX_NAME, unique=True)
    credit = models.TextField(blank=True, help_text="Who made it, and under what licence.")
    published = models.BooleanField(default=False)
    model_labelled = models.BooleanField(default=False, help_text="A model made its labels, not a person.")

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name


class Inventory(Publishable):
    """One set of senses."""

    class Meta:
        verbose_name_plural = "inventories"


def natural_order(label: str) -> list[str | int]:
    """A sort key that puts 2(1a) before 10(4)."""
    return [int(part) if odd % 2 else part for odd, part in enumerate(re.split(r"([0-9]+)", label))]


class Sense(models.Model):
    class Status(models.TextChoices):
        ACTIVE = "active"
        PROVISIONAL = "provisional"  # an import used the label, and no one has defined it

    inventory = models.ForeignKey(Inventory, models.CASCADE, related_name="senses", db_index=False)
    preposition = models.CharField(max_length=MAX_NAME)
    label = models.CharField(max_length=MAX_NAME)
    definition = models.TextField(blank=True)
    status = models.CharField(max_length=20, choices=Status, default=Status.ACTIVE)
    version = models.PositiveIntegerField(default=1, help_text="Goes up with each edit, of its box too.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["inventory", "preposition", "label"], name="one_sense_for_a_label"
            )
        ]

    def __str__(self) -> str:
        return f"{self.preposition} {self.label}"

    @property
    def provisional(self) -> bool:
        return self.status == self.Status.PROVISIONAL


class PatternBox(models.Model):
    """How a sense behaves. An unticked box may only mean that no one has filled it in."""

    sense = models.OneToOneField(Sense, models.CASCADE, primary_key=True, related_name="box")

    complement = models.TextField(blank=True)
    common_noun = models.BooleanField(default=False)
    proper_noun = models.BooleanField(default=False)
    wh_clause = models.BooleanField("WH clause", default=False)
    ing_clause = models.BooleanField("-ing clause", default=False)
    lexical_set = models.TextField(blank=True)
    complement_selectors = models.TextField(blank=True)
    category = models.TextField(blank=True)

    governor = models.TextField(blank=True)
    governor_noun = models.BooleanField("noun", default=False)
    governor_verb = models.BooleanField("verb", default=False)
    governor_adjective = models.BooleanField("adjective", default=False)
    governor_selectors = models.TextField(blank=True)
    governor_class = models.TextField("semantic class", blank=True)

    tpp_class = models.TextField("TPP class", blank=True)
    subclass = models.TextField(blank=True)
    class_status = models.BooleanField("placed in the class analysis", default=False)
    tpp_relation = models.TextField("TPP relation", blank=True)
    supersense = models.TextField(blank=True)
    cluster = models.TextField(blank=True)
    relation = models.TextField(blank=True)

    syntactic_positions = models.TextField(blank=True)
    quirk_reference = models.TextField("Quirk reference", blank=True)
    substitutes = models.TextField("substitutable prepositions", blank=True)
    sense_relation = models.TextField(blank=True)
    comment = models.TextField(blank=True)

    class Meta:
        verbose_name_plural = "pattern boxes"

    def __str__(self) -> str:
        return f"pattern box of {self.sense}"

    def contents(self) -> dict[str, str | bool]:
        return {name: getattr(self, name) for name in BOX_FIELDS}


BOX_FIELDS = [field.name for field in PatternBox._meta.fields if not field.primary_key]

SYNTACTIC_POSITIONS = {
    "1": "noun postmodifier",
    "2a": "adjunct",
    "2b": "subjunct",
    "2c": "disjunct",
    "2d": "conjunct",
    "3a": "verb complement",
    "3b": "adjective complement",
}
