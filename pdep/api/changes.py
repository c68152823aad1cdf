from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.models import Change
from annotations.queries import history
from annotations.services.undo import undo
from pdep.api.base import Resource, Serializer, Write
from pdep.api.instances import TagFields


class ChangeSerializer(Serializer):
    id = serializers.IntegerField()
    summary = serializers.CharField()
    size = serializers.IntegerField(help_text="How many objects it edited.")
    author = serializers.CharField(allow_null=True, help_text="Null: the command line.")
    made_at = serializers.DateTimeField()
    undoes = serializers.IntegerField(source="undoes_id", allow_null=True)


class NewTagSerializer(TagFields):
    instance = serializers.IntegerField()


class ChangeMadeSerializer(Serializer):
    change = serializers.IntegerField(help_text="The id to undo it by.")
    summary = serializers.CharField()
    size = serializers.IntegerField(help_text="How many objects it edited.")
    tags = NewTagSerializer(many=True)


def change_made(change: Change) -> Response:
    """A `ChangeMadeSerializer`, built by hand because a tagger waits for it."""
    tags = [
        {"instance": instance, "version": version, "senses": tag.labels, "mark": tag.mark}
        for instance, version, tag in history.new_tags(change)
    ]
    return Response({"change": change.id, "summary": change.summary, "size": change.size, "tags": tags})


class Changes(Resource):
    serializer_class = ChangeSerializer

    @extend_schema(responses=ChangeSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The newest first."""
        return self.page(history.changes(self.actor))


class Undo(Resource):
    @extend_schema(request=Write, responses=ChangeMadeSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Refused with 409 if anything that the change edited has changed since."""
        return change_made(undo(self.actor, id, uid=self.body(Write)["change_id"]))
