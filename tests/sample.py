"""A small dictionary and corpus of our own, for tests that run in this process."""

import pytest
from rest_framework.test import APIClient

from annotations.formats.core.choices import read_choice
from annotations.formats.core.records import InstanceRecord, Place, SenseRecord
from annotations.models import Instance, Job, Role
from annotations.permissions import OPERATOR, Actor
from annotations.queries.core.scope import Scope
from annotations.queries.core.selectors import narrow
from annotations.queries.tagging.concordance import lines
from annotations.services import steps
from annotations.services.core import jobs
from annotations.services.core.answers import Chosen
from annotations.services.imports.importing import Contents, write_contents
from annotations.services.learning.keeping_up import keep_up
from annotations.services.learning.parsing import plan_parse
from annotations.services.learning.training import plan_training
from annotations.services.site.people import add, new_token
from annotations.services.tagging.tagging import tag

SENSES = {"1(1)": "higher than", "2(1a)": "so as to cover", "10(2)": "during"}
SENTENCES = [
    ("A lamp hung [over] the table.", "1(1)"),
    ("A hawk hovered [over] the barn.", "1(1)"),
    ("She spread a cloth [over] the table.", "2(1a)"),
    ("We talked [over] the weekend.", "10(2)"),
    ("The lake froze [over] the winter.", ""),
    ("Prices rose [over] the decade.", ""),
    ("A flag flew [over] the castle.", ""),
]


def record(marked, sense="", corpus="notes", source_id=None):
    start, end = marked.index("["), marked.index("]") - 1
    sentence = marked.replace("[", "", 1).replace("]", "", 1)
    name, choice = sentence[start:end].lower(), read_choice(sense)
    place = Place("notes.xml", len(marked))
    return InstanceRecord(
        corpus, name, source_id or sentence, sentence, (start, end), choice, start, sense, {}, place
    )


def load(*records, **options):
    contents = Contents()
    contents.add(records)
    return write_contents(OPERATOR, contents, lambda note: None, origin="a test", **options)


def finish(job):
    """Run a job's steps here and now, as a worker would."""
    while job.running:
        for step in jobs.ready_steps(job.id):
            steps.run(step.id)
        job.refresh_from_db()
    return job


def run(plan):
    job = finish(jobs.create(plan, Job.Queue.COMMAND))
    assert job.state == "done", job.message
    return job.result


def settle():
    """Let the supervisor and the workers do all that they would."""
    keep_up()
    while job := Job.objects.filter(state="running").first():
        assert finish(job).state == "done", job.message
        keep_up()


class Sample:
    """*over* in the inventory `pdep` and the corpus `notes`."""

    def __init__(self):
        senses = [SenseRecord("over", label, definition) for label, definition in SENSES.items()]
        report = load(*senses, *(record(*pair) for pair in SENTENCES))
        self.inventory, [self.corpus] = report.inventories[0], report.corpora
        self.ids = list(Instance.objects.order_by("id").values_list("id", flat=True))
        self.untagged = self.ids[4:]

    def sense(self, label):
        return self.inventory.senses.get(preposition="over", label=label)

    def scope(self, *selectors, actor=OPERATOR):
        return narrow(
            Scope(actor, self.inventory, list(self.inventory.corpora.order_by("name")), "over"), *selectors
        )

    def matching(self, selector, actor=OPERATOR):
        """Positions in SENTENCES."""
        return [self.ids.index(target.id) for target in self.scope(selector, actor=actor).targets]

    def tag(self, positions, *labels, actor=OPERATOR, **more):
        return tag(actor, self.inventory, [self.ids[n] for n in positions], Chosen(labels, **more))

    def tags(self, actor=OPERATOR):
        return [str(line.tag) for line in lines(self.scope(actor=actor), self.ids)]

    def parse(self):
        return run(plan_parse(OPERATOR, Instance.objects.all(), "all"))

    def train(self, name="m", recipe="litkowski", **options):
        return run(plan_training(OPERATOR, self.inventory, name, [self.corpus], recipe=recipe, **options))


@pytest.fixture
def sample(db):
    return Sample()


@pytest.fixture
def people(db):
    """One person in each role, named after it."""
    return {role: add(OPERATOR, role, role) for role in Role.values}


@pytest.fixture
def actors(people):
    return {role: Actor.of(user) for role, user in people.items()}


@pytest.fixture
def api(people):
    """Gives a REST client with the token of the person in a role, or with none."""

    def client(role=None):
        made = APIClient()
        made.default_format = "json"
        if role:
            made.credentials(HTTP_AUTHORIZATION=f"Token {new_token(OPERATOR, people[role])}")
        return made

    return client
