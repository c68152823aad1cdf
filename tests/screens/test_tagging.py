"""The concordance in Chromium, on the starter data."""

from playwright.sync_api import expect

from tests.browser import follow_link, keep_intercepting
from tests.screens.conftest import saved

FIRST_FOUR = "id:over.1,over.2,over.3,over.4"
XML = """<lexelt item="over"><instance id="odd" before="It was dusk." after="Then it left.">
<context>🦉🦉 The cafe\u0301's &lt;b&gt;owl&lt;/b&gt;&#13;&#10;flew <head>over</head> the barn 👩‍🌾.</context>
</instance></lexelt>"""


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def test_every_kind_of_tag_is_set_and_undone_by_keyboard(starter, sign_in, tags_of):
    page = sign_in("lexicographer")
    page.goto("/instances/starter/over")
    press(page, "1 2 Shift+Digit3 e e t p v Enter k k k")
    tags_of(FIRST_FOUR, ["1(1)", "2(1a) 3(2) argument", "pv", ""])

    press(page, "J J J 4")
    expect(page.get_by_text("This sets 4 tags, replacing 3.")).to_be_visible()
    press(page, "Enter")
    tags_of(FIRST_FOUR, ["4(3)"] * 4)
    press(page, "u u")
    tags_of(FIRST_FOUR, ["1(1)", "2(1a) 3(2) argument", "", ""])
    press(page, "U f n")
    page.keyboard.type("a quarrel\n")
    saved(page)
    [line] = starter.get("instances/", q="is:flagged")["results"]
    assert (line["source_id"], line["mark"], line["note"]) == ("over.3", "pv", "a quarrel")
    press(page, "?")
    expect(page.get_by_role("dialog")).to_contain_text("Accept the suggestion")


def test_a_query_is_completed_explained_saved_and_narrowed(starter, sign_in):
    page = sign_in("reader")
    page.goto("/instances/starter/over?fer=ln")
    press(page, "/")
    page.keyboard.type("is:unt")
    page.get_by_role("option", name="untagged").wait_for()
    press(page, "Tab Enter")
    expect(page.locator("#tally")).to_contain_text("60 instances")

    page.locator("#values .value", has_text="noun.time").click()
    expect(page.get_by_text("20 highlighted")).to_be_visible()
    page.get_by_label("Narrow by a second feature").check()
    page.locator("#values2 .value", has_text="quarrel").click()
    expect(page.get_by_text("1 highlighted")).to_be_visible()
    page.reload()
    expect(page.locator("tr.highlighted")).to_contain_text(["quarrelled"])

    page.get_by_text("View", exact=True).click()
    page.get_by_role("button", name="Save this query").click()
    page.get_by_role("dialog").get_by_label("Name").fill("to do")
    press(page, "Enter")
    expect(page.locator(".saved a")).to_have_attribute("title", "is:untagged")
    page.wait_for_load_state()  # the page has come again, and its scripts come after it

    page.get_by_label("Search", exact=True).fill("hawk and (sense:1(1)")
    press(page, "Enter")
    expect(page.locator("mark.place")).to_have_text("(sense:1(1)")


def test_words_are_marked_and_corrected_in_a_sentence_of_awkward_text(site, starter, sign_in, tmp_path):
    (tmp_path / "odd.xml").write_text(XML)
    site.run("import", tmp_path / "odd.xml", "--inventory", "starter")
    site.run("parse")
    page = sign_in("lexicographer")
    page.goto("/instances/starter/over?corpus=odd")
    row = page.locator("tbody tr")
    expect(row.locator(".governor, .target, .complement")).to_have_text(["flew", "over", "barn"])
    expect(row).to_contain_text("🦉🦉 The cafe\u0301's <b>owl</b>")

    press(page, "c")
    expect(page.locator(".neighbour")).to_have_text(["It was dusk.", "Then it left."])
    page.get_by_role("button", name="cafe\u0301").click()
    expect(row.locator(".governor")).to_have_text("cafe\u0301")
    page.get_by_role("button", name="Dependency tree").click()
    page.wait_for_function("() => document.querySelector('.tree img')?.naturalWidth > 0")
    starter.finished(starter.get("jobs/")["results"][0]["id"])
    assert starter.get("instances/", q="h:w:cafe\u0301")["count"] == 1


def test_unsaved_work_outlasts_a_reload_and_an_expired_sign_in(site, starter, sign_in, tags_of):
    page = sign_in("lexicographer")
    keep_intercepting(page)
    page.goto("/instances/starter/over")

    # The server saves the first, and its answer is lost.
    page.route("**/api/v1/tags/", lambda route: (route.fetch(), route.abort()))
    press(page, "1 2")
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("2 changes not saved yet")
    expect(page.locator("[data-state=failed] .chip")).to_have_text(["1(1)", "2(1a)"])

    page.context.clear_cookies()
    page.unroute_all(behavior="ignoreErrors")
    expect(page.get_by_role("alert")).to_contain_text("no longer signed in")
    follow_link(page.context.new_page(), site.run("user", "link", "lexicographer")["link"])
    tags_of(FIRST_FOUR, ["1(1)", "2(1a)", "", ""])
    assert [change["author"] for change in starter.get("changes/")["results"]].count("lexicographer") == 2


def test_two_people_on_one_instance_both_see_the_conflict(starter, sign_in, tags_of):
    first, second = sign_in("lexicographer", "first"), sign_in("lexicographer", "second")
    second.route("**/api/v1/updates/*", lambda route: route.abort())  # so that they are too quick for it
    for page in (first, second):
        page.goto("/instances/starter/over")
    press(first, "1")
    saved(first)
    press(second, "J 2 Enter")
    expect(second.get_by_role("alert")).to_contain_text("theirs 1(1), yours 2(1a)")
    expect(first.locator("#attention")).to_contain_text("second was changing the tag of")

    second.get_by_role("button", name="Keep theirs").click()
    tags_of(FIRST_FOUR, ["1(1)", "2(1a)", "", ""])
    for page in (first, second):
        expect(page.locator("tbody .chip").nth(0)).to_have_text("1(1)")
        expect(page.locator("tbody .chip").nth(1)).to_have_text("2(1a)")


def test_a_selection_outlasts_a_sort_and_undo_outlasts_a_reload(starter, sign_in):
    page = sign_in("lexicographer")
    page.goto("/instances/starter/over?show=is:untagged&fer=ln&highlight=hr:ln:noun.time")
    page.locator("tr.highlighted", has_text="quarrelled").get_by_role("checkbox").uncheck()
    page.get_by_label("Order").select_option("right")
    expect(page.locator("tbody tr").first).not_to_contain_text("glacier")
    page.get_by_role("button", name="Tag 19 instances").click()
    page.get_by_role("option", name="4(3)").click()
    saved(page)
    page.reload()
    press(page, "u")
    saved(page)
    assert starter.get("instances/", preposition="over", q="is:untagged")["count"] == 60


def test_counts_follow_a_colleague_and_a_double_click_ends_with_its_dialog(starter, sign_in):
    page = sign_in("lexicographer")
    page.goto("/instances/starter/over?show=is:untagged")
    press(page, "t")
    page.get_by_role("option", name="4(3)").dblclick()
    expect(page.locator("#count-untagged")).to_have_text("59")
    expect(page.locator("#inspector")).to_be_hidden()
    last = starter.get("instances/", preposition="over", q="is:untagged")["results"][-1]
    starter.post("tags/", instances=[last["id"]], senses=["1(1)"])
    expect(page.locator("#count-untagged")).to_have_text("58")
