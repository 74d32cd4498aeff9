import itertools
from datetime import timedelta
from pathlib import Path

import pytest

from canvas_server import DUE, throttled
from fenshu.gradebook.result_paths import ResultPaths
from fenshu.gradebook.staff import now
from fenshu.gradebook.store import existing_ledger, keep_result, save_ledger
from fenshu.grading.late import LateRule
from fenshu.grading.result import Result

DAY = timedelta(days=1)
RULE = LateRule(DUE, percent_per_day=20)


@pytest.fixture
def graded(canvas, command, grade):
    """Gives an assignment of 10 points that is pulled and graded. A score of 3 is 6 points there."""

    def make(scores, time=DUE, late=None, **settings):
        lab = canvas.assign("Lab", **settings)
        for user, score in scores.items():
            lab.hand_in(user, {"lab.py": str(score)}, time)
        command("pull", lab.address, "--out", "pulled")
        grade(late=late)
        return lab

    return make


@pytest.fixture
def push(canvas, command):
    def run(*arguments, **options):
        (lab,) = canvas.assignments.values()
        return command("push", "grades", lab.address, "--yes", *arguments, **options)

    return run


def mark(*rows):
    Path("grades/marks.csv").write_text(
        "\n".join(["submission,question,score,comment", *rows]), encoding="utf-8"
    )


def writes(canvas):
    return [url for method, url, _ in canvas.requests if method != "GET"]


def test_it_shows_the_scaled_marks_and_sends_them_only_after_a_yes(canvas, graded, command):
    lab = graded({101: 3, 102: 1.5, 103: "3 An answer to be marked."})
    mark("chenmei_101,extra credit,3,Only for Mei")
    shown = command("push", "grades", lab.address, input="n\n", code=1)
    assert "scaled from 5 to 10" in shown and "none -> 12, with feedback" in shown and "at once" in shown
    assert "Held back: wuli_103. A person has yet to mark" in shown
    assert writes(canvas) == []
    command("push", "grades", lab.address, input="y\n")
    assert lab.scores() == {101: 12, 102: 3}
    assert [["Only for Mei" in page for page in lab.feedback(user)] for user in canvas.users] == [
        [True],
        [False],
        [],
    ]
    canvas.requests.clear()
    assert "To send: 0. Already in Canvas: 2." in command("push", "grades", lab.address)
    assert writes(canvas) == []


def test_a_fault_of_ours_sends_nothing(canvas, graded, push):
    graded({101: 3})
    out_paths = ResultPaths(Path("grades"))
    ledger = existing_ledger(out_paths)
    ledger.records[0].uploads[0].scores = keep_result(
        out_paths, Result("grader_fault", "en", 5, message="It failed.")
    )
    save_ledger(out_paths, ledger)
    assert "The grader failed" in push() and writes(canvas) == []


def test_only_a_mark_of_ours_or_of_the_missing_policy_is_replaced(canvas, graded, push):
    canvas.enrol(104, "Ito, Ken")
    lab = graded({101: 3, 102: 3, 103: 3, 104: 3})
    lab.mark(101, 0, grader=None)
    lab.mark(104, 1)
    lab.comment(104, "1 / 10 (fenshu 0123456789ab)", author=104)
    push()
    assert lab.scores() == {101: 6, 102: 6, 103: 6, 104: 1}
    lab.mark(102, 7)
    lab.mark(103, None)
    mark(*(f"{key},total,4," for key in ("chenmei_101", "lópezana_102", "wuli_103")))
    shown = push()
    assert "lópezana_102. Their mark was set to 7" in shown and "wuli_103. Their mark was cleared" in shown
    assert lab.scores() == {101: 8, 102: 7, 104: 1}
    push("--overwrite", "wuli_103")
    lab.mark(101, 2)
    push("--overwrite", "chenmei_101")
    assert lab.scores() == {101: 8, 102: 7, 103: 8, 104: 1}
    assert [len(lab.feedback(user)) for user in canvas.users] == [2, 1, 2, 0]
    assert "Nothing was sent" in push("--overwrite", "nobody", code=1)


def test_what_changes_in_canvas_after_the_preview_is_left_alone(canvas, graded, push):
    lab = graded({101: 3, 102: 3, 103: 3})

    def change():
        if len(writes(canvas)) == 1:
            lab.mark(101, 9)
            lab.submissions[102].excused = True

    canvas.before = change
    assert "Sent 1 of 3." in push(code=1)
    assert lab.scores() == {101: 9, 103: 6} and lab.submissions[102].excused


def test_a_new_attempt_holds_the_mark_until_it_is_graded(graded, push, command, grade):
    lab = graded({101: 1}, time=DUE - DAY)
    lab.hand_in(101, {"lab.py": "3"}, DUE)
    assert "lacks their newest attempt" in push() and lab.scores() == {}
    command("pull", lab.address, "--out", "pulled")
    grade()
    push()
    assert lab.scores() == {101: 6}


@pytest.mark.parametrize("moment", ["before", "after"])
def test_nothing_is_posted_twice_wherever_a_push_is_cut_short(canvas, graded, push, moment):
    canvas.groups[50] = "Team", [101, 102]
    lab = graded({101: 3}, as_groups=True)
    canvas.requests.clear()
    push()
    count = len(canvas.requests)
    for cut in range(count - 11, count + 1):  # The first of these is the last request of the preview.
        for submission in lab.submissions.values():
            submission.entered, submission.comments = None, []
        counter = itertools.count(1)
        setattr(canvas, moment, lambda cut=cut, counter=counter: ("", 504) if next(counter) == cut else None)
        assert "sends nothing twice" in push(code=1)
        push()
        assert lab.scores() == {101: 6, 102: 6}
        assert [len(lab.feedback(user)) for user in (101, 102)] == [1, 1]


def test_a_throttled_push_with_either_kind_of_upload_posts_once(canvas, graded, push):
    lab = graded({101: 3})
    canvas.upload_ends_with = 201
    canvas.before = lambda: throttled(429) if len(canvas.requests) % 2 else None
    push()
    assert lab.scores() == {101: 6} and len(lab.feedback(101)) == 1


def test_a_student_whom_canvas_refuses_holds_up_nobody_else(canvas, graded, push):
    lab = graded({101: 3, 102: 3, 103: 3})
    lab.submissions[101].is_closed = True
    del canvas.users[102]
    shown = push(code=1)
    assert (
        "Not sent: chenmei_101. Canvas does not allow" in shown
        and "lópezana_102. They are not among" in shown
    )
    assert lab.scores() == {103: 6}


def test_lateness_is_never_charged_twice(canvas, graded, push, grade):
    lab = graded({101: 3}, time=DUE + DAY, late=RULE)
    canvas.late_percent_per_day = 10
    assert "Turn one of them off" in push() and lab.scores() == {}
    grade(late=None)
    assert "before Canvas's late policy" in push() and lab.scores() == {101: 5}
    assert "Already in Canvas: 1" in push()
    canvas.late_percent_per_day = 0
    grade(late=RULE)
    push()
    assert lab.scores() == {101: 4}


def test_an_extension_in_canvas_counts_once_it_is_pulled(graded, push, command, grade):
    lab = graded({101: 3, 102: 3, 103: 3}, time=DUE + DAY, late=RULE)
    lab.submissions[101].due = DUE + DAY
    lab.submissions[102].status = "none"
    assert "due date has changed" in push() and lab.scores() == {103: 4}
    command("pull", lab.address, "--out", "pulled")
    grade(late=RULE)
    push()
    assert lab.scores() == {101: 6, 102: 6, 103: 4}


def test_hidden_cases_are_not_shown_to_a_student_whose_work_is_not_due(graded, push):
    lab = graded({101: 3, 102: 3})
    lab.submissions[101].due = now() + 9 * DAY
    assert "not due yet" in push() and lab.scores() == {102: 6}
    lab.settings["post_manually"] = True
    assert "only where you post" in push() and lab.scores() == {101: 6, 102: 6}


def test_a_group_is_held_for_any_members_mark_and_spares_the_excused(canvas, graded, push, command, grade):
    canvas.groups[50] = "Team", [101, 102]
    lab = graded({101: 3}, as_groups=True)
    canvas.groups[50][1].append(103)
    lab.submissions[101].excused = True
    lab.submissions[103].entered, lab.submissions[103].grader = 2, 1
    assert "other members" in push()
    command("pull", lab.address, "--out", "pulled")
    grade()
    assert "set to 2" in push()
    push("--overwrite", "team_101")
    assert lab.scores() == {102: 6, 103: 6} and lab.submissions[101].excused
    assert [len(lab.feedback(user)) for user in canvas.users] == [0, 1, 1]


def test_members_who_are_graded_one_by_one_see_only_their_own_feedback(canvas, graded, push):
    canvas.groups[50] = "Team", [101, 102]
    lab = graded({101: 3}, as_groups=True, grade_group_students_individually=True)
    mark("chenmei_101,total,1,Only for Mei")
    push()
    assert lab.scores() == {101: 2, 102: 6}
    assert ["Only for Mei" in page for user in (101, 102) for page in lab.feedback(user)] == [True, False]
    lab.settings["grade_group_students_individually"] = False
    assert "same student or group" in push() and lab.scores() == {101: 2, 102: 6}


def test_points_stay_points_under_a_scheme_of_numbers(graded, push):
    lab = graded({101: 2}, grading_type="gpa_scale")
    lab.letters = {"4": 1.0}
    push()
    assert lab.scores() == {101: 4}


@pytest.mark.parametrize(
    ("setting", "value", "cause"),
    [
        ("grading_type", "pass_fail", "cannot hold a total"),
        ("points_possible", 0, "cannot hold a total"),
        ("moderated_grading", True, "moderated"),
        ("anonymous_grading", True, "anonymously"),
    ],
)
def test_an_assignment_that_cannot_take_the_marks_gets_none(canvas, graded, push, setting, value, cause):
    graded({101: 3}).settings[setting] = value
    assert cause in push(code=1) and writes(canvas) == []


def test_no_request_goes_to_an_address_that_a_folder_holds(canvas, graded, command, push):
    lab = graded({101: 3})
    for path in (Path("pulled/canvas-pull.json"), Path("grades/.fenshu/canvas.json")):
        path.write_bytes(path.read_bytes().replace(canvas.origin.encode(), canvas.store.encode()))
    canvas.requests.clear()
    assert "Missing argument" in command("pull", "--out", "pulled", code=2)
    assert "Missing argument" in command("push", "grades", code=2)
    assert "Choose another --out" in command("pull", lab.address, "--out", "pulled", code=1)
    assert "marks of another assignment" in push(code=1)
    Path("grades/.fenshu/canvas.json").unlink()
    assert "not tied to a Canvas assignment" in push(code=1)
    assert canvas.requests == []
