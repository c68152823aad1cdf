"""A small whole text of our own, for tests that search one."""

import pytest

from annotations.formats.texts.documents import TextOptions
from annotations.models import Corpus, Document
from annotations.permissions import OPERATOR
from annotations.queries.corpora.text_lines import lines
from annotations.queries.corpora.text_search import TextSearch
from annotations.queries.tagging.opening import open_scope
from annotations.services.corpora.sampling import plan_sample
from annotations.services.imports.importing import InputFile
from tests.sample import run

DOCUMENTS = {
    "news.txt": [
        "The party talked over the weekend.",
        "Art depends on money, and art needs time.",
        "We didn't fly over the lake.",
        "=1+1 was <b>written</b> on a wall.",
    ],
    "tales.txt": [
        "They did n't depend on luck.",
        "A hawk flew over the barn.",
        "Her book on art sold at the café.",
    ],
}
SENTENCES = [sentence for own in DOCUMENTS.values() for sentence in own]


class WholeText:
    """The corpus `text` in the inventory `pdep`, with a sample of one *over* and one *on*."""

    def __init__(self, inventory):
        texts = {name: "\n".join(own).encode() for name, own in DOCUMENTS.items()}
        files = [InputFile.of_bytes(name, text) for name, text in texts.items()]
        run(
            plan_sample(
                OPERATOR,
                inventory,
                "text",
                files,
                size=1,
                prepositions=["over", "on"],
                options=TextOptions(by_line=True),
            )
        )
        self.inventory, self.corpus = inventory, Corpus.objects.get(name="text")
        Document.objects.filter(name="news.txt").update(metadata={"genre": "News"})

    def search(self, selector, actor=OPERATOR, **thinning):
        return TextSearch(open_scope(actor, "pdep"), selector, **thinning)

    def lines(self, selector, order="corpus", **thinning):
        search = self.search(selector, **thinning)
        return lines(search, list(search.ordered(order)))

    def matches(self, selector, order="corpus"):
        """Each line's position in SENTENCES, and its match."""
        return [(SENTENCES.index(line.sentence), line.parts[1]) for line in self.lines(selector, order)]


@pytest.fixture
def whole_text(sample):
    return WholeText(sample.inventory)
