"""The examples in docs/api.md, run as they stand against a real site with the starter data."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from tests.conftest import leave_out

PAGE = Path(__file__).parents[3] / "docs" / "api.md"
EXAMPLE = re.compile(r"```(sh|python)\n(.*?)```\n\n```text\n(.*?)```", re.DOTALL)
RUNNERS = {"sh": ["sh", "-e", "-c"], "python": [sys.executable, "-c"]}


def test_each_example_prints_what_the_page_says(site):
    if not shutil.which("curl"):
        leave_out("needs curl")
    page = PAGE.read_text(encoding="utf-8")
    examples = EXAMPLE.findall(page)
    assert len(examples) == page.count("```sh") + page.count("```python") > 0
    with site.serve("--starter", "--processes", 0):
        given = {"API": f"{site.url}/api/v1", "TOKEN": site.run("token", "admin")["token"], "no_proxy": "*"}
        for language, code, printed in examples:
            done = subprocess.run(
                [*RUNNERS[language], code], env=os.environ | given, capture_output=True, text=True
            )
            assert (done.stderr, done.stdout.strip()) == ("", printed.strip()), code
