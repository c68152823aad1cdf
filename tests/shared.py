"""Real data that is not part of the project. See tests/conftest.py for what happens without it."""

import os
from pathlib import Path

SHARED = Path(os.environ.get("PDEP_SHARED") or Path(__file__).parents[2] / "shared")
DATA = SHARED / "data"
