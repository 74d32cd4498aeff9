"""Canvas's download. Every name here is synthetic."""

import pytest

from class_downloads import contents, found, write_folder
from fenshu.intake.downloads.submission import Student


def test_canvas(download):
    files = {
        "chenmei_101_9001_pixels.ipynb": "a",
        "chenmei_101_9002_helper-1.py": "b",
        "chenmei_LATE_102_9003_pixels.ipynb": "c",
        "van_der_berg2_0103_9004_110590001_hw_1.ipynb": "d",
        "team_2_104_9005_pixels.ipynb": "e",
        "王小明_105_9006_作業.ipynb": "f",
        "สมศักดิ์_106_link.html": "g",
        "emailed.ipynb": "h",
        "__MACOSX/._chenmei_101_9001_pixels.ipynb": "",
    }
    submissions, ignored = found(download(files))
    assert contents(submissions) == {
        "chenmei_101": {"pixels.ipynb": "a", "helper.py": "b"},
        "chenmei_102": {"pixels.ipynb": "c"},
        "van_der_berg2_0103": {"110590001_hw_1.ipynb": "d"},
        "team_2_104": {"pixels.ipynb": "e"},
        "王小明_105": {"作業.ipynb": "f"},
        "สมศักดิ์_106": {"link.html": "g"},
        "emailed": {"emailed.ipynb": "h"},
    }
    assert [key for key, submission in submissions.items() if submission.late] == ["chenmei_102"]
    assert submissions["van_der_berg2_0103"].students == (Student("van_der_berg2", "0103"),)
    assert [submissions[key].system for key in ("team_2_104", "emailed")] == ["canvas", ""]
    assert not any(submission.is_id_in_doubt for submission in submissions.values())
    assert list(ignored) == ["__MACOSX"]


UUID = "0b9f6c1e-52d3-4a77-9c1d-3e5f7a9b1c2d"
RENAMED = {
    "module": ({"helper-7.py": "a"}, {"helper.py": "a"}),
    "ninth upload": ({f"helper-{UUID}.py": "a"}, {"helper.py": "a"}),
    "notebooks": ({"hw-2.ipynb": "%run lib.ipynb", "lib-2.ipynb": "b"}, {"hw.ipynb": "%run lib.ipynb", "lib.ipynb": "b"}),
    "data": ({"x-1.csv.gz": "a"}, {"x.csv.gz": "a", "x-1.csv.gz": "a"}),
    "series": ({"x-1.csv": "a", "x-2.csv": "b"}, {"x-1.csv": "a", "x-2.csv": "b"}),
    "series again": ({"x-1-1.csv": "a", "x-2-1.csv": "b"}, {"x-1.csv": "a", "x-2.csv": "b", "x-1-1.csv": "a", "x-2-1.csv": "b"}),
    "name taken": ({"helper-1.py": "a", "helper.py": "b"}, {"helper-1.py": "a", "helper.py": "b"}),
    "newest module": ({"helper-1.py": "a", "helper-2.py": "b"}, {"helper-1.py": "a", "helper.py": "b"}),
    "real name": ({"a.py": "%run part-1.py", "part-1.py": "b"}, {"a.py": "%run part-1.py", "part-1.py": "b", "part.py": "b"}),
    "year": ({"rain-2024.csv": "a"}, {"rain-2024.csv": "a"}),
}  # fmt: skip


@pytest.mark.parametrize("case", RENAMED)
def test_what_canvas_renamed_has_its_original_name(download, case):
    given, expected = RENAMED[case]
    files = {f"lin_1_{901 + at}_{name}": text for at, (name, text) in enumerate(given.items())}
    assert contents(found(download(files))[0]) == {"lin_1": expected}


def test_a_quiz_has_the_students_id_before_the_questions(download):
    files = {
        "chen_mei101_question_77_9001_pixels.ipynb": "a",
        "chen_mei101_question_78_9002_helper.py": "b",
        "o-neil_sam102_question_77_9003_hw_1_2_final.ipynb": "c",
        "_103_question_77_9004_作業.ipynb": "d",
        "student_2026104_question_77_9005_pixels.ipynb": "e",
        "lin_105_9006_hw1_question_2_3_a.py": "f",
    }
    submissions, _ = found(download(files))
    assert contents(submissions) == {
        "chen_mei_101": {"pixels.ipynb": "a", "helper.py": "b"},
        "o-neil_sam_102": {"hw_1_2_final.ipynb": "c"},
        "__103": {"作業.ipynb": "d"},
        "student__2026104": {"pixels.ipynb": "e"},
        "lin_105": {"hw1_question_2_3_a.py": "f"},
    }
    assert submissions["chen_mei_101"].students == (Student("chen_mei", "101"),)
    assert submissions["student__2026104"].is_id_in_doubt and not submissions["__103"].is_id_in_doubt


def test_anonymous_canvas_ids_are_not_for_the_gradebook(download):
    submissions, _ = found(download({"anon_aB3xZ_9001_a.ipynb": "", "LATE_anon_12345_9002_a.ipynb": ""}))
    assert {key: (submission.late, submission.system) for key, submission in submissions.items()} == {
        "anon_aB3xZ": (False, "anonymous_canvas"),
        "anon_12345": (True, "anonymous_canvas"),
    }


def test_two_files_of_one_name_both_arrive(download):
    submissions, _ = found(download({"lin_1_901_a.ipynb": "old", "lin_1_902_a.ipynb": "new"}))
    assert contents(submissions) == {"lin_1": {"a.ipynb": "old", "copy 2/a.ipynb": "new"}}


@pytest.mark.parametrize(
    ("names", "doubted"),
    [
        (["team_2_51_907_a.py", "team_3_52_908_a.py"], ["team_2", "team_3"]),
        (["lin_11_901_a.py", "team_700_952_907_a.py"], ["team_700"]),
        ([f"{name}_{200 + at}_{9001 + at}_11059000{at}_a.py" for at, name in enumerate("abc")], []),
    ],
)
def test_a_canvas_id_that_the_name_leaves_open_is_in_doubt(download, names, doubted):
    submissions, _ = found(download(dict.fromkeys(names, "")))
    assert [key for key, submission in submissions.items() if submission.is_id_in_doubt] == doubted


def test_dated_exports_are_not_one_canvas_student(tmp_path):
    stems = ["pixels_2025_10_30T09_30_00_000001", "pixels_2025_10_31T11_00_00_000002"]
    assert list(found(write_folder(tmp_path, {f"{stem}.zip": "" for stem in stems}))[0]) == stems
