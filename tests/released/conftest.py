"""These tests use only what docs/api.md calls public, so that no refactoring has to edit them."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_ssa.cli.main import app


@pytest.fixture(scope="session")
def v1():
    return Path(__file__).parent / "v1"


@pytest.fixture(scope="session")
def expected(v1):
    """Reads what the release gave, by the name of its file in v1/expected."""
    return lambda name: json.loads((v1 / "expected" / f"{name}.json").read_bytes())


@pytest.fixture(scope="session")
def run():
    """Runs a command in this process, and gives what it printed."""

    def invoke(*arguments):
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return invoke
