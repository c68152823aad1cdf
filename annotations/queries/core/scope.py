"""A set of instances that someone has open, as that person may see them.

Every read of tags, notes and predictions for a person goes through here, so that drafts and blind
rounds are hidden in one place. A scope keeps what it has read, and lasts for one request.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.db.models import Case, Exists, F, FilteredRelation, OuterRef, Q, QuerySet, Value, When
from django.utils.functional import cached_property

from annotations.database import among
from annotations.models import (
    Answer,
    Batch,
    Corpus,
    HeldOut,
    Instance,
    Inventory,
    Note,
    Prediction,
    Role,
    Tag,
    TrainedModel,
)
from annotations.permissions import Actor
from annotations.queries.core import catalogue
from annotations.queries.core.answers import AnswerText, answer_texts, answers_outside_statuses
from annotations.queries.core.blindness import hidden_by_round


class TargetRow(NamedTuple):
    """The few columns of an instance that counting needs."""

    id: int
    corpus: int
    sentence: int
    start: int | None
    answer: int | None
    preposition: str

    @property
    def place(self) -> tuple[int, int | None, str]:
        """Where the target stands. It is the same for the target's copies in other corpora."""
        return self.sentence, self.start, self.preposition


def targets_of(instances: QuerySet[Any]) -> list[TargetRow]:
    """The instances as `TargetRow`s, in the order of their ids."""
    return list(map(TargetRow._make, sorted(instances.values_list(*TargetRow._fields))))


def places_of(instances: QuerySet[Any]) -> set[tuple[int, int | None, str]]:
    """Each instance's `TargetRow.place`."""
    return set(instances.values_list("sentence", "start", "preposition"))


@dataclass(frozen=True)
class Scope:
    actor: Actor
    inventory: Inventory
    corpora: Sequence[Corpus]
    preposition: str = ""  # empty: every preposition
    batch: Batch | None = None  # only its instances
    own_share: bool = False  # and of those, only the actor's
    chosen_model: TrainedModel | None = None
    selectors: tuple[str, ...] = field(
        default=(), kw_only=True
    )  # all must hold; `selectors.narrow` adds them
    conditions: tuple[Callable[["Scope"], Q], ...] = field(default=(), kw_only=True)  # one for each
    whole: "Scope | None" = field(default=None, kw_only=True)  # the scope that the selectors narrow

    def widened(self) -> "Scope":
        return self.whole or self

    @property
    def judging(self) -> bool:
        """Whether this is the actor's share of a blind round, where their judgements stand for the tags."""
        return self.own_share and self.batch is not None and self.batch.blind

    @cached_property
    def hidden_ids(self) -> QuerySet[Any] | None:
        return self.whole.hidden_ids if self.whole else hidden_by_round(self.actor)

    @cached_property
    def model(self) -> TrainedModel | None:
        """Whose predictions are the suggestions: the one chosen, or else the one trained last."""
        if self.whole:
            return self.whole.model
        recent = [self.chosen_model] if self.chosen_model else None
        return next(
            iter(recent or catalogue.recent_models(self.actor, self.inventory, self.preposition)), None
        )

    def _tag_columns(self) -> dict[str, Any]:
        columns = {"answer": "tag__answer", "origin": "tag__origin", "tagger": "tag__author"}
        hidden = Q() if self.hidden_ids is None else Q(id__in=self.hidden_ids)
        if not self.actor.has(Role.READER):
            hidden |= Q(tag__answer__in=answers_outside_statuses(self.inventory, self.actor.sense_statuses))
        shown: dict[str, Any] = {}
        for name, column in (columns | {"sense_as_given": "given_sense"}).items():
            shown[name] = Case(When(hidden, then=Value(None)), default=F(column)) if hidden else F(column)
        return shown | ({"answer": F("own__judgement")} if self.judging else {})

    @cached_property
    def _filters(self) -> list[Q]:
        """Made once, since some conditions read the sentences."""
        return [condition(self) for condition in self.conditions]

    def instances(self) -> QuerySet[Any]:
        """Each has its tag's `answer`, `origin` and `tagger`, which are None where it has none to show."""
        found: QuerySet[Any] = Instance.objects.filter(corpus__in=self.corpora)
        if self.preposition:
            found = found.filter(preposition=self.preposition)
        found = found.annotate(tag=FilteredRelation("tags", condition=Q(tags__inventory=self.inventory)))
        if self.own_share:
            own = Q(assignments__batch=self.batch, assignments__user=self.actor.user_id)
            found = found.annotate(own=FilteredRelation("assignments", condition=own)).filter(
                own__isnull=False
            )
        elif self.batch:
            found = found.filter(id__in=self.batch.assignments.values("instance"))
        found = found.annotate(**self._tag_columns())
        return found.filter(*self._filters)

    def _without_hidden(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        return rows if self.hidden_ids is None else rows.exclude(instance__in=self.hidden_ids)

    def notes(self) -> QuerySet[Note]:
        """The notes of the whole inventory. Visitors who are not signed in see none."""
        return self._without_hidden(
            self.inventory.notes.all() if self.actor.has(Role.READER) else Note.objects.none()
        )

    def _of_the_model(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        """The model's rows for the open instances, except those that name a sense which is gone or hidden."""
        if self.model is None:
            return rows.none()
        fits = self.model.fits.filter(current=True)
        rows = rows.filter(instance__corpus__in=self.corpora)
        if self.preposition:
            fits = fits.filter(preposition=self.inventory.owner(self.preposition))
            rows = rows.filter(instance__preposition=self.preposition) if self.inventory.shared else rows
        if self.selectors or self.batch:
            rows = rows.filter(instance__in=self.instances().values("id"))
        unusable = answers_outside_statuses(self.inventory, self.actor.sense_statuses)
        return self._without_hidden(rows.filter(fit__in=fits).exclude(answer__in=unusable))

    def predictions(self) -> QuerySet[Prediction]:
        """The model's predictions for the open instances.

        A prediction is left out if it only repeats a tag that the fit learnt, and that has been taken off
        since.
        """
        tags = Tag.objects.filter(inventory=self.inventory, answer__isnull=False)
        own_tag = tags.filter(instance=OuterRef("instance"))
        tag_of_a_copy = tags.filter(
            instance__sentence=OuterRef("instance__sentence"), instance__start=OuterRef("instance__start")
        )
        grounded = Q(seen=False) | Exists(own_tag) | Exists(tag_of_a_copy)
        return self._of_the_model(Prediction.objects.filter(grounded))

    def held_out(self) -> QuerySet[HeldOut]:
        return self._of_the_model(HeldOut.objects.all())

    @cached_property
    def targets(self) -> list[TargetRow]:
        """The open instances as `TargetRow`s, in the order of their ids."""
        if self.whole:
            matching = set(self.instances().values_list("id", flat=True))
            return [target for target in self.whole.targets if target.id in matching]
        return targets_of(self.instances())

    def pinned_ids(self) -> set[int]:
        return set(self.inventory.pins.values_list("instance", flat=True))

    def tagged_with(self, sense_ids: Collection[int] | None) -> QuerySet[Any]:
        """The instances with any of these senses, or with any tag."""
        if sense_ids is None:
            return self.instances().filter(answer__isnull=False)
        answers = Answer.senses.through.objects.filter(sense__in=list(sense_ids))
        return self.instances().filter(answer__in=list(answers.values_list("answer", flat=True)))

    def counted(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        """The tagged `rows` that are counted.

        A target that stands in several corpora counts once, and the copy that counts may be outside `rows`.
        """
        if len(self.corpora) < 2:
            return rows
        earlier = Instance.objects.filter(sentence=OuterRef("sentence"), id__lt=OuterRef("id"))
        alike = earlier.exclude(corpus=OuterRef("corpus")).filter(Q(start=OuterRef("start")) | Q(start=None))
        sentences = among(set(rows.filter(Exists(alike)).values_list("sentence", flat=True)))
        near = targets_of(self.widened().tagged_with(None).filter(sentence__in=sentences))
        copies = set(near).difference(counted_once(near))
        return rows.exclude(id__in=among(copy.id for copy in copies)) if copies else rows

    @cached_property
    def distinct_targets(self) -> list[TargetRow]:
        return counted_once(self.targets)

    @cached_property
    def answers(self) -> dict[int | None, AnswerText]:
        """What each answer says, by its id. It covers at least the answers of the targets."""
        return self.whole.answers if self.whole else answer_texts({target.answer for target in self.targets})


def counted_once(targets: Sequence[TargetRow]) -> list[TargetRow]:
    """Where the same target stands in several corpora, keep one corpus's copies: the first with a tag."""
    if len({target.place for target in targets}) == len(targets):
        return list(targets)
    home = {target.place: target.corpus for target in reversed(targets)}
    home |= {target.place: target.corpus for target in reversed(targets) if target.answer}
    return [target for target in targets if home[target.place] == target.corpus]
