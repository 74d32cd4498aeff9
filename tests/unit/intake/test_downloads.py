"""Finding the submissions in folders and class downloads. Every name here is synthetic."""

import os
import re
import stat
import tarfile
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fenshu.errors import UserError
from fenshu.intake.downloads.find import find_submissions
from fenshu.intake.downloads.keys import with_unique_keys
from fenshu.intake.downloads.reading import files_of
from fenshu.intake.downloads.submission import Student, Submission

GRADESCOPE_METADATA = """\
---
submission_11:
  :submitters:
  - :name: &first 王小明
    :sid: 007
    :email: ming@example.edu
  - :name: "O'Neil, Pat"
    :sid: '0123'
    :email: pat@example.edu
  :created_at: &when 2025-10-01 09:30:00.000000000 Z
  :history:
  - :submitters:
    - :name: Former Partner
    :created_at: *when
  :results:
    output: |+
      text
      ...

...
submission_12:
  :submitters:
  - :name: *first
    :sid: 1e5
    :email:
submission_13:
  :submitters:
  - :name: Gone
"""


def write_zip(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def write_folder(path, files):
    for name, text in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_text(text, encoding="utf-8")
    return path


@pytest.fixture(params=["zip", "folder", "zip with a root", "folder with a root"])
def download(request, tmp_path):
    def make(files):
        root = "Course export/" if "root" in request.param else ""
        files = {root + name: text for name, text in files.items()}
        if "zip" in request.param:
            return write_zip(tmp_path / "class.zip", files)
        return write_folder(tmp_path / "class", files)

    return make


def found(*paths):
    submissions, ignored = find_submissions(paths)
    return {one.key: one for one in with_unique_keys(submissions)}, {
        place.name: reason for place, reason in ignored
    }


def contents(submissions):
    return {
        key: {file.name: file.data.decode() for file in files_of(one)} for key, one in submissions.items()
    }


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
    assert [key for key, one in submissions.items() if one.late] == ["chenmei_102"]
    assert submissions["van_der_berg2_0103"].students == (Student("van_der_berg2", "0103"),)
    assert [submissions[key].system for key in ("team_2_104", "emailed")] == ["canvas", ""]
    assert not any(one.is_id_in_doubt for one in submissions.values())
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
def test_what_canvas_renamed_has_its_first_name(download, case):
    given, expected = RENAMED[case]
    files = {f"lin_1_{901 + at}_{name}": text for at, (name, text) in enumerate(given.items())}
    assert contents(found(download(files))[0]) == {"lin_1": expected}


def write_tar(path, files):
    with tarfile.open(path, "w:gz") as archive:
        archive.add(write_folder(path.with_name("packed"), files), "./root")
    return path


@pytest.mark.parametrize(
    "names",
    [
        ["lin_1_901_a.py", "mei_2_902_a.py"],
        ["Lin_1_assignsubmission_file/a.py"],
        ["submission_11/a.py", "submission_metadata.yml"],
    ],
)
def test_a_class_download_in_a_tar_is_not_one_students_work(tmp_path, names):
    with pytest.raises(UserError, match="class download packed as a tar. Unpack it"):
        found(write_tar(tmp_path / "class.tgz", dict.fromkeys(names, "")))


def test_a_students_tar_is_one_submission(tmp_path):
    assert list(found(write_tar(tmp_path / "lin.tgz", {"a.py": "", "b.py": ""}))[0]) == ["lin"]


def test_anonymous_canvas_ids_are_not_for_the_gradebook(download):
    submissions, _ = found(download({"anon_aB3xZ_9001_a.ipynb": "", "LATE_anon_12345_9002_a.ipynb": ""}))
    assert {key: (one.late, one.system) for key, one in submissions.items()} == {
        "anon_aB3xZ": (False, "anonymous_canvas"),
        "anon_12345": (True, "anonymous_canvas"),
    }


def test_two_files_of_one_name_both_arrive(download):
    submissions, _ = found(download({"lin_1_901_a.ipynb": "old", "lin_1_902_a.ipynb": "new"}))
    assert contents(submissions) == {"lin_1": {"a.ipynb": "old", "copy 2/a.ipynb": "new"}}


def test_moodle(download):
    files = {
        "Mei Chen_11_assignsubmission_file/pixels.ipynb": "a",
        "Mei Chen_11_assignsubmission_file/lib/helper.py": "b",
        "Mei Chen_12_assignsubmission_file_/pixels.ipynb": "c",
        "Mei Chen_12_assignsubmission_onlinetext/onlinetext.html": "",
        "王小明_013_assignsubmission_file_my_1_work.ipynb": "d",
        "王小明_013_assignsubmission_file_helper.py": "e",
        "Group 3_7_assignsubmission_file/pixels.ipynb": "f",
        "Default group_assignsubmission_file/pixels.ipynb": "g",
        "Typist_14_assignsubmission_onlinetext/onlinetext.html": "h",
    }
    submissions, ignored = found(download(files))
    assert contents(submissions) == {
        "Mei Chen_11": {"pixels.ipynb": "a", "lib/helper.py": "b"},
        "Mei Chen_12": {"pixels.ipynb": "c"},
        "王小明_013": {"my_1_work.ipynb": "d", "helper.py": "e"},
        "Group 3_7": {"pixels.ipynb": "f"},
        "Default group": {"pixels.ipynb": "g"},
        "Typist_14": {"onlinetext.html": "h"},
    }
    assert submissions["王小明_013"].students == (Student("王小明", "013"),)
    assert list(ignored) == ["Mei Chen_12_assignsubmission_onlinetext"]


def test_gradescope(download):
    files = {f"submission_{number}/a.py": str(number) for number in (11, 12, 14)}
    submissions, ignored = found(download(files | {"submission_metadata.yml": GRADESCOPE_METADATA}))
    assert contents(submissions) == {f"submission_{number}": {"a.py": str(number)} for number in (11, 12, 14)}
    assert [one.students for one in submissions.values()] == [
        (Student("王小明", "007", "ming@example.edu"), Student("O'Neil, Pat", "0123", "pat@example.edu")),
        (Student("王小明", "1e5", ""),),
        (),
    ]
    assert list(ignored) == ["submission_13"]
    assert submissions["submission_11"].time.isoformat() == "2025-10-01T09:30:00+00:00"


def test_blackboard(download):
    files = {
        "Lab_1 pixels_m_chen_attempt_2026-03-01-23-58-10.txt": "Name: 陳美 (m_chen)\r\nAssignment: Lab_1 pixels",
        "Lab_1 pixels_m_chen_attempt_2026-03-01-23-58-10_pixels.ipynb": "a",
        "Lab_1 pixels_m_chen_attempt_2026-03-01-23-58-10_my_helper.py": "b",
        "Lab_1 pixels_s007_Versuch_2026-03-02-08-00-00.txt": "",
        "Lab_1 pixels_s007_Versuch_2026-03-02-08-00-00_pixels.ipynb": "c",
        "Lab_1 pixels_typist_attempt_2026-03-01-10-00-00.txt": "d",
    }
    submissions, _ = found(download(files))
    assert contents(submissions) == {
        "m_chen": {"pixels.ipynb": "a", "my_helper.py": "b"},
        "s007": {"pixels.ipynb": "c"},
        "typist": {"receipt.txt": "d"},
    }
    assert submissions["m_chen"].students == (Student("陳美", "m_chen"),)
    assert submissions["m_chen"].time.isoformat() == "2026-03-01T23:58:10"


def test_brightspace(download):
    files = {
        "101-77 - Mei Chen - Mar 1, 2026 1159 PM - pixels - final.ipynb": "a",
        "101-77 - Mei Chen - Mar 1, 2026 1159 PM - helper.py": "b",
        "102-77 - Ana Lopez-Diaz - 2 March, 2026 905 AM/pixels.ipynb": "c",
        "103-77 - Luc Roy- 2 mars 2026 14 h 05 - pixels.ipynb": "d",
        "index.html": "",
    }
    submissions, ignored = found(download(files))
    assert contents(submissions) == {
        "Mei Chen_101": {"pixels - final.ipynb": "a", "helper.py": "b"},
        "Ana Lopez-Diaz_102": {"pixels.ipynb": "c"},
        "Luc Roy_103": {"pixels.ipynb": "d"},
    }
    times = [str(one.time) for one in submissions.values()]
    assert times == ["2026-03-02 09:05:00", "2026-03-02 14:05:00", "2026-03-01 23:59:00"]
    assert list(ignored) == ["index.html"]


def test_downloads_in_a_folder_are_split(tmp_path):
    write_zip(tmp_path / "a.zip", {"lin_1_901_a.py": "", "mei_2_902_a.py": ""})
    write_zip(tmp_path / "wu.zip", {"a.py": ""})
    assert list(found(tmp_path)[0]) == ["lin_1", "mei_2", "wu"]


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
    assert [key for key, one in submissions.items() if one.is_id_in_doubt] == doubted


def test_damaged_gradescope_metadata_costs_only_the_names(download):
    submissions, ignored = found(download({"submission_1/a.py": "", "submission_metadata.yml": "a: [}"}))
    assert list(submissions) == ["submission_1"]
    assert "damaged" in ignored["submission_metadata.yml"]


def test_utf8_names_without_the_flag(tmp_path):
    path = write_zip(tmp_path / "class.zip", {"XXXXXXXXX_1_901_a.ipynb": "work"})
    path.write_bytes(path.read_bytes().replace(b"XXXXXXXXX", "王小明".encode()))
    assert contents(found(path)[0]) == {"王小明_1": {"a.ipynb": "work"}}


@pytest.mark.parametrize(
    "names",
    [
        ["pixels.ipynb", "helper.py"],
        ["work/pixels.ipynb", "work/helper.py"],
        ["submission_1/pixels.ipynb"],
        ["pixels.ipynb", "submission_metadata.yml"],
        ["hw_1_2_final.ipynb", "data.npz"],
        ["pixels.ipynb", "fig_1_1_cat.png", "fig_1_2_dog.png"],
        ["lab_1_2_mine/pixels.ipynb"],
        [],
    ],
)
def test_a_students_zip_is_one_submission(tmp_path, names):
    path = write_zip(tmp_path / "mei.zip", dict.fromkeys(names, ""))
    submissions, ignored = found(path)
    assert list(submissions) == ["mei"] and not ignored
    assert [file.data for file in files_of(submissions["mei"])] == [path.read_bytes()]


def test_dated_exports_are_not_one_canvas_student(tmp_path):
    stems = ["pixels_2025_10_30T09_30_00_000001", "pixels_2025_10_31T11_00_00_000002"]
    assert list(found(write_folder(tmp_path, {f"{stem}.zip": "" for stem in stems}))[0]) == stems


def test_a_folder_holds_one_submission_for_each_entry(tmp_path):
    files = {"mei.ipynb": "a", "v1.2/work.py": "b", "v1.2/helper.py": "c", ".DS_Store": "", "Thumbs.db": ""}
    folder = write_folder(tmp_path / "class", files)
    (folder / "link.ipynb").symlink_to(folder / "mei.ipynb")
    os.mkfifo(folder / "pipe")
    submissions, ignored = found(folder)
    assert contents(submissions) == {"mei": {"mei.ipynb": "a"}, "v1.2": {"work.py": "b", "helper.py": "c"}}
    assert set(ignored) == {".DS_Store", "Thumbs.db", "link.ipynb", "pipe"}


def test_a_link_in_a_download_is_listed(tmp_path):
    link = zipfile.ZipInfo("lin_2_902_a.ipynb")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    submissions, ignored = found(
        write_zip(tmp_path / "class.zip", {"wu_1_901_a.ipynb": "", link: "elsewhere"})
    )
    assert list(submissions) == ["wu_1"]
    assert "link" in ignored["lin_2_902_a.ipynb"]


def test_namesakes_stay_apart_in_any_order_and_place(tmp_path):
    files = ["a/mei.ipynb", "a/mei.py", "a/lin.py", "b/lin.py", "b/Wu.py", "b/wu.py", "b/solo.py"]
    here = write_folder(tmp_path / "here", {name: name for name in files})
    there = write_folder(tmp_path / "there", {name: name for name in files})
    first = contents(found(here / "a", here / "b")[0])
    assert first == contents(found(there / "b", there / "a")[0])
    assert len({key.lower() for key in first}) == len(files)
    assert {"mei_ipynb", "mei_py", "a_lin", "b_lin", "solo"} < first.keys()


def test_what_is_given_twice_is_graded_once(tmp_path):
    write_folder(tmp_path, {"mei.py": ""})
    submissions, ignored = found(tmp_path, tmp_path / "mei.py")
    assert list(submissions) == ["mei"]
    assert "twice" in ignored["mei.py"]


def test_a_missing_path_is_named(tmp_path):
    with pytest.raises(UserError, match="absent.zip"):
        found(tmp_path / "absent.zip")


AWKWARD = [
    "CON",
    "nul.txt",
    "=1+1",
    "_1+1",
    " -x",
    "a.",
    "a. ",
    "..",
    "é",
    "e\u0301",
    "É",
    "名" * 90,
    "\udcff",
]


@given(st.lists(st.sampled_from(AWKWARD) | st.text(max_size=6), max_size=12))
def test_keys_are_unique_safe_and_independent_of_order(names):
    submissions = [Submission(name, Path(f"/{i % 2}/{i}/class/x.py"), ()) for i, name in enumerate(names)]
    keyed = with_unique_keys(submissions)
    assert keyed == with_unique_keys(submissions[::-1])
    assert len({one.key.casefold() for one in keyed}) == len(names)
    for key in (one.key for one in keyed):
        assert 0 < len(key.encode()) < 255 and key.isprintable()
        assert not re.search(r'[<>:"/\\|?*]|^[-=+@. ]|[. ]$|^(con|nul)(\.|$)', key, re.IGNORECASE)
