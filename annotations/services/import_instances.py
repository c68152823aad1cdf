"""The corpus's part of an import: sentences, instances and their tags."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import orjson
from django.db.models import Sum

from annotations.database import insert
from annotations.formats.choices import write_choice
from annotations.formats.records import Choice, InstanceRecord, Place, Problem, TagRecord
from annotations.models import Corpus, Instance, Inventory, Sense, Sentence, Tag
from annotations.permissions import Actor
from annotations.queries.answers import spell
from annotations.queries.blindness import veiled
from annotations.services.answers import answer_for
from annotations.services.changes import writing
from annotations.services.import_senses import senses_by_label

IMPORT_KEY = ("sentence_id", "corpus_id", "preposition", "source_id", "given_offset")
COLUMNS = (*IMPORT_KEY, "start", "end", "given_sense", "metadata", "corrections", "features_version")


class InstanceWriter:
    """Writes one import's batches, each in a transaction of its own, and keeps count."""

    def __init__(
        self, actor: Actor, inventory: Inventory, corpora: Mapping[str, Corpus], key_corpus: str
    ) -> None:
        self.actor = actor
        self.inventory = inventory
        self.corpus_ids = {given: corpus.id for given, corpus in corpora.items()}
        self.key_corpus = key_corpus
        self.instances = 0
        self.tags = 0
        self.problems: list[Problem] = []
        self._places: dict[int, Place] = {}
        self._answers: dict[tuple[str, Choice], int | None] = {}
        self._senses: dict[tuple[str, str], Sense] = {}
        self._versions: object = None
        hidden = veiled(actor)
        self._veil = set() if hidden is None else set(hidden.values_list("id", flat=True))

    def add_instances(self, records: Sequence[InstanceRecord]) -> None:
        digests = [Sentence.digest_of(record.sentence) for record in records]
        texts = dict(zip(digests, (record.sentence for record in records), strict=True))
        with writing(self.actor, self.inventory):
            # Sorted, so that two imports of the same sentences take their locks in the same order.
            insert(Sentence, ["digest", "text"], sorted(texts.items()))
            stored = Sentence.objects.filter(digest__in=texts).values_list("digest", "id")
            sentences = {bytes(digest): key for digest, key in stored}
            keys = [
                (
                    sentences[digest],
                    self.corpus_ids[new.corpus],
                    new.preposition,
                    new.source_id,
                    new.given_offset,
                )
                for digest, new in zip(digests, records, strict=True)
            ]
            rows = (
                (
                    *key,
                    *(new.span or (None, None)),
                    new.given_sense,
                    orjson.dumps(new.metadata).decode(),
                    "{}",
                    0,
                )
                for key, new in zip(keys, records, strict=True)
            )
            self.instances += insert(Instance, COLUMNS, rows)
            found = Instance.objects.filter(sentence__in=sentences.values()).values_list("id", *IMPORT_KEY)
            ids = {row[1:]: row[0] for row in found}
            tags = []
            for key, record in zip(keys, records, strict=True):
                if (first := self._places.setdefault(ids[key], record.place)) is not record.place:
                    self.problems.append(Problem(record.place, f"This repeats {first}, and is stored once."))
                if record.choice:
                    tags.append((ids[key], record.preposition, record.choice, record.place))
            self._tag(tags)

    def add_keys(self, records: Sequence[TagRecord]) -> None:
        instances = Instance.objects.filter(
            preposition__in={record.preposition for record in records},
            source_id__in={record.source_id for record in records},
        )
        if self.key_corpus:
            instances = instances.filter(corpus__name=self.key_corpus)
        found = defaultdict(list)
        for preposition, source_id, *instance in instances.values_list(
            "preposition", "source_id", "id", "corpus"
        ):
            found[preposition, source_id].append(instance)
        tags, corpora = [], set()
        for record in records:
            matches = found[record.preposition, record.source_id]
            if len(matches) == 1:
                tags.append((matches[0][0], record.preposition, record.choice, record.place))
                corpora.add(matches[0][1])
            else:
                where = self.key_corpus or "The site"
                subject = f'{where} has {len(matches) or "no"} instances of "{record.preposition}"'
                advice = (
                    "Check the corpus." if matches else "Import the sentences first, or check the corpus."
                )
                self.problems.append(
                    Problem(record.place, f'{subject} with the id "{record.source_id}". {advice}')
                )
        with writing(self.actor, self.inventory):
            self.inventory.corpora.add(*corpora)
            self._tag(tags)

    def _answer(self, preposition: str, choice: Choice) -> int | None:
        """None if its senses have all been retired."""
        if (preposition, choice) not in self._answers:
            named = (self._senses[self.inventory.owner(preposition), label] for label in choice.labels)
            senses = [sense.id for sense in named if sense.live]
            answer = (
                answer_for(self.inventory, senses, choice.mark, choice.exploitation)
                if senses or choice.mark
                else None
            )
            self._answers[preposition, choice] = answer
        return self._answers[preposition, choice]

    def _refresh_senses(self) -> None:
        """An editor may reshape them between two batches."""
        if (versions := self.inventory.senses.aggregate(Sum("version"))) != self._versions:
            self._versions, self._senses, self._answers = versions, senses_by_label(self.inventory), {}

    def _tag(self, tags: Sequence[tuple[int, str, Choice, Place]]) -> None:
        self._refresh_senses()
        stored = self.inventory.tags.filter(instance__in=[instance for instance, *_ in tags])
        existing: dict[int, tuple[int | None, str]] = {
            key: (answer, origin)
            for key, answer, origin in stored.values_list("instance", "answer", "origin")
        }
        imported = Tag.Origin.IMPORTED.value
        rows, disputed, veil = [], [], self._veil
        for instance, preposition, choice, place in tags:
            answer = self._answer(preposition, choice)
            if answer is None and instance not in existing:
                self.problems.append(
                    Problem(place, f"The sense {write_choice(choice)} is retired, so this has no tag.")
                )
            elif instance not in existing:
                existing[instance] = (answer, imported)
                rows.append((instance, self.inventory.id, answer, imported, self.actor.user_id))
            elif (
                existing[instance][0] != answer and existing[instance][1] == imported and instance not in veil
            ):
                disputed.append((place, existing[instance][0], choice))
        self.tags += insert(Tag, ["instance_id", "inventory_id", "answer_id", "origin", "author_id"], rows)
        spelt = spell(kept for _, kept, _ in disputed)
        self.problems += [
            Problem(
                place,
                f"The instance is tagged {spelt[kept]} already, so {write_choice(choice)} was not taken.",
            )
            for place, kept, choice in disputed
        ]
