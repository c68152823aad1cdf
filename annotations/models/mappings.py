"""Mappings, which link the senses of one inventory to those of another."""

from django.db import models

from annotations.models.dictionary import Inventory, Sense


class Link(models.Model):
    """A sense of another inventory counts as this one. A mapping is all the links from one inventory."""

    inventory = models.ForeignKey(Inventory, models.CASCADE, related_name="links", help_text="The target's.")
    source = models.ForeignKey(Sense, models.CASCADE, related_name="+", db_index=False)
    # One that an editor takes away stays, with no target, so that the next import does not put it back.
    target = models.ForeignKey(Sense, models.CASCADE, null=True, related_name="+")
    model_labelled = models.BooleanField(default=False, help_text="A model chose it, not a person.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "inventory"], name="one_link")]

    def __str__(self) -> str:
        return f"link from sense {self.source_id}"
