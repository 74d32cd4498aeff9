"""What an export says of the files that it packs."""

import json
import zipfile

import pytest

from fenshu_student.notebook import export, own_files
from fenshu_student.notebook.handout import MANIFEST, Handout
from fenshu_student.notebook.history import History
from fenshu_student.notebook.public import PublicChecks
from fenshu_student.replay.workers import CannotStart
from mini import notebook

CELLS = ['grader = Grader("lab")', 'open("small.csv"), open("large.csv")']
WARNING = "too large to pack: `large.csv`."


@pytest.fixture
def handout(tmp_path, monkeypatch):
    """Gives a handout without questions, beside one file that fits into an upload and one that does not."""
    monkeypatch.setattr(own_files, "MAX_BYTES", 100)
    lists = ("questions", "importable", "preload", "lesson_cells", "demonstrations", "lesson_texts")
    manifest = {key: [] for key in (*lists, "landmarks", "homes")}
    manifest |= {"language": "en", "shipped": {}, "limits": {}, "before_each_cell": ""}
    (tmp_path / "tests").mkdir()
    (tmp_path / "tests" / MANIFEST).write_text(json.dumps(manifest))
    (tmp_path / "small.csv").write_text("1")
    (tmp_path / "large.csv").write_text("1" * 200)
    return Handout(tmp_path / "tests")


def test_on_colab_it_names_what_is_too_large_and_leaves_out_the_handouts_zip(handout):
    (handout.folder / "lab-en.zip").write_text("1")
    history = History()
    history.ran = ["!unzip -qn lab-en.zip", *CELLS]
    assert WARNING in repr(export.export_on_colab("lab", "en", handout, history))
    with zipfile.ZipFile(handout.folder / "lab-files.zip") as archive:
        assert archive.namelist() == ["small.csv"]


def test_it_names_what_is_too_large_even_if_the_rehearsal_cannot_start(handout, monkeypatch):
    def cannot_start(*_):
        raise CannotStart("no Python")

    (handout.folder / "lab.ipynb").write_bytes(notebook(*CELLS))
    find = export.notebook_being_run
    monkeypatch.setattr(export, "notebook_being_run", lambda folder, _: find(folder, CELLS))
    monkeypatch.setattr(export, "rehearse", cannot_start)
    history = History()
    said = repr(export.Export("lab", "en", handout, history, PublicChecks(handout, history, "en")).run({}))
    assert "could not be tried out" in said and WARNING in said
