from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.models import Role
from annotations.queries import catalogue
from annotations.queries.disambiguation import readings_of
from pdep.api.base import Resource, Serializer


class TextSerializer(Serializer):
    model = serializers.CharField()
    text = serializers.CharField(allow_blank=True, trim_whitespace=False)


class SpanSerializer(Serializer):
    start = serializers.IntegerField()
    end = serializers.IntegerField()


class ExcerptSerializer(SpanSerializer):
    text = serializers.CharField()


class ReadingSerializer(SpanSerializer):
    preposition = serializers.CharField()
    sense = serializers.CharField()
    definition = serializers.CharField(allow_blank=True)
    is_mark = serializers.BooleanField()
    confidence = serializers.FloatField()
    runner_up = serializers.CharField(allow_null=True)
    runner_up_confidence = serializers.FloatField()
    governor = ExcerptSerializer(allow_null=True)
    complement = ExcerptSerializer(allow_null=True)
    sentence = SpanSerializer()

    def get_fields(self) -> dict[str, serializers.Field]:  # type: ignore[type-arg]
        return super().get_fields() | {"class": serializers.CharField(allow_blank=True)}


class ReadingsSerializer(Serializer):
    results = ReadingSerializer(many=True)


class Disambiguate(Resource):
    writer = Role.READER

    @extend_schema(request=TextSerializer, responses=ReadingsSerializer)
    def post(self, request: Request) -> Response:
        """Find the prepositions of a text, and give their senses. Offsets count code points."""
        asked = self.body(TextSerializer)
        found = readings_of(self.actor, catalogue.trained_model(self.actor, asked["model"]), asked["text"])
        return Response(ReadingsSerializer({"results": found}).data)
