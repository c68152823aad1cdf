from functools import partial

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.queries.concordance import lines
from pdep.api.base import InstanceFilter, Resource, Serializer


def span_field(help_text: str) -> serializers.ListField:
    return serializers.ListField(child=serializers.IntegerField(), allow_null=True, help_text=help_text)


class TagFields(Serializer):
    senses = serializers.ListField(source="tag.labels", child=serializers.CharField(), help_text="Labels.")
    mark = serializers.CharField(source="tag.mark", allow_blank=True)
    version = serializers.IntegerField(help_text="Stands for the tag as it is now. See `versions` in tags/.")


class InstanceSerializer(TagFields):
    id = serializers.IntegerField()
    preposition = serializers.CharField()
    corpus = serializers.CharField()
    source_id = serializers.CharField(allow_blank=True, help_text="The id that its file gave it.")
    sentence = serializers.CharField()
    offset = serializers.IntegerField(
        source="start", allow_null=True, help_text="In code points. Null if the target could not be placed."
    )
    end = serializers.IntegerField(allow_null=True)
    governor = span_field("Start and end, once the sentence is parsed.")
    complement = span_field("Start and end, once the sentence is parsed.")


class Instances(Resource):
    serializer_class = InstanceSerializer

    @extend_schema(parameters=[InstanceFilter], responses=InstanceSerializer(many=True))
    def get(self, request: Request) -> Response:
        scope = self.scope(self.query(InstanceFilter))
        return self.page(scope.instances().order_by("id").values_list("id", flat=True), partial(lines, scope))
