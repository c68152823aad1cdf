from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.formats.records import Choice
from annotations.models import Role
from annotations.queries import catalogue
from annotations.services import tagging
from pdep.api.base import Resource, Write, id_field, text_field
from pdep.api.changes import ChangeMadeSerializer, change_made


class TagSerializer(Write):
    instances = serializers.ListField(child=id_field())
    senses = serializers.ListField(
        child=serializers.CharField(),
        max_length=50,
        help_text="Labels. None, and no mark, takes the tags off.",
    )
    mark = text_field("A mark that is no sense, such as `pv`.")
    versions = serializers.ListField(
        child=id_field(),
        default=list,
        help_text="Each instance's `version` as you read it, in the same order. Stale ones get a 409.",
    )

    def validate(self, attrs: dict[str, list[int]]) -> dict[str, list[int]]:
        if attrs["versions"] and len(attrs["versions"]) != len(attrs["instances"]):
            raise serializers.ValidationError("Give one version for each instance, or none.")
        return attrs


class Tags(Resource):
    @extend_schema(request=TagSerializer, responses=ChangeMadeSerializer)
    def post(self, request: Request) -> Response:
        """Tag any number of instances, as one change."""
        self.actor.require(Role.LEXICOGRAPHER)
        asked = self.body(TagSerializer)
        choice = Choice(tuple(dict.fromkeys(asked["senses"])), asked["mark"])
        change = tagging.tag(
            self.actor,
            catalogue.inventory(self.actor, asked["inventory"]),
            asked["instances"],
            choice if any(choice) else None,
            versions=dict(zip(asked["instances"], asked["versions"], strict=False)),
            uid=asked["change_id"],
        )
        return change_made(change)
