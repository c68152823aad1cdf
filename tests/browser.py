"""Chromium, driven by Playwright."""

import os
import shutil

import pytest


def follow_link(page, link):
    page.goto(link)
    with page.expect_navigation():
        page.get_by_role("button", name="Just sign in").click()


def keep_intercepting(page):
    """Call this before the page loads, in a test that adds or removes a route afterwards.

    Chromium starts and stops intercepting a moment after Playwright says that it has. A request in that
    moment misses a new route, or hangs (microsoft/playwright#41802). A route that matches nothing keeps
    interception on.
    """
    page.context.route("**/no-such-address", lambda route: route.abort())


@pytest.fixture
def browser():
    from playwright.sync_api import expect, sync_playwright

    from tests.conftest import leave_out

    names = (os.environ.get("PDEP_CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        leave_out("needs Chromium: install it, or name it in PDEP_CHROMIUM")
    expect.set_options(timeout=30_000)
    # For each test, because Django will not touch the database while Playwright's event loop runs.
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def sign_in(browser, site):
    """Opens a window for a new person with the role. A script error in any window fails the test."""
    faults = []

    def note(message):
        if message.type == "error" and not message.text.startswith(("Failed to load resource", "htmx:")):
            faults.append(message.text)

    def window(role, name=None, **options):
        link = site.run("user", "add", name or role, "--role", role)["link"]
        page = browser.new_context(
            base_url=site.url, viewport={"width": 1366, "height": 768}, **options
        ).new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", note)
        follow_link(page, link)
        return page

    yield window
    assert faults == []
