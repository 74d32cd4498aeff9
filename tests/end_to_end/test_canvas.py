"""From a pull to a push, through the real commands and the real grader."""

import sys
from datetime import timedelta

from canvas_server import DUE, TOKEN, serving_canvas
from gradebooks import totals
from mini import RIGHT, WRONG, notebook
from running import fenshu, run


def test_a_class_goes_from_canvas_and_back(mini_bundle, tmp_path):
    def command(*arguments):
        return fenshu(*arguments, cwd=tmp_path, CANVAS_TOKEN=TOKEN).stdout

    with serving_canvas() as canvas:
        for user, name in {101: "Chen, Mei", 102: "Lopez, Ana", 103: "Wu, Li"}.items():
            canvas.enrol(user, name)
        lab = canvas.assign("Mini", points_possible=100)
        for time, helper in [(DUE - timedelta(days=1), WRONG), (DUE, RIGHT)]:
            lab.hand_in(101, {"mini.ipynb": notebook("from helper import *"), "helper.py": helper}, time)
        lab.hand_in(
            102, {"mini.py": f"import os\n{WRONG}\nconcept_count += len(os.getenv('CANVAS_TOKEN', ''))"}
        )
        lab.hand_in(103, {})
        command("canvas", "pull", lab.address, "--out", "pulled")
        command("grade", mini_bundle, "pulled", "--out", "grades")
        assert totals(tmp_path / "grades") == {
            "chenmei_101": "10",
            "lopezana_102": "7.5",
            "wuli_103": "rejected",
        }
        (tmp_path / "pulled").rename(tmp_path / "moved")
        assert "wuli_103. Their upload was rejected" in command("canvas", "push", "grades", "--yes")
        assert lab.scores() == {101: 100, 102: 75}
        assert lab.feedback(102) == [
            (tmp_path / "grades/submissions/lopezana_102/feedback.html").read_text("utf-8")
        ]


def test_other_commands_drop_the_token_and_load_no_http_library():
    code = (
        "import os, sys, fenshu.cli; fenshu.cli.main(['grade', '--help'], standalone_mode=False);"
        "print(os.getenv('CANVAS_TOKEN'), 'requests' in sys.modules)"
    )
    assert run(sys.executable, "-c", code, CANVAS_TOKEN=TOKEN).stdout.endswith("None False\n")
