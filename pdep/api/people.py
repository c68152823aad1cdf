from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.models import Role, User
from annotations.services import people
from pdep.api.base import Resource, Serializer


class PersonEdit(Serializer):
    role = serializers.ChoiceField(Role.values)
    active = serializers.BooleanField(source="is_active", default=True)


class PersonSerializer(PersonEdit):
    name = serializers.CharField(source="username")


class LinkSerializer(Serializer):
    link = serializers.CharField(help_text="Signs the person in, once.")


class PeopleResource(Resource):
    serializer_class = PersonSerializer
    writer = Role.ADMIN

    def link_for(self, user: User) -> Response:
        path = reverse("sign-in-link", args=[people.new_sign_in_link(self.actor, user)])
        return Response({"link": self.request.build_absolute_uri(path)}, 201)


class People(PeopleResource):
    @extend_schema(responses=PersonSerializer(many=True))
    def get(self, request: Request) -> Response:
        self.actor.require(Role.EDITOR)
        return self.page(User.objects.order_by("username"))

    @extend_schema(responses={201: LinkSerializer})
    def post(self, request: Request) -> Response:
        """Invite someone."""
        asked = self.body(PersonSerializer)
        return self.link_for(people.add(self.actor, asked["username"], asked["role"]))


class Person(PeopleResource):
    @extend_schema(request=PersonEdit)
    def patch(self, request: Request, name: str) -> Response:
        user, edit = people.person(name), self.body(PersonEdit, partial=True)
        people.update(
            self.actor, user, role=edit.get("role", user.role), active=edit.get("is_active", user.is_active)
        )
        return Response(PersonSerializer(people.person(name)).data)


class Link(PeopleResource):
    @extend_schema(request=None, responses={201: LinkSerializer})
    def post(self, request: Request, name: str) -> Response:
        return self.link_for(people.person(name))
