"""Files that another program has open, as on Windows."""

import errno
from pathlib import Path

import pytest

from fenshu import in_use
from fenshu.batch.amend import write_files
from fenshu.errors import UserError
from fenshu.release.package.publish import publish
from gradebooks import (
    OUTLINE,
    published,
    result_with,
    review_of,
    rows,
    save_mark,
    staff_marks,
    student,
    totals,
)

MARKS = "submission,question,score,comment\nmei,why,1,\n"


@pytest.fixture
def held(monkeypatch):
    """What bears one of these names can be read, and cannot be replaced, moved or removed."""
    names = set()

    def refusing(change):
        def changed(*paths, **options):
            if any(Path(path).name in names for path in paths):
                error = PermissionError(errno.EACCES, "Access is denied", str(paths[0]))
                error.winerror = 5
                raise error
            return change(*paths, **options)

        return changed

    for name in ("replace", "rename", "unlink"):
        monkeypatch.setattr(Path, name, refusing(getattr(Path, name)))
    monkeypatch.setattr(in_use, "_WAITS", (0,))
    return names


@pytest.fixture
def out(tmp_path):
    published(tmp_path, OUTLINE, [(student("mei", "Mei", "1"), result_with())])
    return tmp_path


@pytest.mark.parametrize("notes", [b"", b"my notes"], ids=["as written", "edited"])
def test_an_open_csv_is_named_and_holds_up_no_other(out, held, notes):
    before = (out / "grades.csv").read_bytes() + notes
    (out / "grades.csv").write_bytes(before)
    (out / "marks.csv").write_text(MARKS)
    held |= {"grades.csv", "history.csv"}
    with pytest.raises(UserError, match=r"^\S+/grades.csv, \S+/history.csv are open .* Close them"):
        write_files(out)
    assert (out / "grades.csv").read_bytes() == before and "4" in rows(out / "canvas.csv")[-1].values()
    held.clear()
    write_files(out)
    assert totals(out) == {"mei": "4"} and rows(out / "changes.csv")
    assert [path.read_bytes() for path in out.glob("*edited*")] == ([before] if notes else [])


def test_the_review_saves_a_mark_once_marks_csv_is_closed(out, held):
    (out / "marks.csv").write_text(MARKS)
    app = review_of(out)
    held |= {"marks.csv", "canvas.csv"}
    assert save_mark(app, "mei", "why", "2") == 409
    assert staff_marks(out) == {("mei", "why"): ("1", "")} and not list(out.glob(".*.part"))
    held.remove("marks.csv")
    assert save_mark(app, "mei", "why", "2") == 200
    held.clear()
    write_files(out)
    assert totals(out) == {"mei": "5"} and not list(out.glob("*edited*"))


def test_a_release_that_is_in_use_stays_whole(tmp_path, held):
    publish(tmp_path / "lab", {"a.txt": b"old"}, "", {}, {})
    held.add("lab")
    with pytest.raises(UserError, match="lab is in use"):
        publish(tmp_path / "lab", {"a.txt": b"new"}, "", {}, {})
    assert list(tmp_path.iterdir()) == [tmp_path / "lab"] and (tmp_path / "lab/a.txt").read_bytes() == b"old"


def test_another_failure_names_the_real_file_too(tmp_path):
    (tmp_path / "draft").touch()
    (tmp_path / "grades.csv").mkdir()
    with pytest.raises(IsADirectoryError) as failure:
        in_use.put_in_place(tmp_path / "draft", tmp_path / "grades.csv")
    assert failure.value.filename == str(tmp_path / "grades.csv")
