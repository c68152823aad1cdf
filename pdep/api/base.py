"""What the resources share: who is asking, checked input, and pages of results."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from rest_framework import serializers
from rest_framework.exceptions import NotAuthenticated
from rest_framework.generics import GenericAPIView
from rest_framework.pagination import PageNumberPagination
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.errors import RefusedError
from annotations.models import Inventory, Role
from annotations.permissions import Actor
from annotations.queries import catalogue
from annotations.queries.opening import open_scope
from annotations.queries.scope import Scope
from annotations.queries.selectors import term

Serializer = serializers.Serializer[Any]


def id_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=2**63 - 1, **options)


def ids_field(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=id_field(), **options)


def texts_field(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(allow_blank=True), **options)


def text_field(help_text: str = "") -> serializers.CharField:
    """Optional, and empty by default."""
    return serializers.CharField(default="", allow_blank=True, help_text=help_text or None)


class InInventory(Serializer):
    inventory = text_field("Default: `pdep`, or the only one that there is.")


class InstanceFilter(InInventory):
    preposition = text_field()
    corpus = texts_field(default=list, help_text="Default: the inventory's.")
    sense = text_field("A label or a mark.")
    q = text_field("A selector, such as `hr:ln:noun.time and is:untagged`.")
    batch = id_field(default=0, help_text="Your share of this batch; in a blind round, with your judgements.")
    model = text_field("Whose predictions count. Default: the one trained last.")


class Write(InInventory):
    change_id = serializers.CharField(
        default="", max_length=100, help_text="Any unique text. A retry with the same one applies once."
    )


def _strays(serializer: Any, data: Any) -> Iterator[str]:
    for name, value in data.items():
        if name not in serializer.fields:
            yield name
        elif isinstance(serializer.fields[name], serializers.Serializer):
            yield from _strays(serializer.fields[name], value)


class Pages(PageNumberPagination):
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 1000


class Resource(GenericAPIView[Any]):
    pagination_class = Pages
    writer = Role.EDITOR  # checked before the body is, so that a stranger learns nothing from it

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        # A page may send its unsaved work after someone else has signed in with the same browser.
        if request.headers.get("X-On-Behalf-Of", str(request.user.pk)) != str(request.user.pk):
            raise NotAuthenticated("You are no longer signed in. Sign in again, and this will be saved.")
        if request.method not in SAFE_METHODS:
            self.actor.require(self.writer)

    @property
    def actor(self) -> Actor:
        return Actor.of(self.request.user)

    def query(self, shape: type[Serializer]) -> dict[str, Any]:
        return self._checked(shape(data=self.request.query_params))

    def body(self, shape: type[Serializer], *, partial: bool = False) -> dict[str, Any]:
        serializer = shape(data=self.request.data, partial=partial)
        checked = self._checked(serializer)
        # Where every field may be left out, a misspelt one would pass for an edit that was made.
        if partial and (
            strays := sorted(set(_strays(serializer, self.request.data)) - Write().fields.keys())
        ):
            raise RefusedError(f'"{strays[0]}" cannot be changed here.')
        return checked

    @staticmethod
    def _checked(serializer: Serializer) -> dict[str, Any]:
        serializer.is_valid(raise_exception=True)
        return dict(serializer.validated_data)

    def scope(self, asked: Mapping[str, Any]) -> Scope:
        """The instances that an `InstanceFilter` names."""
        names = {name: asked[name] for name in ("inventory", "preposition", "batch", "model")}
        scope = open_scope(self.actor, corpora=asked["corpus"], **names)
        return scope.narrowed(term("sense", asked["sense"]), asked["q"])

    def inventory(self, asked: Mapping[str, Any]) -> Inventory:
        return catalogue.inventory(self.actor, asked["inventory"])

    def page(self, items: Any, expand: Callable[[Any], Any] = list) -> Response:
        """One page of the items. `expand` fetches what the serializer needs for that page alone."""
        shown = expand(self.paginate_queryset(items))
        return self.get_paginated_response(self.get_serializer(shown, many=True).data)
