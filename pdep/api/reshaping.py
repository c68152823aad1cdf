from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.formats.checks import tidy_preposition
from annotations.queries import dictionary
from annotations.services import reshaping
from pdep.api.base import Resource, Write, id_field, ids_field, text_field, texts_field
from pdep.api.changes import ChangeMadeSerializer, change_made


class SplitSerializer(Write):
    instances = ids_field(help_text="Those of the sense's instances that get the new one.")
    label: Any = text_field("Default: a subsense, such as `3(1b)-1`.")
    definition = text_field()


class MergeSerializer(Write):
    into = id_field(help_text="The id of the sense that stays.")


class RenumberSerializer(Write):
    preposition = text_field()
    senses = ids_field()
    labels = texts_field(help_text="The new label of each, in the same order.")

    def validate(self, attrs: dict[str, list[object]]) -> dict[str, list[object]]:
        if len(attrs["senses"]) != len(attrs["labels"]):
            raise serializers.ValidationError("Give one label for each sense.")
        return attrs


class Split(Resource):
    @extend_schema(request=SplitSerializer, responses=ChangeMadeSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Move some of a sense's instances to a new sense."""
        asked, sense = self.body(SplitSerializer), dictionary.sense(self.actor, id)
        new = (asked["instances"], asked["label"], asked["definition"])
        return change_made(reshaping.split(self.actor, sense, *new, uid=asked["change_id"]))


class Merge(Resource):
    @extend_schema(request=MergeSerializer, responses=ChangeMadeSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Its instances get the sense that stays."""
        asked = self.body(MergeSerializer)
        sense, into = (dictionary.sense(self.actor, key) for key in (id, asked["into"]))
        return change_made(reshaping.merge(self.actor, sense, into, uid=asked["change_id"]))


class Retire(Resource):
    """Its instances lose the sense."""

    service = staticmethod(reshaping.retire)

    @extend_schema(request=Write, responses=ChangeMadeSerializer)
    def post(self, request: Request, id: int) -> Response:
        sense = dictionary.sense(self.actor, id)
        return change_made(self.service(self.actor, sense, uid=self.body(Write)["change_id"]))


class Approve(Retire):
    """A draft joins the dictionary."""

    service = staticmethod(reshaping.approve)


class Renumber(Resource):
    @extend_schema(request=RenumberSerializer, responses=ChangeMadeSerializer)
    def post(self, request: Request) -> Response:
        """Give senses new labels, as one change. Their ids stay."""
        asked = self.body(RenumberSerializer)
        labels = dict(zip(asked["senses"], asked["labels"], strict=True))
        whose = (self.inventory(asked), tidy_preposition(asked["preposition"]))
        return change_made(reshaping.renumber(self.actor, *whose, labels, uid=asked["change_id"]))
