"""`fenshu totals` on gradebooks of synthetic results."""

import zipfile
from datetime import datetime, timedelta, timezone
from pathlib import Path

import pytest
from click.testing import CliRunner

from fenshu.batch.out_folder import OutFolder
from fenshu.cli import main
from fenshu.gradebook.records import KeptUpload, Ledger, Mark, Outline, Scores, StudentRecord
from fenshu.gradebook.result_paths import ResultPaths
from fenshu.gradebook.store import VERSION, save_ledger
from fenshu.grading.bundle import Listed
from fenshu.grading.late import LateRule
from fenshu.intake.downloads.submission import Student
from gradebooks import rows
from running import ROOT

DUE = datetime(2026, 3, 1, tzinfo=timezone.utc)


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def work(key, score, *students, system="", time=None):
    """`score` is a number, a status, or None for an upload that a stopped run has not graded."""
    if score in ("rejected", "grader_fault"):
        scores = Scores("", score, {})
    elif score == "pending":
        scores = Scores("", score, {"q": Mark(None, 10, "pending")})
    else:
        scores = None if score is None else Scores("", "graded", {"q": Mark(score, 10, "wrong")})
    upload = KeptUpload(1, key, key, DUE, time, scores=scores)
    return StudentRecord(key, key.casefold(), system, students, uploads=[upload])


def on(system, name, id, score):
    return work(f"{name}_{id}", score, Student(name, id), system=system)


def book(folder, *records, assignment=None, due=None):
    paths = ResultPaths(Path(folder))
    outline = Outline({"en": "Lab"}, {"q": Listed("q", 10)}, due and LateRule(due, 10))
    with OutFolder.claimed(paths, assignment or folder):
        save_ledger(paths, Ledger(VERSION, outline, list(records)))


def invoke(arguments, **files):
    for option, text in files.items():
        Path(f"{option}.csv").write_text(text, encoding="utf-8")
        arguments += f" --{option} {option}.csv"
    return CliRunner().invoke(
        main, ["totals", "--out", "totals.csv", *arguments.split()], catch_exceptions=False
    )


def totals(arguments, columns="student_name a b", **files):
    result = invoke(arguments, **files)
    assert result.exit_code == 0, result.output
    return ["|".join(row[column] for column in columns.split()) for row in rows(Path("totals.csv"))]


def refusal(arguments, **files):
    Path("totals.csv").write_text("old")
    result = invoke(arguments, **files)
    assert (result.exit_code, Path("totals.csv").read_text()) == (1, "old"), result.output
    return result.output


def printed_lines(message):
    return message[message.index("folder,submission,student") :]


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


def test_missing_pending_and_zero_stay_distinct():
    scores = {"al": 0, "bo": "pending", "cy": "grader_fault", "di": "rejected", "ed": None, "gus": 7}
    book("a", *(work(key, score) for key, score in scores.items()))
    assert totals("a", "student_name a total status notes", roster="name\nal\nbo\ncy\ndi\ned\n=fay()\n") == [
        "'=fay()|missing|0|final|",
        "al|0|0|final|",
        "bo|pending||pending|a: pending",
        "cy|pending||pending|a: grader_fault",
        "di|rejected||pending|a: rejected",
        "ed|pending||pending|a: not graded yet",
        "gus|7|7|final|not on the roster",
    ]


def test_the_latest_staff_marks_count_and_the_gradebook_is_only_read():
    book("a", work("al", "pending"))
    Path("a/marks.csv").write_text("submission,question,score\nal,q,6\n")
    before = contents("a")
    assert totals("a", "a percent") == ["6|60"]
    assert "Choose another --out" in refusal("a --out a/marks.csv")
    assert contents("a") == before
    Path("a/marks.csv").write_text("submission,question,score\nal,q,60\n")
    assert f"{Path('a/marks.csv')}, line 2" in refusal("a")


@pytest.mark.parametrize("stored", ["format-1", "format-2", "format-3"])
def test_every_stored_format_is_read_and_left_as_it_is(stored):
    zipfile.ZipFile(ROOT / "tests/support/stored" / f"{stored}.zip").extractall("old")
    folder = next(Path("old").rglob("grades.csv")).parent
    before = contents("old")
    assert sorted(totals(str(folder), "total")) == sorted(row["total"] for row in rows(folder / "grades.csv"))
    assert contents("old") == before


def test_a_column_is_an_assignment_whatever_its_folders_are_called():
    book("x/grades", work("al", 1), assignment="a")
    book("y/grades", work("al", 2), work("bo", 3), assignment="b")
    book("z/grades", work("bo", 4), assignment="a")
    assert totals("x/grades y/grades z/grades y/../x/grades", "a b total") == ["1|2|3", "4|3|7"]
    book("copy", work("al", 5), assignment="a")
    assert "copy, al" in refusal("x/grades copy")


def test_weights_and_dropped_marks():
    book("a", work("al", 5), work("bo", "pending"))
    book("b", work("al", 10), work("bo", 10))
    book("c", work("bo", 10))
    weights = "a b c --weight a=20 --weight b=30 --weight c=50"
    assert totals(weights, "total max") == ["40|100", "|"]
    assert totals(f"{weights} --drop 1", "percent notes") == ["80|c: dropped", "|a: pending"]
    assert "Without one: b" in refusal("a b --weight a=1")
    assert "ID=NUMBER" in refusal("a --weight a=nan")
    assert "left to count" in refusal("a b --drop 2")
    assert "no assignment has a [late] rule" in refusal("a --free-days 1")


def test_free_days_go_to_the_earliest_due_date():
    later = DUE + timedelta(30)
    book("a", work("al", 9, time=later + timedelta(2)), work("bo", 1, time=later + timedelta(5)), due=later)
    book("b", work("al", 9, time=DUE + timedelta(2)), work("bo", 0, time=DUE), due=DUE)
    assert totals("a b") == ["al|7|7", "bo|0|0"]
    assert totals("a b --free-days 3") == ["al|8|9", "bo|0|0"]


def test_an_excused_assignment_counts_for_nothing_and_spends_no_free_day():
    late = DUE + timedelta(1)
    book("a", work("al", 5, time=late), work("bo", "pending"), work("di", 1), due=DUE)
    book("b", work("al", 8, time=late), work("bo", 6), work("cy", 4), due=DUE)
    excuses = "a b --free-days 1 --excuse a=al --excuse a=BO --excuse a=cy --excuse a=di --excuse b=di"
    found = ["excused|8|80|final", "excused|6|60|final", "excused|4|40|final", "excused|excused||excused"]
    assert (
        totals(excuses, "a b percent status") == totals(f"{excuses} --drop 1", "a b percent status") == found
    )
    assert "fits nobody" in refusal("a b --excuse a=ed")
    assert "write ID=STUDENT" in refusal("a b --excuse al")


def test_an_excuse_names_one_student():
    book("a", on("canvas", "chenmei", "1", 1), on("canvas", "chenmei", "2", 2))
    assert "fits chenmei 1 and chenmei 2" in refusal("a --excuse a=chenmei")
    assert totals("a --excuse a=2", "student_id a") == ["1|1", "2|excused"]


def test_canvas_ids_tell_namesakes_apart_and_outlast_a_name():
    book("a", on("canvas", "chenmei", "1", 1), on("canvas", "chenmei", "2", 2))
    book(
        "b", on("canvas", "linmei", "1", 3), on("canvas", "chenmei", "2", 4), on("canvas", "chenmei", "3", 5)
    )
    assert totals("a b", "student_id a b") == ["1|1|3", "2|2|4", "3|missing|5"]
    typed = "name,id\nMei Lin,1.0\nMei Chen,2\nMei Chen,3\n"
    assert totals("a b", roster=typed) == ["Mei Chen|2|4", "Mei Chen|missing|5", "Mei Lin|1|3"]


def test_an_equal_number_of_another_kind_joins_nobody():
    book("a", on("moodle", "Mei Chen", "1", 1), on("moodle", "Lin Wu", "2", 2))
    book("b", on("moodle", "Mei Chen", "2", 3), on("moodle", "Lin Wu", "1", 4))
    book("c", on("canvas", "chenmei", "1", 5))
    found = totals("a b c", "student_name a b c", roster="id,name\n1,Lin Wu\n2,Mei Chen\n")
    assert found == ["Lin Wu|2|4|missing", "Mei Chen|1|3|5"]


def test_namesakes_without_ids_stop_it_until_they_are_settled():
    book("a", on("moodle", "Mei Chen", "11", 1), on("moodle", "Mei Chen", "12", 2))
    book("b", on("moodle", "Mei Chen", "11", 3))
    message = refusal("a b")
    assert all(place in message for place in ("a, Mei Chen_11", "a, Mei Chen_12", "b, Mei Chen_11"))
    assert refusal("a b", people=printed_lines(message)) == message
    people = "folder,submission,student\na,Mei Chen_11,7\na,Mei Chen_12,8\nb,Mei Chen_11,8\n"
    roster = "name,id\nMei Chen,007\nMei Chen,008\n"
    assert totals("a b", "student_id a b", people=people, roster=roster) == ["007|1|missing", "008|2|3"]
    assert "line 2: there is no submission" in refusal("a", people="folder,submission,student\na,x,7\n")


@pytest.mark.parametrize("other", [on("moodle", "Mei Lin", "5", 2), work("mei", 2), work("meichen_v2", 2)])
def test_a_name_that_may_have_changed_is_asked_about(other):
    book("a", on("moodle", "Mei Chen", "11", 1))
    book("b", other)
    assert totals("a b", people=f"folder,submission,student\nb,{other.key},Mei Chen\n") == ["Mei Chen|1|2"]
    assert len(totals("a b", people=printed_lines(refusal("a b")))) == 2


def test_groups_may_differ_and_files_may_bear_ids():
    al, bo, cy = (Student(name, f"00{id}", f"{name}@x.edu") for id, name in enumerate(["al", "bo", "cy"], 1))
    book("a", work("s1", 1, al, bo, system="gradescope"), work("s2", 2, cy, system="gradescope"))
    book("b", work("s3", 3, al._replace(email="new@x.edu"), cy, system="gradescope"))
    book("c", work("BO@x.edu", 4), work("003_c", 5))
    found = totals("a b c", "student_id a b c", roster="id\n1\n2\n3\n")
    assert found == ["001|1|3|missing", "002|1|missing|4", "003|2|3|5"]
    book("d", work("s4", 1, al, bo, system="gradescope"), work("s5", 2, al, system="gradescope"))
    assert "share an id" in refusal("d")


def test_an_id_with_another_name_and_email_may_be_mistyped():
    book("a", work("s1", 1, Student("al", "7", "al@x.edu"), system="gradescope"))
    book("b", work("s2", 2, Student("bo", "7", "bo@x.edu"), system="gradescope"))
    assert totals("a b", people=printed_lines(refusal("a b"))) == ["al|1|2"]
    assert totals("a b", people="folder,submission,student\nb,s2,bo\n") == ["al|1|missing", "bo|missing|2"]


def test_moodles_worksheet_gives_the_members_of_a_group():
    book("a", on("moodle", "Owls", "1", 6), on("moodle", "Bees", "2", 7))
    roster = "name,email\nAl,al@x.edu\nBo,bo@x.edu\nCy,cy@x.edu\n"
    assert "groups" in refusal("a", roster=roster)
    header = "Identifier,Full name,Email address,Group,Grade,Maximum Grade,Last modified (grade)\n"
    members = enumerate([("al", "Owls"), ("bo", "Owls"), ("cy", "Bees")], 1)
    lines = (f"Participant {id},{name} Wu,{name}@x.edu,{group},,10.00,-\n" for id, (name, group) in members)
    ResultPaths(Path("a")).worksheet.write_text(header + "".join(lines))
    assert totals("a", "student_name a", roster=roster) == ["Al|6", "Bo|6", "Cy|7"]


def test_the_other_members_of_canvas_groups_are_not_called_missing():
    book("a", *(on("canvas", name, str(id), id) for id, name in enumerate(["al", "bo", "cy", "di"], 1)))
    book("b", on("canvas", "owls", "1", 8), on("canvas", "bees", "3", 9))
    people = printed_lines(refusal("a b")) + "b,owls_1,2\nb,bees_3,di\n"
    assert totals("a b", people=people) == ["al|1|8", "bo|2|8", "cy|3|9", "di|4|9"]


def test_one_group_among_students_who_work_alone_is_asked_about():
    for folder in "ab":
        book(folder, on("canvas", "owls", "1", 8), on("canvas", "cylee", "3", 3), on("canvas", "di", "4", 4))
    roster = "name,canvas id\nAl,1\nBo,2\nCy Wu Lee,3\nDi,4\n"
    people = printed_lines(refusal("a b", roster=roster))
    assert people.split()[1:] == ["a,owls_1,1", "b,owls_1,1"]
    people += "a,owls_1,2\nb,owls_1,Bo\n"
    assert totals("a b", roster=roster, people=people) == ["Al|8|8", "Bo|8|8", "Cy Wu Lee|3|3", "Di|4|4"]


def test_an_emailed_file_goes_to_the_student_whose_key_it_bears():
    book("a", on("canvas", "chenmei", "101", 1), on("canvas", "chenmei", "102", 2))
    book("b", work("chenmei_102", 3))
    assert totals("a b") == ["chenmei|1|missing", "chenmei|2|3"]


def test_anonymous_work_is_asked_about():
    book("a", on("canvas", "al", "1", 1))
    book("b", on("anonymous_canvas", "", "aB3", 2))
    assert "b, _aB3: no name" in refusal("a b")
