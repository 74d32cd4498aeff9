"""Choosing the package versions that a master runs on."""

import pytest

from fenshu.course.settings import read_settings
from fenshu.importers import master_run
from fenshu_student.cases.observation import Raised
from masters import graded, notebook
from sample_masters import imported


@pytest.mark.parametrize(
    ("error", "failing", "last_to_work", "wanted"),
    [
        (Raised("AttributeError", "module 'numpy' has no attribute 'infty'"), [], "1.26.4", "numpy==1.26.4"),
        (Raised("ValueError", "an inhomogeneous shape"), ["t"], "1.23.5", "numpy==1.23.5"),
        (Raised("ValueError", "an inhomogeneous shape"), [], "1.23.5", None),
        (Raised("ImportError", "cannot import name 'nothing'"), [], "", None),
    ],
)
def test_older_packages_are_chosen_only_if_they_help(
    tmp_path, monkeypatch, error, failing, last_to_work, wanted
):
    # Real environments would take minutes to build.
    def outcome(draft, _):
        version = draft.packages.get("numpy", "numpy==2").removeprefix("numpy==")
        return master_run.Outcome([], []) if version <= last_to_work else master_run.Outcome(failing, [error])

    monkeypatch.setattr(master_run, "_outcome", outcome)
    monkeypatch.setattr(master_run, "_has_its_environment", lambda _: True)
    course = imported(tmp_path, is_tried=True, one=notebook(graded("t", 1, "pass")))
    settings = read_settings(course.root / "assignments/lab/assignment.toml")
    assert next((line for line in settings.packages if line.startswith("numpy")), None) == wanted
    assert (settings.python == "3.11") == bool(wanted)
