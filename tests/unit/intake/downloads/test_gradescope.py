"""Gradescope's export. Every name here is synthetic."""

import zipfile

from class_downloads import contents, found
from fenshu.intake.downloads.submission import Student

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


def test_gradescope(download):
    files = {f"submission_{number}/a.py": str(number) for number in (11, 12, 14)}
    submissions, ignored = found(download(files | {"submission_metadata.yml": GRADESCOPE_METADATA}))
    assert contents(submissions) == {f"submission_{number}": {"a.py": str(number)} for number in (11, 12, 14)}
    assert [submission.students for submission in submissions.values()] == [
        (Student("王小明", "007", "ming@example.edu"), Student("O'Neil, Pat", "0123", "pat@example.edu")),
        (Student("王小明", "1e5", ""),),
        (),
    ]
    assert list(ignored) == ["submission_13"]
    assert submissions["submission_11"].time.isoformat() == "2025-10-01T09:30:00+00:00"


def test_damaged_gradescope_metadata_costs_only_the_names(download):
    submissions, ignored = found(download({"submission_1/a.py": "", "submission_metadata.yml": "a: [}"}))
    assert list(submissions) == ["submission_1"]
    assert "damaged" in ignored["submission_metadata.yml"]


def test_an_export_that_was_zipped_with_a_password_is_still_listed(tmp_path):
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        for name in ("submission_1/a.py", "submission_metadata.yml"):
            archive.writestr(name, "")
            archive.getinfo(name).flag_bits |= 1  # This bit says that the entry is encrypted.
    submissions, ignored = found(tmp_path / "class.zip")
    assert list(submissions) == ["submission_1"] and "damaged" in ignored["submission_metadata.yml"]
