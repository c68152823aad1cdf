"""Work done in the background. These rows are the truth; a message only carries a step's id."""

from django.db import models

from annotations.models.people import User


class Job(models.Model):
    class State(models.TextChoices):
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    class Queue(models.TextChoices):
        LONG = "long"
        QUICK = "quick"
        COMMAND = "command"  # no messages: the command that made the job runs its steps

    title = models.TextField()
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    queue = models.CharField(max_length=10, choices=Queue)
    state = models.CharField(max_length=10, choices=State, default=State.RUNNING, db_index=True)
    subject = models.JSONField(
        default=dict, help_text="What it works on: kind, inventory, model, preposition."
    )
    files = models.JSONField(default=list, help_text="Names in the storage, deleted when the job ends.")
    result = models.JSONField(default=dict, help_text="The sum of its steps' results.")
    message = models.TextField(blank=True, help_text="Why it failed.")
    started_at = models.DateTimeField(auto_now_add=True)
    ended_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.title

    @property
    def running(self) -> bool:
        return self.state == self.State.RUNNING


class Step(models.Model):
    """Some seconds of work that is safe to repeat. It waits for every step of an earlier stage."""

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"

    job = models.ForeignKey(Job, models.CASCADE, related_name="steps", db_index=False)
    stage = models.PositiveSmallIntegerField()
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    attempts = models.PositiveSmallIntegerField(default=0)
    sent_at = models.DateTimeField(null=True)
    lease_until = models.DateTimeField(null=True)
    note = models.TextField(help_text="What it is doing, in words.")
    action = models.CharField(max_length=50)
    result = models.JSONField(default=dict)
    arguments = models.JSONField()

    class Meta:
        indexes = [models.Index(fields=["job", "state", "stage"], name="steps_of_a_job")]

    def __str__(self) -> str:
        return self.note


class Worker(models.Model):
    """The heartbeat of one `pdep serve` or `pdep worker`."""

    name = models.CharField(max_length=300, primary_key=True)
    processes = models.PositiveSmallIntegerField()
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name
