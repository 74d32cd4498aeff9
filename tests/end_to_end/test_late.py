"""The late rule, from `assignment.toml` to the gradebook and to Gradescope."""

import json

import pytest

from authoring import released
from gradebooks import grades, totals
from gradescope_layout import lay_out, run_autograder
from mini import zipped
from running import fenshu

RULE = (
    '[late]\ndue = 2026-03-07T12:00:00\nzone = "America/New_York"\ngrace_minutes = 10\npercent_per_day = 10'
)
WORK = b"concept_count = 3\n"


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    checks = "from fenshu.course import Number\nconcept_count = Number(points=10)\n"
    return released(tmp_path_factory.mktemp("late"), WORK.decode(), checks, settings=RULE) / "autograder.zip"


def test_days_count_from_the_due_time_or_an_extension(bundle, tmp_path):
    # The clocks go forward on the 8th, and the first day still ends at noon.
    times = {
        "grace": "07-12-10",
        "one": "08-12-00",
        "two": "08-12-01",
        "excused": "20-09-00",
        "lost": "30-09-00",
    }
    files = {f"Lab_{user}_attempt_2026-03-{time}-00_lab.py": WORK for user, time in times.items()}
    (tmp_path / "class.zip").write_bytes(zipped(files))
    (tmp_path / "untimed.py").write_bytes(WORK)
    out = tmp_path / "out"
    out.mkdir()
    (out / "extensions.csv").write_text("submission,due\nexcused,2026-03-20\ngrace,2025-03-20\n")
    done = fenshu("grade", bundle, tmp_path / "class.zip", tmp_path / "untimed.py", "--out", out, "--jobs", 1)
    assert totals(out) == {
        "grace": "10",
        "one": "9",
        "two": "8",
        "excused": "10",
        "lost": "0",
        "untimed": "10",
    }
    assert [grades(out)["two"][column] for column in ("late", "days_late", "late_cost")] == ["yes", "2", "2"]
    assert "time of submission is unknown: untimed" in done.stderr
    assert "has no effect for grace" in done.stderr
    assert "Days late: 2" in (out / "submissions/two/feedback.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("own_due", "score"), [("2026-03-07T09:00:00-08:00", 8), ("2026-03-09T09:00:00-07:00", 10)]
)
def test_gradescope_charges_by_the_time_of_submission(bundle, tmp_path, own_due, score):
    root = lay_out(tmp_path / "autograder", bundle, "lab.py", WORK)
    metadata = {
        "created_at": "2026-03-08T14:22:32.365935-07:00",
        "assignment": {"due_date": "2026-03-07T09:00:00.000000-08:00", "late_due_date": None},
        "users": [{"assignment": {"due_date": own_due}}],
    }
    (root / "submission_metadata.json").write_text(json.dumps(metadata))
    results = run_autograder(root)
    assert results["score"] == score and ("Days late: 2" in results["output"]) == (score == 8)
