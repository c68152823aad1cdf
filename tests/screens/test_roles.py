from playwright.sync_api import expect

from tests.roles import TREES


def test_trees_are_imported_mapped_and_a_link_is_changed_and_undone(site, sign_in, tmp_path):
    (path := tmp_path / "wsj.mrg").write_text(TREES)
    site.run("import", path)
    with site.serve("--processes", 1):
        page = sign_in("editor")
        page.goto("/roles/")
        page.get_by_role("button", name="Fetch common").click()
        expect(page.get_by_text("26 senses")).to_be_visible()
        page.goto("/mappings/")
        page.get_by_role("link", name="treebank → common").click()
        target = page.get_by_role("combobox", name="Target of direction")
        target.fill("goal")
        target.press("Enter")
        expect(page.get_by_text("Linked direction to goal in common, which changed 1 tag.")).to_be_visible()
        page.get_by_role("button", name="Undo").click()
        expect(target).to_have_value("direction")
        expect(page.get_by_text("model-labelled")).to_have_count(6)
