"""Every address, as every role and as a stranger."""

import pytest
from django.db import transaction
from django.urls import URLPattern, get_resolver, resolve

from annotations.formats.records import Choice
from annotations.models import Corpus, Inventory, Job, Prediction, Role
from annotations.permissions import OPERATOR
from annotations.services import tagging
from tests.sample import load, record

ROLES = [None, *Role.values]


@pytest.fixture
def rules(sample, people):
    """Each request, with the least role that may make it once the data is published."""
    sample.train()
    sense, job, instances = sample.sense("1(1)").id, Job.objects.get().id, sample.untagged[:1]
    change = tagging.tag(OPERATOR, sample.inventory, sample.ids[:1], Choice(mark="x")).id
    prediction = Prediction.objects.earliest("id").id
    pages = {
        None: f"/ /healthz /sign-in/ /sign-in/used/ /prepositions/pdep/ /senses/pdep/over /box/{sense}/ "
        "/instances/pdep/over /models/pdep/ /downloads/pdep/ /downloads/pdep/json/",
        "reader": f"/jobs/ /jobs/{job}/ /jobs/{job}/progress/ /history/ /account/",
        "lexicographer": "/review/pdep/ /review/pdep/over",
        "editor": "/data/",
        "admin": "/people/",
    }
    resources = {
        None: f"inventories/ corpora/ prepositions/ senses/ senses/{sense}/ instances/ rules/ models/ "
        "schema/ predictions/?model=m distributions/?preposition=over&feature=hr:l",
        "reader": f"changes/ jobs/ jobs/{job}/",
    }
    return [
        *((role, "get", path, None) for role, paths in pages.items() for path in paths.split()),
        *(
            (role, "get", f"/api/v1/{path}", None)
            for role, paths in resources.items()
            for path in paths.split()
        ),
        (None, "post", "/sign-out/", {}),
        ("reader", "post", "/account/tokens/", {}),
        ("editor", "post", f"/box/{sense}/", {"version": 1}),
        ("editor", "post", "/models/pdep/train/", {"preposition": "over"}),
        ("editor", "post", "/model/m/run/", {"corpus": "notes"}),
        ("editor", "post", "/data/import/", {}),
        ("editor", "post", "/data/fetch/", {}),
        ("editor", "post", "/data/parse/", {"corpus": "notes"}),
        ("editor", "post", "/data/publish/", {"corpus": "notes"}),
        ("editor", "post", "/data/open/", {"corpus": "notes"}),
        ("editor", "post", "/data/remove-starter/", {}),
        ("editor", "post", f"/jobs/{job}/cancel/", {}),
        ("editor", "post", f"/history/{change}/undo/", {}),
        ("admin", "post", "/people/", {"link": "admin"}),
        ("admin", "post", "/people/reader/", {"role": "admin"}),
        ("lexicographer", "post", "/api/v1/tags/", {"instances": instances, "senses": ["1(1)"]}),
        ("lexicographer", "post", "/api/v1/predictions/accept/", {"predictions": [prediction]}),
        ("lexicographer", "post", "/api/v1/skips/", {"instances": instances}),
        ("editor", "patch", f"/api/v1/senses/{sense}/", {"definition": "above"}),
        ("editor", "post", f"/api/v1/changes/{change}/undo/", {}),
        ("editor", "post", "/api/v1/models/", {"name": "other"}),
        ("editor", "post", "/api/v1/models/m/predict/", {"corpora": ["notes"]}),
        ("editor", "post", "/api/v1/models/m/evaluate/", {"corpora": ["notes"]}),
        ("editor", "post", f"/api/v1/jobs/{job}/cancel/", {}),
    ]


def attempt(client, user, method, path, body):
    """The response. Whatever the request changed is rolled back."""
    with transaction.atomic():
        client.cookies.clear()
        if user:
            client.force_login(user)
        encoding = (
            {"content_type": "application/json"} if path.startswith("/api/") and method != "get" else {}
        )
        response = getattr(client, method)(path, body, **encoding)
        transaction.set_rollback(True)
    return response


def text(response):
    return b"".join(response.streaming_content).decode() if response.streaming else response.content.decode()


def routes(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + str(pattern.pattern)
        yield from [route] if isinstance(pattern, URLPattern) else routes(pattern.url_patterns, route)


def test_every_address_has_a_rule(rules):
    covered = {resolve(path.partition("?")[0]).route for _, _, path, _ in rules}
    assert set(routes(get_resolver().url_patterns)) - covered == set()


@pytest.mark.parametrize("role", ROLES)
def test_a_role_may_do_what_its_rules_say_and_no_more(client, people, rules, role):
    Inventory.objects.update(published=True)
    Corpus.objects.update(published=True)
    for least, method, path, body in rules:
        response = attempt(client, people.get(role), method, path, body)
        refused = response.status_code in (401, 403) or "/sign-in/?next=" in response.get("Location", "")
        assert refused == (ROLES.index(role) < ROLES.index(least)), (method, path, response.status_code)
        assert refused or response.status_code < 400, (method, path, text(response)[:300])


def test_a_stranger_sees_nothing_of_private_data(client, rules):
    for _, method, path, body in rules:
        shown = text(attempt(client, None, method, path, body))
        assert not any(secret in shown for secret in ("higher than", "lamp", "notes")), path


def test_a_private_corpus_shows_in_nothing_that_a_published_inventory_gives(client, sample, rules):
    load(record("A kite flew [over] the hill.", "1(1)", "public"))
    sample.parse()
    Inventory.objects.update(published=True)
    Corpus.objects.filter(name="public").update(published=True)
    asked_for = [f"/instances/pdep/over?rows={sample.ids[0]}", "/api/v1/instances/?q=corpus:notes"]
    for path in [path for _, method, path, _ in rules if method == "get"] + asked_for:
        shown = text(client.get(path))
        assert not any(secret in shown for secret in ("lamp", "barn", "notes")), path
    assert client.get("/api/v1/models/").json()["count"] == 0
    assert client.get("/api/v1/instances/").json()["count"] == 1
