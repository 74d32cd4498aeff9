"""Pulled gradebooks in `fenshu totals`, beside one from Canvas's zip."""

from pathlib import Path

import pytest
from click.testing import CliRunner

from canvas_server import DUE
from class_downloads import write_zip
from fenshu.cli import main
from gradebooks import rows


def test_groups_and_excuses_come_from_canvas_and_join_the_zips_rows(canvas, command, grade):
    canvas.enrol(104, "Ito, Ken")
    canvas.groups[50] = "Team", [101, 102, 103]
    lab = canvas.assign("Lab", as_groups=True)
    lab.hand_in(102, {"lab.py": "3"})
    lab.submissions[101].excused = lab.submissions[104].excused = True
    grade(write_zip(Path("class.zip"), {"chenmei_101_901_a.py": "1", "analópez_102_902_a.py": "2"}))
    state = Path("grades").rename("zip") / ".fenshu/state.json"
    state.write_bytes(state.read_bytes().replace(b'"lab"', b'"zip"'))

    def totals():
        command("pull", lab.address, "--out", "pulled")
        grade()
        done = CliRunner().invoke(main, "totals zip grades --out totals.csv")
        assert done.exit_code == 0, done.output
        return {
            row["student_id"]: (row["zip"], row["lab"], row["percent"]) for row in rows(Path("totals.csv"))
        }

    assert totals() == {
        "101": ("1", "excused", "20"),
        "102": ("2", "3", "50"),
        "103": ("missing", "3", "30"),
        "104": ("missing", "excused", "0"),
    }
    lab.submissions[101].excused = False
    assert totals()["101"] == ("1", "3", "40")


@pytest.mark.parametrize("was_pulled_before", [False, True])
def test_members_who_handed_in_different_work_do_not_share_a_mark(canvas, command, grade, was_pulled_before):
    canvas.enrol(104, "Ito, Ken")
    canvas.groups[50] = "Team", [101, 103]
    lab = canvas.assign("Lab", as_groups=True)
    lab.hand_in(101, {"lab.py": "3"})
    lab.hand_in(102, {"lab.py": "1"}, DUE)

    def marks():
        pulled = command("pull", lab.address, "--out", "pulled")
        grade()
        done = CliRunner().invoke(main, "totals grades --out totals.csv")
        assert done.exit_code == 0, done.output
        return pulled, {row["student_id"]: row["lab"] for row in rows(Path("totals.csv"))}

    own = {"101": "3", "102": "1", "103": "3"}
    if was_pulled_before:
        pulled, before = marks()
        assert before == own and "different work" not in pulled
    canvas.groups[50] = "Team", [101, 102, 103]
    pulled, after = marks()
    assert after == own and "The members of Team handed in different work" in pulled
    # Nothing says which of the two works is that of a member who handed in neither.
    canvas.groups[50] = "Team", [101, 102, 103, 104]
    assert marks()[1] == own | {"104": "rejected"}
    pushed = command("push", "grades", lab.address, "--yes")
    assert "team_104. The members of their group handed in different work" in pushed
    assert "Held back: 3." in pushed and not lab.scores()
