"""Opens a results folder of an earlier format. Format 1 kept results but no uploads."""

import html
import itertools
import re
import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, cast, get_args

import msgspec

from fenshu.gradebook import folder_state
from fenshu.gradebook.folder_state import State, file_digest
from fenshu.gradebook.grades import Lateness, Results, StaffMarks, gradebook
from fenshu.gradebook.history import Snapshot, note_snapshots, snapshot_of
from fenshu.gradebook.records import KeptUpload, Ledger, Outline, StudentRecord
from fenshu.gradebook.result_paths import ResultPaths
from fenshu.gradebook.staff import now, staff_lock
from fenshu.gradebook.store import VERSION, existing_ledger, keep_result, read_stored, save_ledger
from fenshu.gradebook.tables import read_number, read_table, unguarded
from fenshu.grading.bundle import Listed
from fenshu.grading.result import GroupResult, QuestionResult, Result, Status
from fenshu.intake.downloads.keys import folded
from fenshu.intake.downloads.submission import Student, System
from fenshu.migrations.staff_marks import upgrade_marks
from fenshu_student.cases.finding import Detail, Finding, Outcome


class _OldState(msgspec.Struct):
    keys: list[str] = []
    """The submissions that had pages."""


class _Test(msgspec.Struct):
    name: str
    status: str = ""
    output: str = ""
    visibility: str = ""
    score: float | None = None
    max_score: float = 0


class _ResultsFile(msgspec.Struct):
    score: float | None = None
    output: str = ""
    tests: list[_Test] = []


def upgrade(out_paths: ResultPaths, state: State) -> str:
    """Updates the folder, and `state` for the caller to save. Returns any notice."""
    notice = ""
    if state.version == 1:
        notice = _from_format_1(out_paths, state)
    else:
        if state.snapshots:
            existing_ledger(out_paths)  # A lost ledger must not pass for an empty class.
        upgrade_marks(out_paths)
    state.version = folder_state.VERSION
    return notice


def _from_format_1(out_paths: ResultPaths, state: State) -> str:
    """Writes the ledger and the history."""
    keys = (read_stored(out_paths.state, _OldState) or _OldState()).keys
    ledger, notice = _ledger(out_paths, keys, state.snapshots or {}), ""
    # Format 1 has no digests of the pages, so an edited one cannot be told from the rest.
    if out_paths.submissions.exists():
        copy = out_paths.private / "format-1"
        shutil.copytree(out_paths.submissions, copy, symlinks=True, dirs_exist_ok=True)
        notice = f"{out_paths.out} is upgraded. Its former pages are kept in {copy}."
    for key, name in itertools.product(keys, ("feedback.html", "results.json")):
        if (path := out_paths.submissions / key / name).exists():
            state.written[f"submissions/{key}/{name}"] = [file_digest(path)]
    grades = gradebook(Results(ledger.outline, ledger.records), StaffMarks(), Lateness())
    snapshots = {grade.key: snapshot_of(grade) for grade in grades}
    with staff_lock(out_paths):
        save_ledger(out_paths, ledger)
        note_snapshots(out_paths, snapshots, now())
    if state.snapshots:
        state.snapshots = snapshots
    return notice


def _ledger(out_paths: ResultPaths, keys: Sequence[str], snapshots: Mapping[str, Snapshot]) -> Ledger:
    """The scores are those of the last run that finished. The pages and the CSVs add words and names."""
    people = {row["submission"]: row for row in _rows(out_paths.out / "grades.csv")}
    findings = {
        (row["submission"], row.get("question")): row for row in _rows(out_paths.out / "findings.csv")
    }
    points = {row.get("question", ""): read_number(row.get("max", "")) for row in findings.values()}
    added = datetime.fromtimestamp(out_paths.state.stat().st_mtime).astimezone()
    titles: dict[str, str] = {}
    records, questions = [], {}
    for key in sorted({*keys, *snapshots}, key=lambda key: (key.casefold(), key)):
        language, title = _heading(out_paths.submissions / key / "feedback.html")
        titles[language] = titles.get(language) or title
        file, snapshot = _results_file(out_paths.submissions / key / "results.json"), snapshots.get(key)
        tests = {test.name: test for test in file.tests if test.visibility == "after_published"}
        scores = snapshot.scores if snapshot else {name: test.score for name, test in tests.items()}
        marked = []
        for id, score in scores.items():
            test = tests.get(id) or _Test(id, max_score=points.get(id) or score or 0)
            marked.append(_question(test, score, findings.get((key, id), {})))
            questions[id] = Listed(id, test.max_score)
        is_rejected = snapshot.grade == "rejected" if snapshot else file.score == 0
        status: Status = "rejected" if is_rejected else "grader_fault"
        result = Result.of(marked, language) if marked else Result(status, language, 0, message=file.output)
        row = people.get(key, {})
        late = {"yes": True, "no": False}.get(row.get("late", ""))
        upload = KeptUpload(1, "", "", added, late=late, scores=keep_result(out_paths, result))
        records.append(StudentRecord(key, folded(key), _system(key, row), _students(row), uploads=[upload]))
    return Ledger(VERSION, Outline(dict(sorted(titles.items())) or {"en": ""}, questions), records)


def _question(test: _Test, score: float | None, row: Mapping[str, str]) -> QuestionResult:
    headline, *lines = test.output.split("\n")
    groups = tuple(GroupResult("", line[2:], line[0] == "✓") for line in lines if line[:2] in ("✓ ", "✗ "))
    rest = "\n".join(line for line in lines if line[:2] not in ("✓ ", "✗ ")).strip()
    outcome = row.get("outcome")
    if outcome not in get_args(Outcome):
        outcome = "pending" if score is None else "passed" if score == test.max_score else "wrong"
    details = (Detail("", rest),) if rest else ()
    finding = Finding(cast(Outcome, outcome), headline, row.get("mistake", ""), details)
    return QuestionResult(test.name, score, test.max_score, finding, finding, groups)


def _system(key: str, row: Mapping[str, str]) -> System:
    name, id = row.get("student_name", ""), row.get("student_id", "")
    if row.get("late") and id:  # Only Canvas's downloads told of lateness.
        return "anonymous_canvas" if not name and f"anon_{id}" in key else "canvas"
    if re.search(r"submission_\d+", key):
        return "gradescope"
    return "moodle" if name else ""


def _students(row: Mapping[str, str]) -> tuple[Student, ...]:
    columns = [row.get(f"student_{field}", "").split("; ") for field in Student._fields]
    people = itertools.zip_longest(*columns, fillvalue="")
    return tuple(Student(*person) for person in people if any(person))


def _rows(path: Path) -> list[dict[str, Any]]:
    table = read_table(path, lambda cells: "submission" in cells) if path.exists() else None
    if table is None:
        return []
    header, *lines = (line.cells for line in table.lines[table.start :])
    rows = (dict(zip(header, map(unguarded, cells))) for cells in lines)
    return [row for row in rows if "submission" in row]


def _results_file(path: Path) -> _ResultsFile:
    with suppress(FileNotFoundError, msgspec.DecodeError, UnicodeError):
        return msgspec.json.decode(path.read_bytes(), type=_ResultsFile)
    return _ResultsFile()


def _heading(page: Path) -> tuple[str, str]:
    """Gives the language and the title of a feedback page."""
    text = page.read_text(encoding="utf-8", errors="replace") if page.exists() else ""
    language, title = re.search(r'<html lang="([\w-]+)"', text), re.search(r"<h1>(.*?)</h1>", text)
    return language[1] if language else "en", html.unescape(title[1]) if title else ""
