"""Whose record an upload joins. Every name here is synthetic."""

from pathlib import Path

import pytest

from fenshu.gradebook.admission import admit
from fenshu.gradebook.staff import now
from fenshu.intake.downloads.submission import Student, Submission


def given(system, *names):
    return {Submission(f"{name}_7", Path(name), (), (Student(name, "7"),), system): name for name in names}


@pytest.mark.parametrize("system", ["canvas", "gradescope", "brightspace", "moodle"])
def test_one_id_under_several_names_is_several_students(system):
    records = []
    for names in ("ab", "ab", "b", "abc"):
        admit(records, given(system, *names), now())
    assert [[upload.files for upload in record.uploads] for record in records] == [["a"], ["b"], ["c"]]


def test_an_id_that_comes_again_under_another_name_goes_to_a_person():
    records = []
    for name in "ab":
        admit(records, given("canvas", name), now())
    assert "another name before, a." in records[0].uploads[-1].doubt
