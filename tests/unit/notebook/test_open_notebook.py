"""Which file an export takes for the open notebook."""

import json
import os
import shutil

import pytest

from fenshu_student.notebook import open_notebook
from fenshu_student.notebook.open_notebook import SaveWatcher, notebook_being_run
from mini import notebook

SETUP, ANSWER, EXPORT = 'grader = Grader("mini")', "x = 1", "grader.export()"


def save(path, *sources, shows=None):
    document = json.loads(notebook(*sources))
    if shows:
        document["cells"][-1]["outputs"] = [{"output_type": "display_data", "data": {"text/html": shows}}]
    path.write_text(json.dumps(document))
    return path


@pytest.fixture
def watcher(tmp_path, monkeypatch):
    """Watches a folder with the work, a backup and a blank handout, and looks just once."""
    monkeypatch.setattr(open_notebook, "MAX_WAIT_SECONDS", 0)
    for name, answer in {"work": ANSWER, "backup": ANSWER, "blank": "x = None"}.items():
        os.utime(save(tmp_path / f"{name}.ipynb", SETUP, answer, EXPORT), (1e9, 1e9))
    return SaveWatcher(tmp_path, "mini", [SETUP, ANSWER])


def test_without_a_save_there_is_no_notebook(watcher):
    assert watcher.wait() is None


@pytest.mark.parametrize("name", ["work.ipynb", "renamed while waiting.ipynb"])
def test_the_save_with_the_token_is_taken_whatever_else_was_written(watcher, tmp_path, name):
    path = save(tmp_path / name, SETUP, "x = 2", EXPORT, shows=watcher.token)
    save(tmp_path / "backup.ipynb", SETUP, ANSWER, EXPORT)
    found = watcher.wait()
    assert (found.path, found.code[1]) == (path, "x = 2")


def test_a_save_without_outputs_is_taken(watcher, tmp_path):
    path = save(tmp_path / "work.ipynb", SETUP, ANSWER, "y = 2", EXPORT)
    assert watcher.wait().path == path


def test_two_saves_without_outputs_leave_it_in_doubt(watcher, tmp_path):
    for name in ("work", "backup"):
        save(tmp_path / f"{name}.ipynb", SETUP, ANSWER, f"# {name}", EXPORT)
    assert watcher.wait() is None


@pytest.mark.parametrize(
    ("name", "answer", "shows"),
    [
        ("backup.ipynb", ANSWER, "The output of another kernel."),
        ("backup.ipynb", ANSWER, "fenshu-save-0123456789abcdef"),
        ("blank.ipynb", "x = 7", None),
    ],
)
def test_an_autosave_of_another_open_copy_is_ignored(watcher, tmp_path, name, answer, shows):
    save(tmp_path / name, SETUP, answer, EXPORT, shows=shows)
    assert watcher.wait() is None


def test_copying_and_renaming_are_not_saves(watcher, tmp_path):
    shutil.copy(tmp_path / "work.ipynb", tmp_path / "work-Copy1.ipynb")
    (tmp_path / "backup.ipynb").rename(tmp_path / "old.ipynb")
    assert watcher.wait() is None


def test_a_save_of_another_assignment_is_ignored(tmp_path, monkeypatch):
    monkeypatch.setattr(open_notebook, "MAX_WAIT_SECONDS", 0)
    save(tmp_path / "other.ipynb", 'grader = Grader("other")')
    watcher = SaveWatcher(tmp_path, "mini", [SETUP])
    save(tmp_path / "other.ipynb", 'grader = Grader("other")', EXPORT)
    assert watcher.wait() is None


def test_a_half_written_file_is_taken_only_once_it_is_whole(watcher, tmp_path):
    path = save(tmp_path / "work.ipynb", SETUP, ANSWER, EXPORT, shows=watcher.token)
    whole = path.read_bytes()
    path.write_bytes(whole[:-20])
    assert watcher.wait() is None
    path.write_bytes(whole)
    assert watcher.wait().path == path


def test_with_no_screen_the_saved_cells_must_be_those_that_ran(tmp_path):
    ran = ["", SETUP, ANSWER, EXPORT]
    save(tmp_path / "blank.ipynb", SETUP, "x = None", EXPORT)
    assert notebook_being_run(tmp_path, ran) is None
    path = save(tmp_path / "work.ipynb", SETUP, "", f"{ANSWER}\n", EXPORT, "below = 1")
    assert notebook_being_run(tmp_path, ran).path == path
    assert notebook_being_run(tmp_path, []) is None


def test_with_no_screen_copies_must_agree_even_in_their_prose(tmp_path):
    ran = [SETUP, EXPORT]
    save(tmp_path / "work.ipynb", *ran)
    copy = save(tmp_path / "copy.ipynb", *ran, shows="Outputs do not count.")
    assert notebook_being_run(tmp_path, ran).code == ran
    document = json.loads(copy.read_bytes())
    document["cells"].append({"cell_type": "markdown", "source": "Old prose."})
    copy.write_text(json.dumps(document))
    assert notebook_being_run(tmp_path, ran) is None
