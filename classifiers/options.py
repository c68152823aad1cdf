"""Settings are declared once, as a msgspec struct. Forms and command lines are made from that."""

from typing import Any, Literal, NamedTuple

from msgspec import NODEFAULT, Struct, inspect


class Option(NamedTuple):
    name: str
    help: str
    kind: Literal["flag", "int", "float", "text"]
    many: bool
    choices: tuple[str, ...]
    default: Any
    """None if it must be given."""
    source: str
    """What the site offers for it: `corpus`, `inventory`, `recipe` or `file`."""

    @property
    def title(self) -> str:
        return self.name.replace("_", " ").capitalize()


def options_of(settings: type[Struct]) -> list[Option]:
    """
    >>> from typing import Annotated
    >>> from msgspec import Meta
    >>> class Settings(Struct):
    ...     sizes: Annotated[tuple[int, ...], Meta(description="Of samples")] = (10, 20)
    >>> options_of(Settings)[0][:4]
    ('sizes', 'Of samples', 'int', True)
    """
    struct: Any = inspect.type_info(settings)
    options = []
    for field in struct.fields:
        shape, about = field.type.type, field.type.extra_json_schema or {}
        many = isinstance(shape, inspect.VarTupleType)
        shape = shape.item_type if many else shape
        kinds: Any = {inspect.BoolType: "flag", inspect.IntType: "int", inspect.FloatType: "float"}
        options.append(
            Option(
                name=field.name,
                help=about["description"],
                kind=kinds.get(type(shape), "text"),
                many=many,
                choices=tuple(getattr(shape, "values", ())),
                default=None if field.default is NODEFAULT else field.default,
                source=(field.type.extra or {}).get("source", ""),
            )
        )
    return options
