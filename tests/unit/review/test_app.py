"""The review's requests, without a browser."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from fenshu.batch.amend import write_files
from fenshu.gradebook.result_paths import ResultPaths
from fenshu.review.app import make_app
from fenshu.review.live_gradebook import LiveGradebook
from gradebooks import (
    OUTLINE,
    published,
    result_with,
    review_of,
    rows,
    save_mark,
    staff_marks,
    student,
    totals,
)


@pytest.fixture
def out(tmp_path):
    results = [
        (student("mei_1", "Mei Chen", "1"), result_with(score=1)),
        (student("lin_2", "Lin Wu", "2"), result_with()),
        (student("ana_3", "Ana Lopez", "3"), result_with()),
    ]
    published(tmp_path, OUTLINE, results)
    return tmp_path


def test_saves_from_two_reviews_at_once_are_all_kept(tmp_path):
    keys = [f"s{at}" for at in range(20)]
    published(tmp_path, OUTLINE, [(student(key, system=""), result_with()) for key in keys])
    apps = [make_app(LiveGradebook(ResultPaths(tmp_path)), "token") for _ in range(2)]

    with ThreadPoolExecutor(4) as threads:
        statuses = threads.map(lambda at: save_mark(apps[at % 2], keys[at], "why", "1", keys[at]), range(20))
        assert set(statuses) == {200}
    assert staff_marks(tmp_path) == {(key, "why"): ("1", key) for key in keys}


def test_canvas_csv_has_a_mark_once_it_is_saved_and_an_edited_one_is_left_alone(out):
    app = review_of(out)
    save_mark(app, "mei_1", "why", "1.5")
    assert "2.5" in rows(out / "canvas.csv")[-1].values()
    write_files(out)
    assert not list(out.glob("*edited*"))
    (out / "canvas.csv").write_text("mine")
    assert save_mark(app, "mei_1", "why", "2") == 200 and (out / "canvas.csv").read_text() == "mine"


def test_a_mistake_in_the_staffs_file_is_shown_as_text(out):
    (out / "marks.csv").write_text("submission,question,score\n<b>,why,1\n")
    reply = make_app(LiveGradebook(ResultPaths(out)), "token").test_client().get("/token/")
    assert reply.status_code == 409 and "line 2: there is no submission <code>&lt;b&gt;</code>" in reply.text


@pytest.mark.parametrize(
    ("answer", "settled"),
    [
        ({"put_back": ""}, {"mei_1": "3", "lin_2": "4", "ana_3": "1"}),
        ({}, {"mei_1": "2", "lin_2": "2", "ana_3": "5"}),
    ],
)
def test_a_stale_spreadsheet_sends_no_old_mark_to_the_lms(out, capsys, answer, settled):
    stale = (
        "submission,question,score,comment\nmei_1,why,1,\nlin_2,why,1,\nlin_2,row_means,1,\nana_3,why,1,\n"
    )
    (out / "marks.csv").write_text(stale)
    app = make_app(LiveGradebook(ResultPaths(out)), "token")
    for change in [
        ("mei_1", "why", "1.5"),
        ("mei_1", "why", "2"),
        ("lin_2", "row_means", ""),
        ("ana_3", "why", "0"),
        ("ana_3", "total", "1"),
    ]:
        assert save_mark(app, *change) == 200
    (out / "marks.csv").write_text(stale.replace("ana_3,why,1", "ana_3,why,2"))
    write_files(out)
    assert set(totals(out).values()) == {"pending"} and len(rows(out / "canvas.csv")) == 1
    assert (
        "ana_3 (mark undone): marks.csv has lost what the review saved for: total." in capsys.readouterr().out
    )
    app.test_client().post("/token/lost", data=answer)
    write_files(out)
    assert totals(out) == settled and staff_marks(out)["ana_3", "why"] == ("2", "")
    assert "mark undone" not in capsys.readouterr().out
