"""Pulled gradebooks in `fenshu totals`, beside one from Canvas's zip."""

from pathlib import Path

from click.testing import CliRunner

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
