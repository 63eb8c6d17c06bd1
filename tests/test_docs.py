"""The examples in the README and the docs run, and their links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_ssa.cli.main import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_python_examples_run(page, tmp_path, monkeypatch, capsys):
    """A block marked `py` instead needs the reader's own files. One marked `output` is printed.

    The commands of a block marked `shell` run after the page's Python.
    """
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks(page, "python")), {})
    for command in "".join(blocks(page, "shell")).splitlines():
        assert (
            CliRunner().invoke(app, shlex.split(command)[1:], catch_exceptions=False).exit_code == 0
        )
    printed = capsys.readouterr().out

    assert printed or any(tmp_path.iterdir())
    assert all(output in printed for output in blocks(page, "output"))


def test_the_readmes_first_command_writes_a_report(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "assets", "assets")
    command = re.search(r"spacy-ssa (.*)", blocks(PAGES[0], "bash")[0])[1]
    result = CliRunner().invoke(app, shlex.split(command), catch_exceptions=False)

    assert result.exit_code == 0
    page = Path("report.html").read_text()
    assert re.search(r"commonest praise is .{0,50}reakfast", page)
    assert re.search(r"ifi.{0,30} fell from", page) and "lower, other things equal" in page


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], file
