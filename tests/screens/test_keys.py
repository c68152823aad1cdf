"""A key or a click changes the lines that the person means, and the screen follows what is stored.

The tests share one site with a trained model. Each begins with the first sixty lines of *over* untagged.
"""

import re

import pytest
from playwright.sync_api import expect

from tests.browser import keep_intercepting
from tests.screens.conftest import saved
from tests.screens.test_tagging import press
from tests.site import Site, wait_until

CONCORDANCE = "/instances/starter/over"
REVIEW = "/review/starter/over?order=corpus"
TIMES = f"{CONCORDANCE}?show=is:untagged&fer=ln&highlight=hr:ln:noun.time"
LONG = 120_000  # the first job of a worker loads the libraries


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    made = Site(tmp_path_factory.mktemp("keys") / "home", {"PDEP_RETRAIN_AFTER": "0"})
    with made.serve_first_starter("--processes", 1):
        yield made


@pytest.fixture(scope="module")
def colleague(site):
    api = site.client("admin")
    assert api.finished(1)["state"] == "done"
    api.finished(api.post("models/", preposition="over", recipe="core")["id"])
    return api


@pytest.fixture(scope="module")
def ids(colleague):
    return [line["id"] for line in colleague.get("instances/", preposition="over", page_size=60)["results"]]


@pytest.fixture(scope="module")
def cookies():
    """The lexicographer's, once they have signed in."""
    return []


@pytest.fixture
def page(browser, site, sign_in, cookies, colleague, ids):
    colleague.post("tags/", inventory="starter", instances=ids, senses=[])
    if not cookies:
        cookies += sign_in("lexicographer").context.cookies()
    context = browser.new_context(base_url=site.url, viewport={"width": 1366, "height": 768})
    context.add_cookies(cookies)
    faults = []
    context.on("weberror", lambda error: faults.append(str(error.error)))
    yield context.new_page()
    assert faults == []


@pytest.fixture
def stored(page, colleague, ids):
    def tags(*positions):
        """Those of the lines at these positions, once the page has saved everything."""
        saved(page)
        found = [colleague.get(f"instances/{ids[n]}/", inventory="starter")["instance"] for n in positions]
        return [" ".join([*line["senses"], line["mark"], line["exploitation"]]).strip() for line in found]

    return tags


def row(page, instance_id):
    return page.locator(f"tr[data-id='{instance_id}']")


def test_the_end_of_parsing_keeps_the_cursor_and_an_open_note(page, site, colleague, tmp_path):
    keep_intercepting(page)
    sentences = ["Tea <head>with</head> milk.", "She cut it <head>with</head> a knife."]
    items = "".join(
        f'<instance id="{n}"><context>{text}</context></instance>' for n, text in enumerate(sentences)
    )
    (tmp_path / "fresh.xml").write_text(f'<lexelt item="with">{items}</lexelt>')
    site.run("import", tmp_path / "fresh.xml", "--inventory", "starter")
    page.route("**/progress/*", lambda route: route.abort())  # so that the note is open first
    page.goto("/instances/starter/with?corpus=fresh")
    press(page, "1 n")
    page.keyboard.type("half a")
    page.unroute_all(behavior="ignoreErrors")

    expect(page.locator("tbody .complement")).to_have_text(["milk", "knife"], timeout=LONG)
    expect(page.locator("#values")).to_contain_text("knife")
    expect(page.locator(".progress")).to_have_count(0)
    page.keyboard.type(" thought\n2")
    saved(page)
    lines = colleague.get("instances/", corpus="fresh")["results"]
    assert [(line["senses"][0][0], line["note"]) for line in lines] == [("1", ""), ("2", "half a thought")]


def test_escape_keeps_a_typed_note_and_forgetting_a_query_asks_first(page):
    page.goto(CONCORDANCE)
    press(page, "n")
    page.keyboard.type("half a thought")
    press(page, "Escape Escape")
    expect(page.locator("#note")).to_contain_text("not saved yet", use_inner_text=True)
    page.locator("#note").get_by_role("button", name="Cancel").click()

    menu = page.locator("summary", has_text="View")
    menu.click()
    page.get_by_role("button", name="Save this query").click()
    page.keyboard.type("Mine\n")
    expect(page.locator(".toast")).to_contain_text("Saved")
    menu.click()
    page.get_by_role("button", name="Forget Mine").click()
    page.get_by_role("button", name="Forget it").click()
    expect(page.locator(".toast")).to_contain_text("Forgot Mine")
    expect(page.locator("span.saved")).to_have_count(0)


def test_a_reload_keeps_the_cursor_and_what_was_unticked(page):
    page.goto(TIMES)
    stray = page.locator("tr.highlighted", has_text="quarrelled")
    stray.get_by_role("checkbox").uncheck()
    page.reload()
    expect(stray).to_have_attribute("aria-current", "true")
    expect(page.locator("tr.selected")).to_have_count(19)


def test_keys_wait_for_lines_that_have_not_come(page, stored, colleague, ids):
    keep_intercepting(page)
    page.route(re.compile("rows="), lambda route: route.abort())
    page.goto(CONCORDANCE)
    press(page, "End 1 2 j 3 Backspace")
    expect(page.locator("#lines")).to_contain_text("The next lines have not come")
    assert stored(59) == ["1(1)"]

    page.unroute_all(behavior="ignoreErrors")
    expect(page.locator("tbody tr").nth(60)).to_have_attribute("aria-current", "true")


def test_no_key_changes_the_last_line_again_until_the_cursor_is_back_on_it(page, stored, ids):
    page.goto(f"{REVIEW}&q=id:{ids[5]}")
    press(page, "Enter")
    [accepted] = stored(5)
    press(page, "r Backspace 7 t s")
    expect(page.locator("#toasts")).to_contain_text("That was the last line")
    assert stored(5) == [accepted]
    press(page, "k 7")
    assert stored(5) == ["7(6)"]


def test_an_alternative_is_added_to_each_selected_line_and_undone_at_once(page, stored):
    page.goto(CONCORDANCE)
    press(page, "1 2 3 Home J J t 4 Shift+Enter")
    expect(page.get_by_role("dialog")).to_contain_text("Add 4(3) as an alternative: 3 instances")
    press(page, "Enter")
    assert stored(0, 1, 2) == ["1(1) 4(3)", "2(1a) 4(3)", "3(2) 4(3)"]
    press(page, "Shift+Digit5 Enter")
    assert stored(0, 2) == ["1(1) 4(3) 5(4)", "3(2) 4(3) 5(4)"]
    press(page, "u u")
    assert stored(0, 1, 2) == ["1(1)", "2(1a)", "3(2)"]


def test_the_selection_counts_and_not_the_cursor(page, stored):
    page.goto(CONCORDANCE)
    press(page, "1 k x j j j t 2 Shift+Enter Enter e Enter")
    assert stored(0, 3) == ["1(1) 2(1a)  figurative", ""]
    press(page, "r Enter")
    first, fourth = stored(0, 3)
    assert (len(first.split()), fourth) == (1, "")


def test_straight_after_a_digit_an_alternative_or_exploitation_is_for_the_line_just_tagged(page, stored):
    page.goto(CONCORDANCE)
    press(page, "j 4 Home 1 Shift+Digit2 e")
    assert stored(0, 1) == ["1(1) 2(1a)  figurative", "4(3)"]


def test_unticked_strays_stay_unticked_while_the_highlight_changes(page):
    page.goto(TIMES)
    strays = page.locator("tr.highlighted", has_text=re.compile("quarrelled|glacier"))
    for stray in strays.all():
        stray.get_by_role("checkbox").uncheck()

    def after(click, highlighted):
        page.locator("#lines").evaluate("lines => lines.dataset.old = true")
        click()
        expect(page.locator("#lines[data-old]")).to_have_count(0)
        expect(page.locator("tr.highlighted")).to_have_count(highlighted)

    after(page.get_by_label("Narrow by a second feature").check, 20)
    expect(page.locator("tr.selected")).to_have_count(18)
    second = page.locator("#values2 .value", has_text="repaint")
    after(second.click, 1)
    after(second.click, 20)
    page.locator("#values .value", has_text="noun.artifact").click()
    expect(page.locator("tr.highlighted").nth(20)).to_be_visible()
    expect(page.locator("tr.highlighted:not(.selected)")).to_contain_text(["glacier", "quarrelled"])


def test_sure_predictions_are_accepted_only_at_the_figure_that_is_typed(page):
    keep_intercepting(page)
    page.goto(REVIEW)
    page.get_by_role("link", name="Accept all that are sure").click()
    page.goto(f"{page.url}&percent=30")
    held = []
    page.route(re.compile("percent=50.5"), lambda route: held.append(route), times=1)
    accept = page.get_by_role("button", name=re.compile(r"Accept \d+")).first
    page.get_by_role("spinbutton").fill("50.5")
    expect(accept).to_be_disabled()
    wait_until(lambda: page.evaluate("1") and held, "the request for new figures")
    held[0].continue_()
    accept.click()
    expect(page.locator("#toasts")).to_contain_text("at least 50.5% sure")
    expect(page.get_by_role("spinbutton")).to_have_value("50.5")


def test_target_is_chosen_for_one_line_and_another_word_needs_a_yes(page, colleague, ids):
    page.goto(CONCORDANCE)
    press(page, "c")
    page.get_by_role("radio", name="target").check()
    page.get_by_role("button", name="meadow").click()
    expect(page.get_by_role("dialog")).to_contain_text("Make “meadow” the target?")
    press(page, "Escape j")
    expect(page.locator(".passage")).to_contain_text("glacier")
    expect(page.get_by_role("radio", name="governor")).to_be_checked()
    assert colleague.get("instances/", q="is:corrected")["count"] == 0


def test_a_double_click_on_a_word_makes_one_correction_that_undo_takes_back(page, colleague, ids):
    page.goto(CONCORDANCE)
    press(page, "c")
    page.get_by_role("button", name="kestrel").dblclick()
    expect(row(page, ids[0]).locator(".governor")).to_have_text("kestrel")
    page.get_by_role("button", name="kestrel").click()
    press(page, "u")
    expect(row(page, ids[0]).locator(".governor")).to_have_text("hovered")
    saved(page)
    assert colleague.get("instances/", q="is:corrected")["count"] == 0


def test_keys_mean_the_same_on_other_keyboards(page, stored):
    def key(key, code, *held):
        page.dispatch_event("body", "keydown", {"key": key, "code": code} | dict.fromkeys(held, True))

    page.goto(CONCORDANCE)
    key("1", "Digit1", "shiftKey")  # AZERTY
    key("2", "Digit2", "shiftKey")
    key("+", "Equal", "shiftKey")
    key("3", "Digit3", "shiftKey")
    key("/", "Digit7", "shiftKey")  # German
    assert stored(0, 1, 2) == ["1(1)", "2(1a) 3(2) 7(6)", ""]

    key("U", "KeyU", "modifierCapsLock")
    key("г", "KeyU")  # Russian
    assert stored(1) == ["2(1a)"]
    key("z", "KeyZ", "metaKey", "shiftKey")  # a Mac
    assert stored(1) == ["2(1a) 3(2)"]
    key("J", "KeyJ", "modifierCapsLock")
    key("A", "KeyA", "modifierCapsLock")
    assert stored(2) != [""]
    expect(page.locator("tr.selected")).to_have_count(0)


def test_the_list_of_keys_fits_a_laptops_screen(page):
    page.goto(CONCORDANCE)
    press(page, "?")
    expect(page.get_by_role("heading", name="Keys")).to_be_in_viewport()


def test_a_corrected_line_keeps_its_marks_and_the_distribution_follows(page, ids):
    page.goto(f"{CONCORDANCE}?wfr=h&q=id:{ids[2]}")
    press(page, "c")
    page.get_by_role("button", name="cousins").click()
    expect(page.locator("#values .name")).to_have_text(["cousin"], timeout=LONG)
    expect(row(page, ids[2]).locator(".governor, .complement")).to_have_text(["cousins", "piano"])
    expect(row(page, ids[2]).locator(".chip.suggested")).to_be_visible()
    press(page, "u")
    expect(page.locator("#values .name")).not_to_have_text(["cousin"])


def test_the_bars_follow_a_colleagues_tags(page, colleague, ids):
    page.goto(f"{CONCORDANCE}?q=id:{ids[0]}")
    expect(page.locator("#values .split")).to_have_text("untagged 1")
    colleague.post("tags/", instances=ids[:1], senses=["1(1)"])
    expect(page.locator("#values .split")).to_have_text("1(1) 1")


def test_a_row_and_its_panel_both_follow_a_new_fit(page, colleague, ids):
    page.goto(f"{REVIEW}&q=id:{ids[5]}")  # "Someone repainted the bus shelter over the weekend."
    expect(page.locator(".reasons")).to_contain_text("Why 4(3)")
    times = [line["id"] for line in colleague.get("instances/", preposition="over", sense="4(3)")["results"]]
    mistake = colleague.post("tags/", instances=times, mark="pv")
    colleague.finished(colleague.post("models/", preposition="over", recipe="core")["id"])
    colleague.post(f"changes/{mistake['change']}/undo/")

    chips = page.locator(".offers .chip")
    expect(chips.first).to_have_text("pv")
    expect(page.locator(".reasons")).to_contain_text(f"Why pv and not {chips.last.inner_text()}")


def test_an_undo_shows_the_tag_that_a_colleague_gave_first(page, colleague, ids):
    page.route("**/api/v1/updates/*", lambda route: route.abort())  # so that only the answers can tell
    page.goto(CONCORDANCE)
    colleague.post("tags/", instances=ids[:1], senses=["2(1a)"])
    press(page, "J 2 Enter u")
    saved(page)
    expect(row(page, ids[0]).locator(".chip:not(.suggested)")).to_have_text("2(1a)")
    expect(row(page, ids[1]).locator(".chip:not(.suggested)")).to_have_count(0)


def test_a_skip_is_shown_as_it_is_stored_after_tags_and_undos(page, site, colleague, ids):
    def skipped():
        saved(page)
        found = page.request.get("/api/v1/instances/", params={"q": "is:skipped"}).json()["results"]
        return [line["id"] for line in found]

    page.goto(REVIEW)
    press(page, "s k 1 u")
    expect(row(page, ids[0])).to_contain_text("skipped")
    assert skipped() == ids[:1]

    slip = colleague.post("tags/", instances=ids[:1], senses=["1(1)"])
    colleague.post(f"changes/{slip['change']}/undo/")
    expect(row(page, ids[0]).get_by_role("button", name="Skip")).to_be_visible()
    assert skipped() == []
