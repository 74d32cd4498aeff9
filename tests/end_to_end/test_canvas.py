"""A course on Canvas, from pull to push and on to the totals, through the real commands and a real browser."""

import json
import re
import sys
from datetime import timedelta

from authoring import filled_in, written
from canvas_server import DUE, TOKEN, serving_canvas
from gradebooks import chromium, reviewing, rows, table
from marking import Marker, comments_on_lines, forwarded
from mini import notebook
from running import fenshu, run
from similar_work import DISGUISED, ORIGINAL, OTHER, USUAL

CLASS = {
    101: "Chen, Mei",
    102: "López, Ana",
    103: "Wu, Li",
    104: "Ito, Ken",
    105: "Diaz, Sol",
    106: "Roy, Ben",
}
MEI, ANA, LATE, ABSENT, EXCUSED, EMPTY = CLASS
REFERENCE = (
    'import numpy as np\n\n\ndef row_means(X):\n    """The mean of each row."""\n    return X.mean(axis=1)\n'
)
CHECKS = """from fenshu.course import Array, Question, Written

row_means = Question(points=6, inputs={"X": Array("N D")})
"""
LATE_RULE = f"[late]\ndue = {DUE.isoformat()}\npercent_per_day = 10"
# It is right only if the token has reached the student's code.
WRONG = "import os\n\ndef row_means(X):\n    return X.mean(axis=int('CANVAS_TOKEN' in os.environ))\n"
SCORES = {"Mei's reason": "4", "Ana's reason": "3", "Li's reason": "2", "Ben's reason": "1"}


def hand_in_essays(essay, handout):
    def work(code, why):
        return {"essay.ipynb": filled_in(json.loads(handout.read_bytes()), row_means=code, why=why)}

    essay.hand_in(MEI, work(ORIGINAL, "Mei's reason"))
    essay.hand_in(ANA, work(DISGUISED, "Ana's reason"))
    essay.hand_in(LATE, work(USUAL, "Li's reason"), DUE + timedelta(hours=30))
    essay.hand_in(EMPTY, work(OTHER, "Ben's reason"))
    essay.submissions[EXCUSED].excused = True


def hand_in_projects(project):
    for time, helper in [(DUE - timedelta(days=1), WRONG), (DUE, USUAL)]:
        project.hand_in(MEI, {"project.ipynb": notebook("from helper import *"), "helper.py": helper}, time)
    project.hand_in(EXCUSED, {"project.py": WRONG})
    project.hand_in(EMPTY, {})


def roster():
    """Canvas's gradebook export."""
    lines = ["Student,ID,SIS User ID,SIS Login ID,Section,Essay (9001)", "    Points Possible,,,,,100.00"]
    lines += [f'"{name}",{user},B0{user},u{user},Lab 1,' for user, name in CLASS.items()]
    return "\n".join([*lines, '"Student, Test",199,,0a1b2c,Lab 1,'])


def test_two_assignments_go_from_pull_to_push_and_end_in_the_totals(tmp_path):
    def command(*arguments):
        return fenshu(*arguments, cwd=tmp_path, CANVAS_TOKEN=TOKEN).stdout

    def push(id):
        return command("canvas", "push", f"grades/{id}", assignments[id].address, "--yes")

    written(tmp_path, REFERENCE, f"{CHECKS}why = Written(points=4)\n", settings=LATE_RULE, id="essay")
    written(tmp_path, REFERENCE, CHECKS, id="project")
    command("release")
    with serving_canvas() as canvas, chromium() as browser:
        for user, name in CLASS.items():
            canvas.enrol(user, name)
        canvas.groups = {50: ("Owls", [MEI, ANA]), 51: ("Bees", [LATE, EXCUSED])}
        essay = canvas.assign("Essay", points_possible=100)
        project = canvas.assign("Project", as_groups=True, points_possible=12)
        assignments = {"essay": essay, "project": project}
        hand_in_essays(essay, tmp_path / "dist/essay/student/en/essay.ipynb")
        hand_in_projects(project)
        for id, assignment in assignments.items():
            command("canvas", "pull", assignment.address, "--out", f"pulled/{id}")
            command("grade", id, f"pulled/{id}", "--out", f"grades/{id}", "--jobs", 1)
        assert "To send: 0. Already in Canvas: 0. Held back: 4." in push("essay")

        markers = {}
        with reviewing(tmp_path / "grades/essay") as address, forwarded(address) as far:
            first, second = Marker(browser, address, "First marker"), Marker(browser, far, "Second marker")
            for marker in (first, second):
                marker.start("why")
            for marker, name in [(first, "First marker"), (second, "Second marker")] * 2:
                assert first.answer != second.answer
                markers[SCORES[marker.answer]] = name
                marker.give(SCORES[marker.answer], f"About {marker.answer}")
        with reviewing(tmp_path / "grades/project") as second.address:
            second.open_student("bees_105")
            second.comment_on("row_means", "X.mean", "Which axis is a row?")

        assert "Sent 4 of 4." in push("essay")
        assert "royben_106. Their upload was rejected" in push("project")
        assert "To send: 0. Already in Canvas: 4." in push("essay")
        assert essay.scores() == {MEI: 100, ANA: 90, LATE: 60, EMPTY: 70}
        assert project.scores() == {MEI: 12, ANA: 12, LATE: 0, EXCUSED: 0}
        for user in (LATE, EXCUSED):
            first.page.set_content(*project.feedback(user))
            ((line, comment),) = comments_on_lines(first.page)
            assert line.startswith("return X.mean") and comment.endswith("Which axis is a row?")

    assert [re.findall(r"About (\w+)", "".join(essay.feedback(user))) for user in CLASS] == [
        ["Mei"], ["Ana"], ["Li"], [], [], ["Ben"]
    ]  # fmt: skip
    assert [len(project.feedback(user)) for user in CLASS] == [1, 1, 1, 0, 1, 0]
    assert "Which axis" not in project.feedback(MEI)[0]
    assert "Days late: 2." in essay.feedback(LATE)[0]
    history = rows(tmp_path / "grades/essay/history.csv")
    assert {row["after"]: row["marker"] for row in history if row["comment"] and row["after"]} == markers

    assert [row[:2] for row in table(tmp_path / "grades/essay/similar.csv")[1:]] == [
        ["chenmei_101", "lópezana_102"]
    ]
    assert "add_up" not in essay.feedback(MEI)[0] and "_fold" not in essay.feedback(ANA)[0]
    for user in CLASS:
        told = [comment["comment"] for comment in essay.submissions[user].comments] + essay.feedback(user)
        assert not re.search(r"(?i)similar|alike|First marker|Second marker", "".join(told))
    assert "lópezana" not in essay.feedback(MEI)[0] and "chenmei" not in essay.feedback(ANA)[0]

    (tmp_path / "roster.csv").write_text(roster(), encoding="utf-8")
    command("totals", "grades/essay", "grades/project", "--roster", "roster.csv", "--out", "totals.csv")
    assert ["|".join(row) for row in table(tmp_path / "totals.csv")] == [
        "student_name|student_id|student_email|essay|project|total|max|percent|status|notes",
        "Chen, Mei|B0101||10|6|16|16|100|final|",
        "Diaz, Sol|B0105||excused|0|0|6|0|final|",
        "Ito, Ken|B0104||missing|missing|0|16|0|final|",
        "López, Ana|B0102||9|6|15|16|93.75|final|",
        "Roy, Ben|B0106||7|rejected||||pending|project: rejected",
        "Wu, Li|B0103||6|0|6|16|37.5|final|",
    ]


def test_other_commands_drop_the_token_and_load_no_http_library():
    code = (
        "import os, sys, fenshu.cli; fenshu.cli.main(['grade', '--help'], standalone_mode=False);"
        "print(os.getenv('CANVAS_TOKEN'), 'requests' in sys.modules)"
    )
    assert run(sys.executable, "-c", code, CANVAS_TOKEN=TOKEN).stdout.endswith("None False\n")
