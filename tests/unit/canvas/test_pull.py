import shutil
import sys
from datetime import timedelta
from pathlib import Path

import pytest
from flask import request

from canvas_server import DUE, ON_TIME, TOKEN, throttled
from class_downloads import write_zip
from fenshu.batch.amend import write_files
from fenshu.errors import UserError
from fenshu.intake.downloads.find import find_submissions
from fenshu.intake.downloads.reading import files_of
from fenshu.intake.refusal import Rejected

DAY = timedelta(days=1)


@pytest.fixture
def lab(canvas):
    lab = canvas.assign("Lab")
    for user in canvas.users:
        lab.hand_in(user, {"lab.py": "3"})
    return lab


def pulled(path="pulled"):
    return [
        (found.key, found.time, found.late, {file.name: file.data.decode() for file in files_of(found)})
        for found in find_submissions([Path(path)])[0]
    ]


def downloads(canvas):
    return [url for _, url, _ in canvas.requests if "/stored/" in url]


def test_every_attempt_comes_with_its_time_and_its_files_own_names(canvas, command):
    canvas.enrol(104, "Absent, Al")
    canvas.enrol(105, "Student, Test", is_test_student=True)
    lab = canvas.assign("Lab")
    lab.hand_in(101, {"lab.txt": "1", "helper.py": "a"})
    lab.hand_in(101, {"lab.txt": "2", "helper.py": "b"}, DUE + DAY)
    lab.submissions[102].due = DUE + 2 * DAY
    lab.hand_in(102, {"../../lab.txt": "3"}, DUE + DAY)
    lab.hand_in(103, {})
    lab.hand_in(105, {"lab.txt": "3"})
    assert "Submissions: 3. New files: 5. Handed in nothing: 1." in command(
        "pull", lab.address, "--out", "pulled"
    )
    first, second, *others = pulled()
    assert first == ("chenmei_101", ON_TIME, False, {"lab.txt": "1", "helper.py": "a"})
    assert second[:3] == ("chenmei_101", DUE + DAY, True) and second[3]["helper.py"] == "b"
    assert others == [
        ("lópezana_102", DUE + DAY, False, {"../../lab.txt": "3"}),
        ("wuli_103", ON_TIME, False, {}),
    ]
    assert {path.parent for path in Path().rglob("*lab.txt")} == {Path("pulled/files")}


def test_a_manifest_counts_only_in_a_folder_that_staff_name(lab, command):
    command("pull", lab.address, "--out", "class/pulled")
    for wrapped in ("class", shutil.make_archive("mei", "zip", "class", "pulled")):
        with pytest.raises(UserError, match="give that folder itself"):
            pulled(wrapped)
    shutil.move("mei.zip", "class")
    found, _ = find_submissions([Path("class")])
    assert [(upload.key, upload.time) for upload in found] == [("mei", None), ("pulled", None)]


def test_a_second_pull_fetches_only_what_is_new(canvas, lab, command, grade):
    command("pull", lab.address, "--out", "pulled")
    grade()
    (new,) = lab.hand_in(103, {"lab.py": "2"}, DUE)
    lab.submissions[101].due = DUE + DAY
    canvas.requests.clear()
    command("pull", lab.address, "--out", "pulled")
    assert downloads(canvas) == [f"{canvas.store}/stored/{new}?signature=synthetic"]
    records = grade().values()
    assert [(len(record.uploads), record.due) for record in records] == [(1, DUE + DAY), (1, DUE), (2, DUE)]


def test_an_old_file_that_is_handed_in_again_is_the_newest_upload(canvas, command, grade):
    lab = canvas.assign("Lab")
    first = lab.hand_in(101, {"lab.py": "3"})
    lab.hand_in(101, {"lab.py": "1"}, DUE)
    lab.hand_in(101, first, DUE + DAY)
    command("pull", lab.address, "--out", "pulled")
    uploads = grade()["chenmei_101"].uploads
    assert [(upload.time, upload.doubt) for upload in uploads] == [(ON_TIME, ""), (DUE, ""), (DUE + DAY, "")]


def test_a_gradebook_from_the_zip_goes_on_with_the_same_rows_and_uploads(canvas, command, grade):
    canvas.enrol(100, "Zhao, Yi")
    canvas.groups[50] = "Team A", [100, 101]
    lab = canvas.assign("Lab", as_groups=True)
    (ours,), (hers,) = lab.hand_in(100, {"lab.py": "3"}), lab.hand_in(102, {"lab.py": "2"})
    download = write_zip(
        Path("class.zip"), {f"teama_101_{ours}_lab.py": "3", f"analópez_102_{hers}_lab.py": "2"}
    )
    grade(download)
    lab.hand_in(102, {"lab.py": "3"}, DUE)
    command("pull", lab.address, "--out", "pulled")
    grade()
    lab.submissions[101].excused = True  # Canvas now lets the other member stand for the group.
    command("pull", lab.address, "--out", "pulled")
    grade()
    records = grade(download)
    assert {
        key: [(upload.time, upload.doubt) for upload in record.uploads] for key, record in records.items()
    } == {
        "teama_101": [(ON_TIME, "")],
        "analópez_102": [(ON_TIME, ""), (DUE, "")],
    }
    assert [student.id for student in records["teama_101"].students] == ["101", "100"]


@pytest.mark.parametrize("status", [403, 429])
def test_a_throttled_request_is_repeated(canvas, lab, command, status):
    canvas.before = lambda: throttled(status) if len(canvas.requests) % 2 else None
    command("pull", lab.address, "--out", "pulled")
    assert len(pulled()) == 3
    canvas.before = lambda: throttled(status)
    assert "keeps limiting" in command("pull", lab.address, "--out", "pulled", code=1)


def test_a_pull_carries_on_after_its_token_expires(canvas, lab, command):
    canvas.after = lambda: setattr(canvas, "token", "new") if downloads(canvas) else None
    assert "may have expired" in command("pull", lab.address, "--out", "pulled", code=1)
    assert "New files: 2." in command("pull", lab.address, "--out", "pulled", token="new")
    assert len(pulled()) == 3


@pytest.mark.parametrize("answer", [("", 404), ("<h1>Log in</h1>", 200)])
def test_a_file_that_does_not_come_holds_up_nobody_else(canvas, lab, command, answer):
    canvas.before = lambda: answer if downloads(canvas) == [canvas.requests[-1][1]] else None
    assert "Attempt 1 of chenmei_101 is left out" in command("pull", lab.address, "--out", "pulled", code=1)
    # The empty upload keeps them from being taken for absent.
    assert [len(files) for *_, files in pulled()] == [0, 1, 1]
    assert "New files: 1." in command("pull", lab.address, "--out", "pulled")
    assert [len(files) for *_, files in pulled()] == [1, 1, 1]


def test_a_download_stops_once_it_is_too_large_to_grade(canvas, command, monkeypatch):
    for module in ("canvas.api", "intake.allowance"):
        monkeypatch.setattr(f"fenshu.{module}.MAX_MB", 1)
    lab = canvas.assign("Lab")
    lab.hand_in(101, {"lab.zip": bytes(4 << 20)})
    command("pull", lab.address, "--out", "pulled")
    assert next(Path("pulled/files").iterdir()).stat().st_size < 3 << 20
    with pytest.raises(Rejected) as refusal:
        pulled()
    assert refusal.value.reason == "too_large"


def test_neither_a_paging_link_nor_a_redirect_takes_the_api_elsewhere(canvas, lab, command):
    canvas.links_to = canvas.store
    assert "goes nowhere else" in command("pull", lab.address, "--out", "pulled", code=1)
    canvas.before = lambda: ("", 301, {"Location": f"{canvas.store}/api/v1/moved"})
    assert "goes nowhere else" in command("pull", lab.address, "--out", "pulled", code=1)
    assert not [url for _, url, _ in canvas.requests if url.startswith(f"{canvas.store}/")]


def test_a_proxy_never_reads_a_request_to_loopback(canvas, lab, command, monkeypatch):
    monkeypatch.setenv("http_proxy", canvas.store)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    ports = set()
    canvas.before = lambda: ports.add(request.environ["SERVER_PORT"]) if request.authorization else None
    command("pull", lab.address, "--out", "pulled")
    assert ports == {canvas.origin.rpartition(":")[2]}


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (("<h1>Log in</h1>", 200), "did not answer as Canvas does"),
        (("", 404), "no assignment at"),
        (({"status": "unauthorized"}, 401), "does not allow"),
        (("", 503), "status code 503"),
        ((f"Bad header {TOKEN}", 400), "Bad header [token]"),
    ],
)
def test_a_failure_names_its_cause_and_writes_nothing(canvas, lab, command, answer, cause):
    canvas.before = lambda: answer
    assert cause in command("pull", lab.address, "--out", "pulled", code=1)
    assert not Path("pulled").exists()


def test_what_cannot_be_pulled_is_refused(canvas, lab, command, monkeypatch):
    def refusal(*arguments, out="new", **options):
        return command("pull", *arguments, "--out", out, code=1, **options)

    assert "anonymously" in refusal(canvas.assign("Lab", anonymous_grading=True).address)
    assert "no file uploads" in refusal(canvas.assign("Quiz", submission_types=["online_quiz"]).address)
    assert "Set CANVAS_TOKEN" in refusal(lab.address, token=None)
    assert "Copy it again" in refusal(lab.address, token=f"{TOKEN}\nmore")
    command("pull", lab.address, "--out", "pulled")
    assert "Choose another --out" in refusal(canvas.assign("Other").address, out="pulled")
    assert "holds other files" in refusal(lab.address, out=".")
    monkeypatch.setitem(sys.modules, "canvasapi", None)
    assert "extra `canvas`" in refusal(lab.address)


def test_a_folder_that_is_not_whole_or_is_of_another_assignment_is_not_graded(canvas, lab, command, grade):
    command("pull", lab.address, "--out", "pulled")
    command("pull", canvas.assign("Other").address, "--out", "other")
    grade()
    with pytest.raises(UserError, match="holds one Canvas assignment"):
        grade("other")
    next(Path("pulled/files").iterdir()).unlink()
    with pytest.raises(UserError, match="is missing"):
        pulled()
    manifest = Path("pulled/canvas-pull.json")
    manifest.write_bytes(manifest.read_bytes().replace(b'"version":1', b'"version":2'))
    with pytest.raises(UserError, match="newer version"):
        pulled()


def test_only_a_gradebook_that_cannot_be_pushed_is_told_how_to_import(canvas, command, grade, capsys):
    def notices():
        write_files(Path("grades"))
        return capsys.readouterr().err

    lab = canvas.assign("Lab")
    (file,) = lab.hand_in(101, {"lab.docx": "3"})
    grade(write_zip(Path("class.zip"), {f"chenmei_101_{file}_lab.docx": "3"}))
    told = notices()
    assert "before you import" in told and "Send each their page" in told
    command("pull", lab.address, "--out", "pulled")
    grade()
    assert notices() == ""
