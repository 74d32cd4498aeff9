"""The file that keeps an assignment's versions."""

import json
from dataclasses import replace

import pytest

from fenshu.course.folder import Course
from fenshu.course.settings import read_settings
from fenshu.environment.lock import FILE, Lock, read_lock
from fenshu.environment.pins import BASE
from fenshu.environment.resolve import lock_for, parsed
from fenshu.errors import UserError
from running import ROOT

LAST_YEARS = replace(BASE, requirements=tuple(line.replace("2.1.3", "2.0.2") for line in BASE.requirements))


def test_a_lock_outlives_a_change_of_the_base_until_it_is_upgraded(tmp_path):
    Lock(("pillow",), LAST_YEARS).write(tmp_path)
    earlier = read_lock(tmp_path)
    assert lock_for(BASE.python, ["Pillow"], earlier).pins.versions()["numpy"] == "2.0.2"
    assert lock_for(BASE.python, ["Pillow"], earlier, upgrade=True).pins == BASE


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"format": 2}, "Upgrade fenshu"),
        ({"format": "1"}, "damaged"),
        ({"modules": "numpy"}, "damaged"),
        ({"python": 3.13}, "damaged"),
        ({"python": "../3.13"}, "damaged"),
        ({"wanted": ["two words"]}, "damaged"),
        ({"requirements": ["numpy"]}, "damaged"),
        ({"requirements": ["--find-links==here"]}, "damaged"),
    ],
)
def test_a_lock_that_cannot_be_read_is_refused_by_name(tmp_path, change, said):
    Lock((), BASE).write(tmp_path)
    (tmp_path / FILE).write_text(json.dumps(json.loads((tmp_path / FILE).read_bytes()) | change))
    with pytest.raises(UserError, match=f"{FILE} .*{said}"):
        read_lock(tmp_path)


@pytest.mark.parametrize("name", Course(ROOT).select(()))
def test_the_starter_course_is_locked_on_todays_base(name):
    folder = ROOT / "assignments" / name
    lock, settings = read_lock(folder), read_settings(folder / "assignment.toml")
    assert set(lock.wanted) == {str(parsed(line)) for line in settings.wanted}
    assert set(BASE.requirements) <= set(lock.pins.requirements)
