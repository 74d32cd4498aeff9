"""`extensions.csv` as people type it and spreadsheets save it."""

from datetime import datetime, timezone

import pytest

from fenshu.errors import UserError
from fenshu.gradebook.extensions import read_extensions
from fenshu.grading.late import LateRule

KEYS = ["Mei Chen_11", "007"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2026-03-09 23:59", "2026-03-09 23:59:00"),
        ("2026/3/9 下午 11:59:00", "2026-03-09 23:59:00"),
        ("9 March 2026", "2026-03-09 23:59:59"),
        ("19.03.2026 08:00", "2026-03-19 08:00:00"),
        ("2026-03-09 08:00 UTC+8", "2026-03-09 08:00:00+08:00"),
        ("3/9/2026 23:59", None),
        ("March 9", None),
        ("46090", None),
        ("115/3/9", None),
        ("2026-03-09 08:00 XYZ", None),
        ("", None),
    ],
)
def test_an_extension_is_read_only_if_it_is_certain(tmp_path, typed, meant):
    path = tmp_path / "extensions.csv"
    path.write_text(f"Submission;Due\n\n7;{typed}\n", encoding="utf-8")
    if meant:
        assert str(read_extensions(path, KEYS, None).dates["007"]) == meant
    else:
        with pytest.raises(UserError, match="extensions.csv, line 3: .* Write it like"):
            read_extensions(path, KEYS, None)


@pytest.mark.parametrize(
    ("due", "other", "meant", "is_assumed"),
    [
        ("2026-03-01", "3/19/2026", "2026-03-09", False),
        ("2026-03-01", "19/3/2026", "2026-09-03", False),
        ("2026-03-01", "2026-03-19", "2026-03-09", True),
        ("2026-08-30", "2026-09-19", "2026-09-03", True),
        ("2026-03-01", "3/4/2026", "2026-03-09", True),
        ("2026-03-01", "9/3/2026", None, False),
        ("2026-04-01", "2026-04-19", None, False),
    ],
)
def test_a_spreadsheets_date_is_settled_by_the_others_or_by_the_due_time(
    tmp_path, due, other, meant, is_assumed
):
    path, rule = (
        tmp_path / "extensions.csv",
        LateRule(datetime.fromisoformat(due).astimezone(timezone.utc), 10),
    )
    path.write_text(f"submission,due\n7,3/9/26 23:59\nMei Chen_11,{other}\n")
    if meant:
        dates, assumption = read_extensions(path, KEYS, rule)
        assert str(dates["007"]) == f"{meant} 23:59:00" and ("line 2" in assumption) == is_assumed
    else:
        with pytest.raises(UserError, match="line 2: `3/9/26 23:59` could have the day or the month first"):
            read_extensions(path, KEYS, rule)
