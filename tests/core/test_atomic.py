import pytest

from spacy_ssa.core.atomic import atomic_folder, atomic_write, recover_folder
from spacy_ssa.core.errors import SsaError


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "old").touch()
    return tmp_path / "model"


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_a_file_appears_only_when_it_is_complete(tmp_path):
    path = tmp_path / "new" / ("long" * 60 + ".csv")

    with atomic_write(path) as draft:
        draft.write_text("new")
        assert draft.suffix == ".csv"
        assert not path.exists()

    assert path.read_text() == "new"
    assert names(path.parent) == [path.name]


def test_an_interrupted_write_leaves_the_old_file_and_no_draft(tmp_path):
    path = tmp_path / "out.csv"
    path.write_text("old")

    with pytest.raises(KeyboardInterrupt), atomic_write(path) as draft:
        draft.write_text("ne")
        raise KeyboardInterrupt

    assert path.read_text() == "old"
    assert names(tmp_path) == ["out.csv"]


def test_a_file_never_replaces_a_folder(folder):
    with pytest.raises(SsaError, match="model is a folder"), atomic_write(folder):
        pass


def test_a_new_folder_replaces_the_old_one_whole(folder):
    with atomic_folder(folder) as draft:
        (draft / "new").touch()
        assert names(folder) == ["old"]

    assert names(folder) == ["new"]
    assert names(folder.parent) == ["model"]


def test_an_interrupted_folder_leaves_the_old_one(folder):
    with pytest.raises(KeyboardInterrupt), atomic_folder(folder) as draft:
        (draft / "new").touch()
        raise KeyboardInterrupt

    assert names(folder) == ["old"]
    assert names(folder.parent) == ["model"]


def test_the_old_folder_comes_back_after_a_kill_between_the_renames(folder):
    folder.rename(folder.with_name(".model.old"))

    recover_folder(folder)

    assert names(folder) == ["old"]


def test_a_killed_run_s_draft_does_not_leak_into_the_next(folder):
    (folder.with_name(".model.draft") / "stale").mkdir(parents=True)

    with atomic_folder(folder) as draft:
        (draft / "new").touch()

    assert names(folder) == ["new"]


def test_a_replaced_folder_keeps_its_hidden_entries(tmp_path):
    (tmp_path / "model" / ".git").mkdir(parents=True)
    (tmp_path / "model" / "old").touch()
    with atomic_folder(tmp_path / "model") as draft:
        (draft / "new").touch()

    assert sorted(path.name for path in tmp_path.rglob("*")) == [".git", "model", "new"]
