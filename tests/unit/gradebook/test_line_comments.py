"""A comment stays with its line, or is not shown on any."""

import re
from dataclasses import replace

import pytest

from fenshu.batch.amend import remove, write_files
from fenshu.gradebook.records import short_digest
from fenshu.review.live_gradebook import alias
from gradebooks import OUTLINE, published, result_with, review_of, rows, student

HELPER = "def helper(x):\n    x += 1\n    return x"
ANSWER = "def row_means(X):\n    x += 1\n\n    x += 1\n    return x"
BOTH = f"{HELPER}\n\n{ANSWER}"


def graded(out, code, files="first upload"):
    record, result = student("mei", system=""), result_with()
    record.uploads[0].files = files
    questions = (replace(result.questions[0], code=code), *result.questions[1:])
    published(out, OUTLINE, [(record, replace(result, questions=questions))])


def send(out, question="row_means", **sent):
    client = review_of(out).test_client()
    return client.post(f"/token/student/{alias('mei')}/comment/{question}", json=sent)


def told(out):
    return [
        (out / "submissions/mei" / name).read_text(encoding="utf-8")
        for name in ("feedback.html", "results.json")
    ]


@pytest.fixture
def id(tmp_path):
    graded(tmp_path, BOTH)
    reply = send(tmp_path, code=short_digest(BOTH), position=0, text="Needless")
    return re.search(r'data-id="(\w+)"', reply.json["html"])[1]


def test_it_outlasts_a_regrade_and_another_uploads_line_is_never_quoted(tmp_path, id):
    graded(tmp_path, ANSWER)
    assert all("on your line “def helper(x):”: Needless" in text for text in told(tmp_path))
    graded(tmp_path, ANSWER, "second upload")
    assert not any("Needless" in text or "helper" in text for text in told(tmp_path))
    assert "comment hidden" in (tmp_path / "report.html").read_text(encoding="utf-8")
    page = review_of(tmp_path).test_client().get(f"/token/student/{alias('mei')}").text
    assert "the student does not see this" in page
    graded(tmp_path, BOTH, "third upload")
    assert "comment hidden" not in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert all("Needless" in text for text in told(tmp_path))


def test_no_change_overwrites_another_unasked_and_the_history_has_each(tmp_path, id):
    assert send(tmp_path, id=id, seen="Needless", text="Theirs").status_code == 200
    for text in ("Mine", ""):
        assert "changed this to “Theirs”" in send(tmp_path, id=id, seen="Needless", text=text).json["problem"]
    send(tmp_path, id=id, seen="Theirs", text="")
    assert "removed elsewhere" in send(tmp_path, id=id, seen="Theirs", text="Mine").json["problem"]
    write_files(tmp_path)
    assert [(row["cause"], row["comment"]) for row in rows(tmp_path / "history.csv")][1:] == [
        ("line comment", "`def helper(x):`: Needless"),
        ("line comment changed", "`def helper(x):`: Theirs"),
        ("line comment removed", "`def helper(x):`: Theirs"),
    ]


def test_it_comes_back_with_a_removed_student(tmp_path, id):
    remove(tmp_path, ["mei"], undo=False)
    remove(tmp_path, ["mei"], undo=True)
    assert all("Needless" in text for text in told(tmp_path))


@pytest.mark.parametrize(
    "wrong",
    [
        {"code": short_digest(ANSWER)},
        {"position": -1},
        {"position": 3},
        {"position": 99},
        {"text": None},
        {"question": "gone"},
        {"question": "why", "code": short_digest("")},
    ],
)
def test_a_comment_on_no_line_of_todays_code_is_refused(tmp_path, wrong):
    graded(tmp_path, BOTH)
    assert (
        send(tmp_path, **{"code": short_digest(BOTH), "position": 0, "text": "Hm"} | wrong).status_code == 409
    )
