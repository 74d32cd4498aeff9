"""Telling class downloads, folders and single uploads apart. Every name here is synthetic."""

import os
import stat
import tarfile
import zipfile

import pytest

from class_downloads import contents, found, write_folder, write_zip
from fenshu.errors import UserError
from fenshu.intake.downloads.reading import files_of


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


def test_downloads_in_a_folder_are_split(tmp_path):
    write_zip(tmp_path / "a.zip", {"lin_1_901_a.py": "", "mei_2_902_a.py": ""})
    write_zip(tmp_path / "wu.zip", {"a.py": ""})
    assert list(found(tmp_path)[0]) == ["lin_1", "mei_2", "wu"]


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


def test_what_is_given_twice_is_graded_once(tmp_path):
    write_folder(tmp_path, {"mei.py": ""})
    submissions, ignored = found(tmp_path, tmp_path / "mei.py")
    assert list(submissions) == ["mei"]
    assert "twice" in ignored["mei.py"]


def test_a_missing_path_is_named(tmp_path):
    with pytest.raises(UserError, match="absent.zip"):
        found(tmp_path / "absent.zip")
