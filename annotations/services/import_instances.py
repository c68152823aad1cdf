"""The corpus's part of an import: sentences, instances and their tags."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import orjson

from annotations.database import insert
from annotations.formats.choices import write_choice
from annotations.formats.records import Choice, InstanceRecord, Place, Problem, TagRecord
from annotations.models import Corpus, Instance, Inventory, Sentence, Tag
from annotations.permissions import Actor
from annotations.queries.answers import spell
from annotations.queries.dictionary import senses_of
from annotations.services.answers import answer_for
from annotations.services.changes import writing

IMPORT_KEY = ("sentence_id", "corpus_id", "preposition", "source_id", "given_offset")
COLUMNS = (*IMPORT_KEY, "start", "end", "given_sense", "metadata", "features_version")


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
        self._answers: dict[tuple[str, Choice], int] = {}
        self._senses: dict[str, dict[str, int]] = {}

    def add_instances(self, records: Sequence[InstanceRecord]) -> None:
        digests = [Sentence.digest_of(record.sentence) for record in records]
        texts = dict(zip(digests, (record.sentence for record in records), strict=True))
        with writing(self.inventory):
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
                (*key, *(new.span or (None, None)), new.given_sense, orjson.dumps(new.metadata).decode(), 0)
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
        with writing(self.inventory):
            self.inventory.corpora.add(*corpora)
            self._tag(tags)

    def _answer(self, preposition: str, choice: Choice) -> int:
        if (preposition, choice) not in self._answers:
            if preposition not in self._senses:
                self._senses[preposition] = dict(
                    senses_of(self.inventory, preposition).values_list("label", "id")
                )
            senses = [self._senses[preposition][label] for label in choice.labels]
            self._answers[preposition, choice] = answer_for(self.inventory, senses, choice.mark)
        return self._answers[preposition, choice]

    def _tag(self, tags: Sequence[tuple[int, str, Choice, Place]]) -> None:
        stored = self.inventory.tags.filter(instance__in=[instance for instance, *_ in tags])
        existing = {
            key: (answer, origin)
            for key, answer, origin in stored.values_list("instance", "answer", "origin")
        }
        imported = Tag.Origin.IMPORTED.value
        rows, disputed = [], []
        for instance, preposition, choice, place in tags:
            answer = self._answer(preposition, choice)
            if instance not in existing:
                existing[instance] = (answer, imported)
                rows.append((instance, self.inventory.id, answer, imported, self.actor.user_id))
            elif existing[instance][0] != answer and existing[instance][1] == imported:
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
