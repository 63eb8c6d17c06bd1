import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="session")
def shared_data():
    """The folder of public corpora and scorer fixtures, which is not part of the repository."""
    folder = Path(os.environ.get("SSA_DATA_DIR", ROOT.parent / "shared" / "data"))
    if not (folder / "sources.json").exists():
        pytest.skip("the public corpora are absent: set SSA_DATA_DIR to their folder")
    return folder
