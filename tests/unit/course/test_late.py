"""The late rule in `assignment.toml`."""

import pytest

from fenshu.course.author_errors import AuthorError
from fenshu.course.settings import read_settings

RULE = (
    '[late]\ndue = 2026-03-07T12:00:00\nzone = "America/New_York"\ngrace_minutes = 10\npercent_per_day = 10'
)


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [('zone = "America/New_York"', "", "has no zone"), ("America/New_York", "Taipei", "no zone 'Taipei'"), ("grace_minutes", "grace", "grace")],
)  # fmt: skip
def test_a_rule_that_is_unclear_is_refused(tmp_path, old, new, told):
    (tmp_path / "assignment.toml").write_text(f'title = "Lab"\n{RULE.replace(old, new)}')
    with pytest.raises(AuthorError, match=told):
        read_settings(tmp_path / "assignment.toml")
