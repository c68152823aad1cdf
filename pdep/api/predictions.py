from functools import partial

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.queries import catalogue, review
from annotations.services import tagging
from pdep.api.base import InInventory, InstanceFilter, Resource, Serializer, Write, id_field
from pdep.api.changes import ChangeMadeSerializer, change_made
from pdep.api.instances import InstanceSerializer


class PredictionFilter(InstanceFilter):
    inventory = None  # type: ignore[assignment]  # it is the model's
    model = serializers.CharField()


class PredictionSerializer(Serializer):
    id = serializers.IntegerField()
    instance = InstanceSerializer(source="line")
    sense = serializers.CharField(source="answer")
    runner_up = serializers.CharField(allow_blank=True)
    lead = serializers.FloatField(help_text="The sense's score less the runner-up's. Not a probability.")


class AcceptanceSerializer(Write):
    predictions = serializers.ListField(child=id_field())


class SkipSerializer(InInventory):
    instances = serializers.ListField(child=id_field())
    skipped = serializers.BooleanField(default=True, help_text="False brings them back.")


class Predictions(Resource):
    serializer_class = PredictionSerializer

    @extend_schema(parameters=[PredictionFilter], responses=PredictionSerializer(many=True))
    def get(self, request: Request) -> Response:
        """With `q=is:untagged`, those that wait for review."""
        asked = self.query(PredictionFilter)
        model = catalogue.trained_model(self.actor, asked["model"])
        scope = self.scope(asked | {"inventory": model.inventory.name})
        return self.page(
            review.predictions(model, scope).order_by("instance"), partial(review.suggestions, scope)
        )


class Accept(Resource):
    @extend_schema(request=AcceptanceSerializer, responses=ChangeMadeSerializer)
    def post(self, request: Request) -> Response:
        """Make predictions the tags of their instances, as one change."""
        asked = self.body(AcceptanceSerializer)
        inventory = catalogue.inventory(self.actor, asked["inventory"])
        return change_made(
            tagging.accept(self.actor, inventory, asked["predictions"], uid=asked["change_id"])
        )


class Skips(Resource):
    @extend_schema(request=SkipSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Put instances aside in your own review queue."""
        asked = self.body(SkipSerializer)
        inventory = catalogue.inventory(self.actor, asked["inventory"])
        tagging.skip(self.actor, inventory, asked["instances"], skipped=asked["skipped"])
        return Response(status=204)
