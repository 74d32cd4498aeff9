"""Who counts as one person, and which gradebooks can be compared with."""

import zipfile

import pytest

from fenshu.errors import UserError
from fenshu.gradebook.records import StudentRecord
from fenshu.intake.downloads.submission import Student
from fenshu.similarity.entrants import Entrant, earlier_terms
from running import ROOT


def people(system, *students):
    return Entrant(StudentRecord("key", system=system, students=students), None, None).people


def test_one_student_is_known_in_another_row_or_term_and_a_moodle_number_is_nobody():
    group = people("gradescope", Student("A", "1", "a@example.edu"), Student("B", "2", "b@example.edu"))
    assert group & people("gradescope", Student("A", "", "A@example.edu"))
    assert people("canvas", Student("a", "7")) & people("canvas", Student("A a", "7"))
    assert not people("moodle", Student("A", "7")) & people("moodle", Student("B", "7"))
    assert people("") == set()


def test_gradebooks_of_one_name_are_told_apart_and_a_wrong_folder_is_refused(tmp_path):
    folders = [tmp_path / year / "grades" for year in ("2024", "2025")]
    for folder in folders:
        zipfile.ZipFile(ROOT / "tests/support/stored/format-3.zip").extractall(folder.parent)
    assert list(earlier_terms(folders, tmp_path / "out")) == [folder.as_posix() for folder in folders]
    with pytest.raises(UserError, match="holds no grades"):
        earlier_terms([tmp_path / "2024"], tmp_path / "out")
    with pytest.raises(UserError, match="would be written to"):
        earlier_terms(folders, folders[0])
