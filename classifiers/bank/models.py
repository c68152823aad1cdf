"""What the bank teaches about one preposition. It is worked out on first use, and kept in the cache."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

import orjson

from classifiers import encoding, features
from classifiers.bank import entries
from classifiers.core import resources
from classifiers.core.resources import LanguageResource
from classifiers.core.sources import Files, Progress
from classifiers.parsing import parse, parser_name
from classifiers.recipes import Background, Examples, Recipe
from classifiers.recipes.examples import context_at
from classifiers.text.parses import Parse

VERSION = 2
"""Raise this whenever the same sentences would give another classifier, so that it is made again."""
CLASSIFIER, PARSES, VECTORS = "classifier.npz", "parses.json", "vectors.bin"


def label_of(preposition: str, sense: str) -> str:
    """A classifier's label, which no other preposition has.

    >>> label_of("in front of", "1(1)")
    'in front of:1(1)'
    """
    return f"{preposition}:{sense}"


@dataclass(frozen=True)
class BankModel:
    preposition: str
    recipe: Recipe
    """`best` or `core`."""
    title: str = "the example bank"

    @property
    def sentences(self) -> list[tuple[str, entries.BankSentence]]:
        """Each with the label of its sense, in the order of `examples`."""
        return [(sense.label, one) for sense in entries.senses(self.preposition) for one in sense.sentences]

    @property
    def digest(self) -> str:
        """A hash of everything that the classifier is made from."""
        sources = [VERSION, features.VERSION, parser_name(), self.recipe.settings, self.sentences]
        return hashlib.sha256(orjson.dumps(sources, default=list)).hexdigest()

    def stored(self, progress: Progress | None = None) -> bytes:
        """The classifier, for `recipes.load`. Its labels are made by `label_of`."""
        return (self._folder(progress) / CLASSIFIER).read_bytes()

    def examples(self, progress: Progress | None = None) -> Examples:
        folder = self._folder(progress)
        stored = zip(self.sentences, orjson.loads((folder / PARSES).read_bytes()), strict=True)
        contexts = [
            context_at(self.preposition, Parse.from_bytes(text, bytes.fromhex(data)), start, end)
            for (_, (text, start, end)), data in stored
        ]
        if not self.recipe.encoder:
            return Examples.of(contexts)
        numbers = encoding.scheme_of(self.recipe.encoder).from_bytes((folder / VECTORS).read_bytes())
        return Examples.of(contexts, numbers.reshape(len(contexts), -1))

    @property
    def is_learnt(self) -> bool:
        """Whether it is in the cache, so that using it takes no time."""
        return self._resource.present

    @property
    def _resource(self) -> LanguageResource:
        name = re.sub(r"\W", "_", self.preposition)
        return LanguageResource(
            f"the model of “{self.preposition}”", f"bank/{name}-{self.digest[:16]}", CLASSIFIER, (self,)
        )

    def _folder(self, progress: Progress | None) -> Path:
        resource = self._resource
        resources.provide(resource, progress)
        return resource.path

    def files(self, scratch: Path, progress: Progress) -> Files:
        resources.fetch_missing(progress)
        senses, sentences = zip(*self.sentences, strict=True)
        progress(f"Learning “{self.preposition}” from {len(sentences):,} model-written sentences")
        parses = parse([sentence.text for sentence in sentences])
        yield PARSES, orjson.dumps([parsed.to_bytes().hex() for parsed in parses])

        located = zip(parses, sentences, strict=True)
        examples = Examples.of(
            [context_at(self.preposition, one, start, end) for one, (_, start, end) in located]
        )
        if encoder := self.recipe.encoder:
            vectors = encoding.encode(encoder, examples.contexts, every_core=True)
            examples = examples._replace(vectors=vectors)
            yield VECTORS, encoding.scheme_of(encoder).to_bytes(vectors)

        background = Background(examples, [[label_of(self.preposition, sense)] for sense in senses])
        yield CLASSIFIER, self.recipe.fit(Examples.of([]), [], background=background).to_bytes()
