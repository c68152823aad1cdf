from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.models import Corpus, Inventory
from annotations.queries import catalogue
from annotations.services import catalogue as services
from annotations.services.copying import copy_corpus, copy_inventory
from annotations.services.deleting import delete
from pdep.api.base import Resource, Serializer, text_field
from pdep.api.jobs import JobSerializer, started


class Description(Serializer):
    name = serializers.CharField()
    credit = text_field("Who made it, and under what licence.")
    published = serializers.BooleanField(read_only=True)
    model_labelled = serializers.BooleanField(default=False)


class InventorySerializer(Description):
    shared = serializers.BooleanField(default=False, help_text="Every preposition has the same senses.")


class CorpusSerializer(Description):
    random_sample = serializers.BooleanField(default=False)


class InventoryEdit(Serializer):
    credit = serializers.CharField(allow_blank=True)
    published = serializers.BooleanField()


class CorpusEdit(InventoryEdit):
    random_sample = serializers.BooleanField()
    open_in = serializers.CharField(help_text="An inventory to show it in, to be tagged with its senses.")


class CopySerializer(Serializer):
    name = serializers.CharField()
    with_tags = serializers.BooleanField(default=True)


class Inventories(Resource):
    serializer_class = InventorySerializer

    @extend_schema(responses=InventorySerializer(many=True))
    def get(self, request: Request) -> Response:
        return self.page(catalogue.inventories(self.actor))

    def post(self, request: Request) -> Response:
        made = services.create(self.actor, Inventory, **self.body(InventorySerializer))
        return Response(InventorySerializer(made).data, 201)


class OneInventory(Resource):
    @extend_schema(request=InventoryEdit, responses=InventorySerializer)
    def patch(self, request: Request, name: str) -> Response:
        inventory = catalogue.inventory(self.actor, name)
        services.update(self.actor, inventory, **self.body(InventoryEdit, partial=True))
        return Response(InventorySerializer(inventory).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, name: str) -> Response:
        """Refused where anyone's work, a model or a release would be lost."""
        delete(self.actor, catalogue.inventory(self.actor, name))
        return Response(status=204)


class CopyInventory(Resource):
    @extend_schema(request=CopySerializer, responses={202: JobSerializer})
    def post(self, request: Request, name: str) -> Response:
        return started(
            copy_inventory(self.actor, catalogue.inventory(self.actor, name), **self.body(CopySerializer))
        )


class Corpora(Resource):
    serializer_class = CorpusSerializer

    @extend_schema(responses=CorpusSerializer(many=True))
    def get(self, request: Request) -> Response:
        return self.page(catalogue.all_corpora(self.actor))

    def post(self, request: Request) -> Response:
        made = services.create(self.actor, Corpus, **self.body(CorpusSerializer))
        return Response(CorpusSerializer(made).data, 201)


class OneCorpus(Resource):
    @extend_schema(request=CorpusEdit, responses=CorpusSerializer)
    def patch(self, request: Request, name: str) -> Response:
        [corpus] = catalogue.named_corpora(self.actor, [name])
        edit: dict[str, Any] = self.body(CorpusEdit, partial=True)
        if "open_in" in edit:
            services.open_corpus(self.actor, catalogue.inventory(self.actor, edit.pop("open_in")), corpus)
        services.update(self.actor, corpus, **edit)
        return Response(CorpusSerializer(corpus).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, name: str) -> Response:
        """Refused where anyone's work, a model or a release would be lost."""
        delete(self.actor, *catalogue.named_corpora(self.actor, [name]))
        return Response(status=204)


class CopyCorpus(Resource):
    @extend_schema(request=CopySerializer, responses={202: JobSerializer})
    def post(self, request: Request, name: str) -> Response:
        [corpus] = catalogue.named_corpora(self.actor, [name])
        return started(copy_corpus(self.actor, corpus, **self.body(CopySerializer)))
