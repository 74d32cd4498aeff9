"""Each mark and each row of the history names its marker."""

import json
import zipfile

import pytest

from fenshu.batch.amend import remove, write_files
from fenshu.review.live_gradebook import alias
from gradebooks import OUTLINE, published, result_with, review_of, rows, save_mark, student, totals
from running import ROOT


@pytest.fixture(autouse=True)
def login(monkeypatch):
    monkeypatch.setenv("LOGNAME", "login")


@pytest.fixture
def out(tmp_path):
    published(tmp_path, OUTLINE, [(student(key, system=""), result_with()) for key in "ab"])
    return tmp_path


def history(out):
    write_files(out)
    return [(row["submission"], row["question"], row["marker"]) for row in rows(out / "history.csv")]


def test_a_change_is_put_down_to_the_review_the_file_or_the_login(out):
    (out / "marks.csv").write_text("submission,question,score,Marker\na,why,1,Typist\nb,why,1,\n")
    save_mark(review_of(out), "a", "why", "2", marker="=First")
    assert rows(out / "marks.csv")[0]["Marker"] == "'=First"
    save_mark(review_of(out), "a", "why", "2", marker="Second")
    save_mark(review_of(out), "a", "why", "", marker="Third")
    remove(out, ["b"], undo=False)
    events = history(out)
    assert [marker for *at, marker in events if at == ["a", "why"]] == [
        "Typist",
        "'=First",
        "Second",
        "Third",
    ]
    assert [marker for *at, marker in events if at == ["a", "total"]] == [
        "login",
        "Typist",
        "'=First",
        "Third",
    ]
    assert {marker for key, _, marker in events if key == "b"} == {"login"}


def test_a_regrade_keeps_the_marker(out):
    save_mark(review_of(out), "a", "why", "2", marker="First")
    published(out, OUTLINE, [(student(key, system=""), result_with(score=1)) for key in "ab"])
    assert history(out)[3:6] == [
        ("a", "total", "First"),
        ("a", "row_means", "login"),
        ("a", "total", "login"),
    ]
    assert "Marked by First" in review_of(out).test_client().get(f"/token/student/{alias('a')}").text


def test_a_name_opens_nothing_and_leads_nowhere_else(out):
    client = review_of(out).test_client()
    reply = client.post("/token/marker", data={"marker": "First", "back": "//elsewhere.invalid/token/"})
    assert reply.location == "/token/" and "token" not in reply.headers["Set-Cookie"]
    assert client.get("/").status_code == client.post("/wrong/marker").status_code == 403
    assert client.get("/token/", headers={"Host": "localhost:9"}).status_code == 200
    assert client.get("/token/", headers={"Host": "localhost.invalid:9"}).status_code == 400


def test_a_synthetic_gradebook_of_0_3_0_opens_whole_with_no_markers(tmp_path):
    zipfile.ZipFile(ROOT / "tests/support/stored/marks-format-3.zip").extractall(tmp_path)
    out = tmp_path / "grades"
    decisions = out / ".fenshu/decisions.json"
    stored, grades, events = json.loads(decisions.read_text()), totals(out), rows(out / "history.csv")
    assert stored["version"] == 2 and grades == {"first": "2.5", "second": "2.5", "third": "pending"}
    write_files(out)
    assert totals(out) == grades and rows(out / "history.csv") == [row | {"marker": ""} for row in events]
    upgraded = json.loads(decisions.read_text().replace(',"marker":""', ""))
    assert upgraded == stored | {"version": 3, "line_comments": {}}
