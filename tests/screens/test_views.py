"""A view that is saved comes back, and a form is sent once, in Chromium."""

from playwright.sync_api import expect

from tests.browser import keep_intercepting


def test_a_saved_view_opens_with_the_same_lines_in_the_same_order(starter, sign_in):
    page = sign_in("lexicographer")
    page.goto("/instances/starter/over?q=the")
    page.get_by_role("radio", name="Untagged").check()
    with page.expect_response(lambda response: "order=right" in response.url):
        page.get_by_label("Order").select_option("right")
    page.reload()
    lines = page.locator(".concordance tbody tr")
    shown = lines.all_text_contents()
    page.get_by_text("View", exact=True).click()
    page.get_by_role("button", name="Save this query").click()
    page.get_by_label("Name").fill("Still to do")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("Saved. It is under View")).to_be_visible()

    page.goto("/instances/starter/over?order=left&sense=4(3)")
    page.get_by_text("View", exact=True).click()
    page.get_by_role("link", name="Still to do").click()
    expect(page.get_by_label("Order")).to_have_value("right")
    expect(lines).to_have_text(shown)


def test_a_double_click_starts_one_experiment(starter, sign_in):
    page, posts = sign_in("editor"), []
    keep_intercepting(page)
    page.goto("/experiments/starter/cross-validation/")
    page.get_by_label("Recipe").select_option("litkowski")
    button = page.get_by_role("button", name="Run it")
    button.scroll_into_view_if_needed()
    box = button.bounding_box()

    # The server has the first request, and its answer is slow to come.
    page.route("**/cross-validation/", lambda route: posts.append((route, route.fetch(max_redirects=0))))
    with page.expect_request("**/cross-validation/"):
        page.mouse.click(box["x"] + 5, box["y"] + 5)
    page.mouse.click(box["x"] + 5, box["y"] + 5)
    while not posts:
        page.wait_for_timeout(50)
    route, answer = posts[-1]
    route.fulfill(response=answer)
    expect(page.get_by_role("heading", name="1. Cross-validation")).to_be_visible()
    assert len(starter.get("experiments/")["results"]) == 1
