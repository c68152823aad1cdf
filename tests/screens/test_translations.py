from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.parallel import PAIRS, sides


def test_two_files_go_in_and_a_collocation_opens_its_marked_translations(site, sign_in, tmp_path):
    for suffix, text in zip(("en", "fr"), sides(PAIRS * 3), strict=True):
        (tmp_path / f"debates.{suffix}").write_text(text, encoding="utf-8")
    with site.serve("--processes", 1):
        page = sign_in("editor")
        page.goto("/data/parallel/")
        page.get_by_label("English, or both").set_input_files(tmp_path / "debates.en")
        page.get_by_label("Translation", exact=True).set_input_files(tmp_path / "debates.fr")
        page.get_by_role("button", name="Import").click()
        expect(page.get_by_text("15 instances and 12 tags")).to_be_visible()

        page.goto("/collocations/french/in")
        page.get_by_role("link", name="live", exact=True).click()
        expect(page.locator(".translation mark")).to_have_text(["à"] * 6)
        assert [one for one in Axe().run(page).response["violations"] if one["impact"] != "minor"] == []
