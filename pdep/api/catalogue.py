from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.models import Corpus, Inventory
from annotations.queries import catalogue
from pdep.api.base import Resource


class InventorySerializer(serializers.ModelSerializer[Inventory]):
    class Meta:
        model = Inventory
        fields = ["name", "credit", "published", "model_labelled"]


class CorpusSerializer(serializers.ModelSerializer[Corpus]):
    class Meta:
        model = Corpus
        fields = [*InventorySerializer.Meta.fields, "random_sample"]


class Inventories(Resource):
    serializer_class = InventorySerializer

    @extend_schema(responses=InventorySerializer(many=True))
    def get(self, request: Request) -> Response:
        return self.page(catalogue.inventories(self.actor))


class Corpora(Resource):
    serializer_class = CorpusSerializer

    @extend_schema(responses=CorpusSerializer(many=True))
    def get(self, request: Request) -> Response:
        return self.page(catalogue.all_corpora(self.actor))
