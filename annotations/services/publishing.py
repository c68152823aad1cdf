"""Who may read an inventory or a corpus, and which go together."""

from django.db import transaction

from annotations.models import Change, Corpus, Inventory, Role
from annotations.permissions import Actor


def set_published(actor: Actor, thing: Inventory | Corpus, published: bool) -> None:
    actor.require(Role.EDITOR)
    with transaction.atomic():
        if type(thing).objects.filter(id=thing.id, published=not published).update(published=published):
            what = f"the {thing._meta.verbose_name} {thing}"
            summary = f"Published {what}" if published else f"Made {what} private"
            Change.objects.create(author_id=actor.user_id, summary=summary)


def open_corpus(actor: Actor, inventory: Inventory, corpus: Corpus) -> None:
    """Show the corpus's instances in the inventory, to be tagged with its senses."""
    actor.require(Role.EDITOR)
    inventory.corpora.add(corpus)
