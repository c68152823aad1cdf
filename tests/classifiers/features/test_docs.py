import doctest
from pathlib import Path

import pytest

from classifiers.features import EXTRACTION_RULES, FINDING_RULES

PAGE = Path(__file__).parents[3] / "docs/features.md"


def table_under(heading):
    section = PAGE.read_text(encoding="utf-8").split(f"## {heading}\n")[1].split("\n## ")[0]
    rows = [line.strip("| ").split(" | ") for line in section.splitlines() if line.startswith("|")]
    return rows[2:]


def test_the_page_lists_the_word_finding_rules_as_they_are_registered():
    expected = [[f"`{r.code}`", r.title, r.side, r.description] for r in FINDING_RULES.values()]
    assert table_under("Word-finding rules") == expected


def test_the_page_lists_the_extraction_rules_as_they_are_registered():
    expected = [[f"`{r.code}`", r.title, r.description] for r in EXTRACTION_RULES.values()]
    assert [row[:3] for row in table_under("Feature extraction rules")] == expected


@pytest.mark.parametrize("page", [PAGE, PAGE.with_name("recipes.md")])
def test_the_notebook_examples_run(page):
    failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert attempted > 0
    assert failed == 0
