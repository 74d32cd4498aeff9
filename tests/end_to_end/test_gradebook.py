"""A results folder from one run to the next, with real grading of synthetic uploads."""

import re
import shutil
import zipfile

import pytest

from fenshu.batch import amend
from fenshu.batch.run import grade_class
from fenshu.errors import UserError
from fenshu.sandbox.host.sandbox import has_landlock
from gradebooks import grades, rows, totals
from mini import RIGHT, WRONG, notebook, zipped
from running import ROOT, fenshu

GOOD, BAD, PDF = notebook(RIGHT), notebook(WRONG), b"%PDF-1.7"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def give(mini_bundle, tmp_path, out):
    """Grades these files into `out`, and then deletes them. A dict of files is a zip."""

    def run(files=None):
        paths = [tmp_path / "given" / name for name in files or {}]
        for path, data in zip(paths, (files or {}).values()):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(zipped(data) if isinstance(data, dict) else data)
        assert grade_class(mini_bundle, paths, out, 1, "landlock" if has_landlock() else "none") == 0
        shutil.rmtree(tmp_path / "given", ignore_errors=True)
        return totals(out)

    return run


def in_canvas(out):
    return {row["ID"]: list(row.values())[-1] for row in rows(out / "canvas.csv")[1:]}


def test_a_canvas_student_is_one_person_across_downloads_and_loose_files(give, out, capsys):
    download = {
        "ana_2001_90001_mini.ipynb": BAD,
        "wu_2002_90002_mini.pdf": PDF,
        "lin_2003_90003_mini.ipynb": GOOD,
    }
    give({"class.zip": download, "ana_LATE_2001_91000_mini-1.ipynb": GOOD})
    assert in_canvas(out) == {"2001": "10", "2003": "10"} and grades(out)["ana_2001"]["late"] == "yes"
    give({"wu_2002_91001_mini.ipynb": BAD, "lin_2003_91002_mini.pdf": PDF, "new_2004_91003_mini.ipynb": GOOD})
    assert "lin_2003 (newer upload)" in capsys.readouterr().out
    expected = {"2001": "10", "2002": "7.5", "2003": "10", "2004": "10"}
    assert in_canvas(out) == expected
    give({"again.zip": download})
    assert in_canvas(out) == expected and rows(out / "changes.csv") == []

    shutil.rmtree(out / ".fenshu/cache")
    give()
    assert in_canvas(out) == expected
    fenshu("choose", out, "ana_2001", 1)
    assert in_canvas(out)["2001"] == "7.5" and grades(out)["ana_2001"]["late"] == "no"
    with pytest.raises(UserError, match="no graded upload 3"):
        amend.choose(out, "ana_2001", 3)

    fenshu("remove", out, "lin_2003")
    assert "lin_2003" not in give({"class.zip": download}) and not (out / "submissions/lin_2003").exists()
    amend.remove(out, ["lin_2003"], undo=True)
    assert in_canvas(out)["2003"] == "10"
    history = [
        (row["after"], row["cause"]) for row in rows(out / "history.csv") if row["submission"] == "lin_2003"
    ]
    assert history == [("10", "added"), ("absent", "removed"), ("10", "added")]


def test_an_id_in_doubt_stays_out_of_canvas_until_the_class_settles_it(give, out, capsys):
    assert give({"class.zip": {"team_2_51_907_mini.ipynb": GOOD}}) == {"team_2": "10"}
    assert in_canvas(out) == {} and "id in doubt" in capsys.readouterr().out
    give({"class.zip": {"team_2_51_907_mini.ipynb": GOOD, "lin_52_908_mini.ipynb": BAD}})
    assert in_canvas(out) == {"51": "10", "52": "7.5"} and len(grades(out)) == 2


def test_other_systems_know_a_student_again(give, out):
    def export(number, time, work):
        metadata = f"submission_{number}:\n  :submitters:\n  - :name: A\n    :sid: 1\n  - :name: B\n    :sid: 2\n  :created_at: {time}\n"
        return {"submission_metadata.yml": metadata, f"submission_{number}/mini.ipynb": work}

    moodle = {"Mei_11_assignsubmission_file/mini.ipynb": BAD, "Typist_12_assignsubmission_onlinetext/onlinetext.html": "<html>Hi"}  # fmt: skip
    give({"moodle.zip": moodle, "export.zip": export(8, "2026-03-02 10:00:00 Z", GOOD)})
    after = give(
        {
            "Mei Wang_11_assignsubmission_file_mini.ipynb": GOOD,
            "older.zip": export(7, "2026-03-01 10:00:00 Z", BAD),
            "bb.zip": {
                f"Lab_kim_attempt_2026-03-0{day}-10-00-00_mini.ipynb": work
                for day, work in ((1, GOOD), (2, BAD))
            },
        }
    )
    assert after == {"Mei_11": "10", "Typist_12": "rejected", "submission_8": "10", "kim": "7.5"}
    members = [
        (row["student_id"], row["total"])
        for row in rows(out / "students.csv")
        if row["submission"] == "submission_8"
    ]
    assert members == [("1", "10"), ("2", "10")]
    assert give({"typist_12.ipynb": GOOD})["Typist_12"] == "10"


def test_namesakes_keep_their_keys_and_a_match_by_name_goes_to_a_person(give, capsys):
    give({"a/mei.ipynb": BAD, "a/wu.ipynb": BAD})
    after = give({"a/mei.ipynb": BAD, "b/mei.ipynb": GOOD, "late/wu.ipynb": GOOD})
    assert after == {"mei": "7.5", "mei_ipynb": "10", "wu": "10"}
    assert "wu (which upload)" in capsys.readouterr().out


def test_an_archive_of_several_people_is_refused_but_one_students_copies_are_not(give, out):
    with pytest.raises(UserError, match="several people's work: .*alice.*bob.* Unpack it"):
        give({"class.zip": {"class/alice/mini.ipynb": GOOD, "class/bob/mini.ipynb": GOOD}})
    own = [re.sub(r"\b[xX]\b", name, RIGHT).replace("[5, 0]", f"[5, {at}]") for at, name in enumerate("abc")]
    with pytest.raises(UserError, match="several people's work: 0.py, 1.py, 2.py"):
        give({"class.zip": {f"{at}.py": work for at, work in enumerate(own)}})
    assert not out.exists()
    assert give(
        {"mei.zip": {"mei/mini.ipynb": GOOD, "mei/old/mini (1) copy.ipynb": GOOD, "mei/1.py": WRONG}}
    ) == {"mei": "10"}


def test_staff_are_told_when_a_zip_that_may_hold_a_class_counts_as_one_student(give, capsys):
    files = {"1.zip": zipped({"mini.ipynb": GOOD}), "2.py": WRONG, "3.pdf": PDF}
    assert give({"class.zip": files}) == {"class": "10"}
    said = " ".join(capsys.readouterr().err.split())
    assert "one student's upload. If 1.zip/mini.ipynb, 2.py, 3.pdf are different students' work" in said


def test_staff_marks_outlast_regrades_and_are_flagged_when_the_answer_changes(give, out, capsys):
    give({"mei.ipynb": BAD, "wu.ipynb": PDF})
    before = (out / "grades.csv").read_bytes()
    (out / "marks.csv").write_text("submission,question,score,comment\n\nmie,row_means,2,\n")
    with pytest.raises(
        UserError, match="marks.csv, line 3: there is no submission `mie`. Did you mean `mei`"
    ):
        give()
    assert (out / "grades.csv").read_bytes() == before
    (out / "marks.csv").write_text(
        "submission,question,score,comment\nmei,row_means,2,<b>Close</b>\nwu,total,4,\n"
    )
    assert give() == {"mei": "9.5", "wu": "4"}
    assert "&lt;b&gt;Close" in (out / "submissions/mei/feedback.html").read_text(encoding="utf-8")
    assert '"score": 9.5' in (out / "submissions/mei/results.json").read_text(encoding="utf-8")
    assert [row["comment"] for row in rows(out / "findings.csv") if row["comment"]] == ["<b>Close</b>"]
    assert "answer changed" not in capsys.readouterr().out
    assert give({"mei.ipynb": GOOD})["mei"] == "9.5"
    assert "mei (answer changed)" in capsys.readouterr().out


def test_a_cut_off_chinese_notebook_is_refused_in_chinese(give, mini_dist, out):
    whole = (mini_dist / "student/zh-TW/mini.ipynb").read_bytes()
    assert give({"mei.ipynb": whole[:-500]}) == {"mei": "rejected"}
    page = (out / "submissions/mei/feedback.html").read_text(encoding="utf-8")
    assert '<html lang="zh-TW">' in page and "迷你作業" in page and "檔案被截斷" in page


def test_a_folder_of_format_1_keeps_its_students_without_their_uploads(give, tmp_path, out, capsys):
    zipfile.ZipFile(ROOT / "tests/support/stored/format-1.zip").extractall(tmp_path / "old")
    (tmp_path / "old/grades").rename(out)
    (out / "submissions/right/feedback.html").write_text("A comment by hand")
    assert give({"late.ipynb": GOOD}) == {"late": "10", "right": "10", "wrong": "7.5"}
    assert re.search(r"right, wrong \(not regraded\).* Give its download again", capsys.readouterr().out)
    assert [row["submission"] for row in rows(out / "changes.csv")] == ["late"]
    assert "You average the columns." in (out / "submissions/wrong/feedback.html").read_text(encoding="utf-8")
    assert (out / ".fenshu/format-1/right/feedback.html").read_text() == "A comment by hand"
    assert give({"wrong.ipynb": GOOD}) == {"late": "10", "right": "10", "wrong": "10"}
