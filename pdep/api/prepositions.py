from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.queries import catalogue, dictionary
from pdep.api.base import InInventory, Resource, Serializer


class PrepositionSerializer(Serializer):
    name = serializers.CharField()
    senses = serializers.IntegerField()
    provisional = serializers.IntegerField(help_text="Provisional senses, which `senses` leaves out.")
    instances = serializers.DictField(child=serializers.IntegerField(), help_text="By corpus.")


class Prepositions(Resource):
    serializer_class = PrepositionSerializer

    @extend_schema(parameters=[InInventory], responses=PrepositionSerializer(many=True))
    def get(self, request: Request) -> Response:
        inventory = catalogue.inventory(self.actor, self.query(InInventory)["inventory"])
        return self.page(dictionary.prepositions(inventory, catalogue.corpora(self.actor, inventory)))
