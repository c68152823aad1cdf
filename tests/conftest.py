import os

import pytest
from hypothesis import settings

from tests.shared import DATA

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


def leave_out(reason):
    """Skip a test that lacks a real part. In CI every part must be there."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def data():
    if not DATA.is_dir():
        leave_out("needs the shared data: set PDEP_SHARED to its folder")
    return DATA
