"""The part of an import that only our own JSON has: an inventory as it stood, and who tagged."""

from django.contrib.auth.hashers import make_password
from msgspec.structs import asdict

from annotations.formats.json_schema import SenseItem
from annotations.formats.records import InventoryRecord
from annotations.models import Entry, Inventory, Mark, PatternBox, Sense, User
from annotations.services.import_senses import senses_by_label


def restore_inventory(inventory: Inventory, record: InventoryRecord) -> tuple[int, int]:
    """Add the marks, guidelines, classes, senses and boxes that it lacks, and count the last two.

    Only an inventory with no senses takes the merged and retired ones: in any other, their labels
    may mean something else.
    """
    head = record.head
    for text, meaning in head.marks.items():
        Mark.objects.get_or_create(inventory=inventory, text=text, defaults={"meaning": meaning})
    for preposition, guidelines in head.guidelines.items():
        Entry.objects.get_or_create(
            inventory=inventory, preposition=preposition, defaults={"guidelines": guidelines}
        )

    for name, about in head.classes.items():
        inventory.classes.get_or_create(name=name, defaults=asdict(about))
    known = senses_by_label(inventory)
    wanted: dict[object, SenseItem] = {}
    for item in record.senses:
        key = inventory.owner(item.preposition), item.label
        if item.status in Sense.LIVE and key not in known:
            wanted.setdefault(key, item)
        elif item.status not in Sense.LIVE and not known:
            wanted[item.id] = item
    made = [(item, _sense(inventory, item)) for item in wanted.values()]
    Sense.objects.bulk_create([sense for _, sense in made], batch_size=500)

    by_id = {item.id: sense for item, sense in made}
    merged = [(sense, item.merged_into) for item, sense in made if item.merged_into is not None]
    for sense, successor in merged:
        sense.merged_into = by_id.get(successor)
    Sense.objects.bulk_update([sense for sense, _ in merged], ["merged_into"], batch_size=200)
    boxes = [
        PatternBox(sense=sense, **item.pattern_box) for item, sense in made if item.pattern_box is not None
    ]
    return len(made), len(PatternBox.objects.bulk_create(boxes, batch_size=200))


def _sense(inventory: Inventory, item: SenseItem) -> Sense:
    return Sense(
        inventory=inventory,
        preposition=inventory.owner(item.preposition),
        label=item.label,
        given_label=item.given_label,
        definition=item.definition,
        status=item.status,
    )


def tagger_named(name: str) -> int:
    """The person of that name. One whom the site lacks is added, and cannot sign in."""
    defaults = {"is_active": False, "password": make_password(None)}
    return User.objects.get_or_create(username=name, defaults=defaults)[0].id
