"""What a person typed stays until it is saved or discarded.

The tests share one site, so each edits a part of its own.
"""

import pytest
from playwright.sync_api import expect

from tests.browser import keep_intercepting
from tests.conftest import empty_site
from tests.screens.conftest import saved
from tests.site import wait_until


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with empty_site(tmp_path_factory.mktemp("typed")) as made, made.serve_first_starter("--processes", 0):
        yield made


@pytest.fixture(scope="module")
def colleague(site):
    """Someone else, who edits through the API."""
    return site.client("admin")


@pytest.fixture(scope="module")
def session():
    """The editor's cookies, once they have signed in."""
    return []


@pytest.fixture
def page(browser, site, sign_in, session):
    if not session:
        session += sign_in("editor").context.cookies()
    context = browser.new_context(base_url=site.url, viewport={"width": 1366, "height": 768})
    context.add_cookies(session)
    faults = []
    context.on("weberror", lambda error: faults.append(str(error.error)))
    yield context.new_page()
    assert faults == []


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


@pytest.mark.parametrize(("status", "preposition"), [(500, "in"), (413, "with")])
def test_a_write_that_always_fails_is_set_aside_and_later_ones_are_saved(
    page, colleague, status, preposition
):
    page.route(
        "**/note/", lambda route: route.fulfill(status=status, content_type="text/html", body="<h1>No")
    )
    page.goto(f"/instances/starter/{preposition}")
    page.keyboard.press("n")
    page.get_by_role("dialog").get_by_role("textbox").fill("a long thought")
    page.keyboard.press("Enter")
    page.keyboard.press("j")
    page.keyboard.press("t")
    page.get_by_role("option", name="unk").click()

    expect(page.locator("#attention")).to_contain_text("Not saved: a note")
    expect(page.locator("#saving")).to_have_text("1 not saved")
    assert (
        colleague.get("instances/", inventory="starter", preposition=preposition, sense="unk")["count"] == 1
    )
    press(page, "Discard")
    saved(page)


class Box:
    """A sense's pattern box, open in the page, and as a colleague sees and edits it."""

    def __init__(self, page, colleague, preposition, position):
        self.colleague = colleague
        self.id = colleague.get("senses/", inventory="starter", preposition=preposition)["results"][position][
            "id"
        ]
        page.goto(f"/box/{self.id}/")

    def stored(self, *fields):
        sense = self.colleague.get(f"senses/{self.id}/")
        return [(sense | sense["pattern_box"])[field] for field in fields]

    def edit(self, **fields):
        self.colleague.patch(f"senses/{self.id}/", pattern_box=fields)


def test_keeping_theirs_leaves_what_was_typed_in_other_fields_since(page, colleague):
    box = Box(page, colleague, "over", 0)
    box.edit(category="Theirs")
    page.get_by_label("Category").fill("Mine")
    page.get_by_label("Subclass").fill("sent with it")
    press(page, "Save")
    expect(page.locator("#attention")).to_contain_text("category: theirs Theirs, yours Mine")
    page.get_by_label("Comment").fill("typed on")
    press(page, "Keep theirs")
    saved(page)
    expect(page.get_by_label("Category")).to_have_value("Theirs")
    expect(page.get_by_label("Comment")).to_have_value("typed on")
    press(page, "Save")
    expect(page.get_by_text("Saved over")).to_be_visible()
    assert box.stored("category", "subclass", "comment") == ["Theirs", "sent with it", "typed on"]


def test_using_mine_replaces_only_the_values_that_were_shown(page, colleague):
    box = Box(page, colleague, "over", 1)
    box.edit(category="Theirs")
    page.get_by_label("Category").fill("Mine")
    page.get_by_label("Comment").fill("my comment")
    press(page, "Save")
    expect(page.locator("#attention")).to_contain_text("category: theirs Theirs")
    box.edit(comment="their comment")
    press(page, "Use mine")
    expect(page.locator("#attention")).to_contain_text("comment: theirs their comment, yours my comment")
    press(page, "Keep theirs")
    expect(page.get_by_text("Saved over")).to_be_visible()
    assert box.stored("category", "comment") == ["Mine", "their comment"]


def test_the_next_save_of_a_box_mends_a_refused_one(page, colleague):
    box = Box(page, colleague, "over", 2)
    page.get_by_label("Definition").fill("")
    page.get_by_label("Comment").fill("a long thought")
    press(page, "Save")
    expect(page.locator("#attention")).to_contain_text("cannot be left without a definition")
    page.get_by_label("Definition").fill("a better one")
    press(page, "Save")
    expect(page.get_by_text("Saved over")).to_be_visible()
    assert box.stored("definition", "comment") == ["a better one", "a long thought"]


def test_text_for_a_sense_that_was_merged_meanwhile_can_be_copied_after_a_reload(page, colleague):
    box = Box(page, colleague, "through", 1)
    into = colleague.get("senses/", inventory="starter", preposition="through")["results"][0]["id"]
    colleague.post(f"senses/{box.id}/merge/", into=into)
    page.get_by_label("Comment").fill("a long thought")
    press(page, "Save")
    expect(page.locator("#attention")).to_contain_text("has been merged")
    page.reload()
    expect(page.locator("#attention")).to_contain_text("comment: a long thought")


def test_merging_into_a_draft_says_first_that_it_hides_the_sense(page, colleague):
    [draft] = colleague.post(
        "senses/", inventory="starter", preposition="with", label="99(n)", definition="new"
    )["senses"]
    Box(page, colleague, "with", 1)
    press(page, "Merge…")
    warning = page.get_by_text("visitors who are not signed in will see neither sense")
    expect(warning).to_be_hidden()
    page.get_by_label("Into").select_option(str(draft))
    expect(warning).to_be_visible()
    press(page, "Merge the senses")
    expect(page.get_by_text("99(n) is a draft, hidden from visitors until it is approved")).to_be_visible()


def test_renumbering_keeps_a_colleagues_labels_and_asks_about_one_that_both_changed(page, colleague):
    first, second, third = colleague.get("senses/", inventory="starter", preposition="in")["results"][:3]
    page.goto("/senses/starter/in")
    press(page, "Renumber")
    colleague.post(
        "senses/renumber/",
        inventory="starter",
        preposition="in",
        senses=[first["id"], second["id"]],
        labels=["71", "72"],
    )
    page.get_by_label(f"New label of {second['label']}").fill("82")
    page.get_by_label(f"New label of {third['label']}").fill("83")
    press(page, "Save the labels")
    expect(page.get_by_role("dialog")).to_contain_text(f"{second['label']}: theirs 72, yours 82")
    press(page, "Keep theirs")
    expect(page.get_by_text("Renumbered in")).to_be_visible()
    assert [colleague.get(f"senses/{one['id']}/")["label"] for one in (first, second, third)] == [
        "71",
        "72",
        "83",
    ]


def test_enter_saves_every_typed_target_and_keeps_the_focus_and_what_is_typed_meanwhile(page, colleague):
    keep_intercepting(page)
    colleague.post("inventories/", name="coarse", shared=True)
    colleague.post("senses/", inventory="coarse", label="place")
    page.goto("/mappings/starter/coarse/")
    targets = page.get_by_role("combobox", name="Target of")
    for row in range(3):
        targets.nth(row).fill("place")
    held = []
    page.route("**/mappings/targets/", lambda route: held.append(route))
    page.keyboard.press("Enter")
    wait_until(lambda: page.title() and held, "the save")  # Playwright calls a route only during a call
    targets.nth(3).fill("pla")
    held[0].continue_()
    expect(page.get_by_text("Changed 3 links")).to_be_visible()
    expect(targets.nth(3)).to_be_focused()
    page.keyboard.type("ce")
    assert [targets.nth(row).input_value() for row in range(5)] == ["place"] * 4 + [""]


def lose_the_answer(page, address):
    def send_and_cut(route):
        route.fetch()
        route.abort()

    page.route(address, send_and_cut, times=1)


def test_a_form_that_is_reworded_after_a_lost_answer_ends_with_the_new_words(page, colleague):
    keep_intercepting(page)
    page.goto("/senses/starter/in front of")
    press(page, "Guidelines")
    lose_the_answer(page, "**/guidelines/")
    for text, outcome in (("Old words.", "cannot be reached"), ("New words.", "Wrote the guidelines")):
        page.get_by_role("dialog").get_by_role("textbox").fill(text)
        press(page, "Save the guidelines")
        expect(page.get_by_text(outcome)).to_be_visible()
    assert (
        colleague.get("guidelines/", inventory="starter", preposition="in front of")["text"] == "New words."
    )

    press(page, "Add a sense")
    lose_the_answer(page, "**/v1/senses/")
    for text, outcome in (("old words", "cannot be reached"), ("new words", "An earlier try was saved")):
        page.get_by_label("Definition").fill(text)
        press(page, "Add the sense")
        expect(page.get_by_text(outcome)).to_be_visible()
    press(page, "Save this instead")
    page.wait_for_url("**/box/*/")
    drafts = colleague.get("senses/", inventory="starter", preposition="in front of", status="draft")[
        "results"
    ]
    assert [sense["definition"] for sense in drafts] == ["new words"]


def test_a_mistyped_preposition_is_renamed_from_its_page(page, colleague):
    colleague.post("prepositions/", inventory="starter", name="atpo")
    page.goto("/senses/starter/atpo")
    press(page, "Rename")
    page.get_by_label("New name").fill("atop")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="atop")).to_be_visible()


def test_a_lexicon_is_emptied_only_once_confirmed(page, colleague):
    page.goto("/lexicons/")
    table = {"name": "nh.csv", "mimeType": "text/csv", "buffer": b"noun,hypernym\nweek,period\n"}
    page.locator("form", has_text="noun, hypernym").get_by_label("Table").set_input_files(table)
    press(page, "Load nh")
    page.get_by_role("button", name="Empty nh").click()
    expect(page.get_by_role("dialog")).to_contain_text("Its 1 entry will go")
    assert sum(lexicon["entries"] for lexicon in colleague.get("lexicons/")["results"]) == 1
    press(page, "Empty it")
    expect(page.get_by_text("Emptied nh.")).to_be_visible()


def test_a_query_is_saved_over_another_only_once_confirmed(page):
    page.goto("/instances/starter/over")

    def stored():
        return [query["text"] for query in page.request.get("/api/v1/queries/").json()["results"]]

    for text, outcome in (
        ("is:tagged", "It is under View"),
        ("is:untagged", "You have saved “mine” already"),
    ):
        page.get_by_text("View", exact=True).click()
        page.locator("[data-opens=save-query]").click()
        page.locator("#save-query [name=name]").fill("mine")
        page.locator("#save-query [name=text]").fill(text)
        page.keyboard.press("Enter")
        expect(page.get_by_text(outcome)).to_be_visible()
    assert stored() == ["is:tagged"]
    with page.expect_navigation():
        press(page, "Replace it")
    assert stored() == ["is:untagged"]
