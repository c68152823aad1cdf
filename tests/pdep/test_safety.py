"""What a site on the internet needs besides its roles."""

import logging

import pytest
from django.core.cache import caches

from pdep.logs import Formatter
from tests.site import Site


def test_djangos_deployment_check_is_clean_behind_https(tmp_path):
    site = Site(tmp_path / "home", {"PDEP_URL": "https://pdep.example.org"})
    checked = site.attempt("check", "--deploy", "--fail-level", "WARNING")
    assert checked.returncode == 0, checked.stderr


def test_every_page_has_a_policy_that_allows_only_the_site_itself(client, db):
    policy = client.get("/sign-in/")["Content-Security-Policy"]
    assert sorted(policy.split("; ")) == [
        f"{name} 'self'" for name in ("base-uri", "default-src", "form-action", "frame-ancestors")
    ]


@pytest.fixture
def sign_in(client, people, settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]  # quick
    for person in people.values():
        person.set_password("long and unusual")
        person.save()
    yield (
        lambda name, password="long and unusual", address="192.0.2.1": (
            client.post(
                "/sign-in/", {"username": name, "password": password}, REMOTE_ADDR=address
            ).status_code
        )
    )
    caches["guesses"].clear()


def test_after_ten_wrong_passwords_from_anywhere_even_the_right_one_must_wait(sign_in):
    assert {sign_in("editor") for _ in range(12)} == {302}
    assert {sign_in(" editor", "wrong", f"192.0.2.{n}") for n in range(10)} == {200}
    assert (sign_in("editor"), sign_in("admin")) == (429, 302)


def test_one_address_cannot_try_a_password_on_many_names(sign_in):
    assert {sign_in(f"person{n}", "wrong") for n in range(50)} == {200}
    assert (sign_in("editor"), sign_in("editor", address="192.0.2.2")) == (429, 302)


def test_a_log_line_holds_no_link_and_no_password():
    message = f"GET /sign-in/{'s3cr-t' * 7}/ failed: redis://:s3cr-t@host/0, postgres://me:s3cr-t@db/pdep"
    line = Formatter().format(logging.makeLogRecord({"msg": message}))
    assert line.endswith("GET /sign-in/…/ failed: redis://…@host/0, postgres://…@db/pdep")


def test_a_list_past_the_limit_is_refused_before_its_items_are_read(sample, api):
    response = api("editor").post("/api/v1/tags/", {"instances": ["x"] * 100_001, "senses": []})
    assert (response.status_code, len(response.content) < 500) == (400, True)
    assert "100000" in response.content.decode()
