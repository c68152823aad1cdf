"""Trained models and what they predict."""

from django.db import models

from annotations.formats.limits import MAX_NAME
from annotations.models.corpora import Corpus, Instance
from annotations.models.dictionary import Inventory
from annotations.models.people import User
from annotations.models.tags import Answer


class TrainedModel(models.Model):
    """A name for a set of fits."""

    name = models.CharField(max_length=MAX_NAME, unique=True)
    inventory = models.ForeignKey(Inventory, models.CASCADE, related_name="trained_models")

    def __str__(self) -> str:
        return self.name


class Fit(models.Model):
    """A classifier for one preposition. Training again makes a new fit, and never changes this one.

    A fit that has been replaced loses its weights and predictions, and stays for the tags that cite it.
    """

    model = models.ForeignKey(TrainedModel, models.CASCADE, related_name="fits")
    preposition = models.CharField(max_length=MAX_NAME)
    current = models.BooleanField(default=True)
    trained_at = models.DateTimeField(auto_now_add=True)
    recipe = models.CharField(max_length=50)
    settings = models.JSONField()
    versions = models.JSONField(help_text="Of the libraries that made it.")
    corpora = models.ManyToManyField(Corpus, related_name="fits")
    senses = models.JSONField(default=list, help_text="The ids of those that there were to choose from.")
    digest = models.CharField(max_length=64, help_text="Of everything that it was made from.")
    instance_count = models.PositiveIntegerField()
    feature_count = models.PositiveIntegerField()
    commonest = models.ForeignKey(Answer, models.CASCADE, related_name="+")
    weights = models.FileField(upload_to="fits", max_length=255)
    targets = models.FileField(
        upload_to="fits", max_length=255, help_text="The sentence and offset of each training instance."
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["model", "preposition"], condition=models.Q(current=True), name="one_current_fit"
            )
        ]

    def __str__(self) -> str:
        return f"{self.model} for {self.preposition}"


class Prediction(models.Model):
    """Never changes a tag: a person accepts it."""

    fit = models.ForeignKey(Fit, models.CASCADE, related_name="predictions", db_index=False)
    instance = models.ForeignKey(Instance, models.CASCADE, related_name="predictions")
    answer = models.ForeignKey(Answer, models.CASCADE, related_name="+", db_index=False)
    runner_up = models.ForeignKey(Answer, models.CASCADE, null=True, related_name="+", db_index=False)
    lead = models.FloatField(help_text="The answer's score less the runner-up's. Not a probability.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["fit", "instance"], name="one_prediction_from_a_fit")]

    def __str__(self) -> str:
        return f"prediction for instance {self.instance_id}"


class Skip(models.Model):
    """An instance that one person has put aside in the review queue."""

    pk = models.CompositePrimaryKey("instance", "inventory", "user")
    instance = models.ForeignKey(Instance, models.CASCADE, related_name="skips", db_index=False)
    inventory = models.ForeignKey(Inventory, models.CASCADE, related_name="+", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)

    def __str__(self) -> str:
        return f"skip of instance {self.instance_id}"
