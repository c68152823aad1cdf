"""Experiments, and what they found."""

from django.db import models

from annotations.models.corpora import Instance
from annotations.models.dictionary import Inventory
from annotations.models.people import User


class Experiment(models.Model):
    """One run of a method. It names senses and corpora as they were then, and never changes once done."""

    inventory = models.ForeignKey(Inventory, models.CASCADE, related_name="experiments")
    kind = models.CharField(max_length=50)
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    started_at = models.DateTimeField(auto_now_add=True)
    corpora = models.JSONField(help_text="Their names.")
    settings = models.JSONField(help_text="With the seed.")
    versions = models.JSONField(help_text="Of the libraries, and of the features.")
    data = models.JSONField(default=dict, help_text="How many instances it read, and a digest of them.")
    report = models.BinaryField(null=True, help_text="JSON, which keeps the order of its keys here.")

    def __str__(self) -> str:
        return f"experiment {self.id}"


class Finding(models.Model):
    """What one step found. An experiment that is taken up again does only the parts that have none."""

    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="findings", db_index=False)
    part = models.TextField()
    instances = models.PositiveIntegerField()
    digest = models.CharField(max_length=64, help_text="Of the instances and labels that it read.")
    result = models.BinaryField(help_text="JSON, which keeps the order of its keys here.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["experiment", "part"], name="one_finding")]

    def __str__(self) -> str:
        return self.part


class Outcome(models.Model):
    """What an experiment's classifier made of an instance that it had not seen."""

    pk = models.CompositePrimaryKey("experiment", "instance")
    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="outcomes", db_index=False)
    instance = models.ForeignKey(Instance, models.CASCADE, related_name="+")
    given = models.TextField(help_text="The label. Of alternatives, the one that was predicted or the first.")
    predicted = models.TextField()
    right = models.BooleanField()

    def __str__(self) -> str:
        return f"outcome for instance {self.instance_id}"
