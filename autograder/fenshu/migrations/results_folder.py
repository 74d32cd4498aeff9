"""Opens a results folder of format 1, which kept results but no uploads."""

import html
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, cast, get_args

import msgspec

from fenshu.gradebook.history import Snapshot
from fenshu.gradebook.records import KeptUpload, Ledger, Outline, StudentRecord
from fenshu.gradebook.result_paths import ResultPaths
from fenshu.gradebook.store import VERSION, keep_result
from fenshu.gradebook.tables import read_number, read_table, unguarded
from fenshu.grading.bundle import Listed
from fenshu.grading.result import GroupResult, QuestionResult, Result, Status
from fenshu.intake.downloads.keys import folded
from fenshu.intake.downloads.submission import Student, System
from fenshu_student.cases.finding import Detail, Finding, Outcome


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


def ledger_of_format_1(
    out_paths: ResultPaths, keys: Sequence[str], standings: Mapping[str, Snapshot]
) -> Ledger:
    """The scores are those of the last run that finished. The pages and the CSVs add words and names."""
    people = {row["submission"]: row for row in _rows(out_paths.out / "grades.csv")}
    findings = {
        (row["submission"], row.get("question")): row for row in _rows(out_paths.out / "findings.csv")
    }
    points = {row.get("question", ""): read_number(row.get("max", "")) for row in findings.values()}
    added = datetime.fromtimestamp(out_paths.state.stat().st_mtime).astimezone()
    titles: dict[str, str] = {}
    records, questions = [], {}
    for key in sorted({*keys, *standings}, key=lambda key: (key.casefold(), key)):
        language, title = _heading(out_paths.submissions / key / "feedback.html")
        titles[language] = titles.get(language) or title
        file, standing = _results_file(out_paths.submissions / key / "results.json"), standings.get(key)
        tests = {test.name: test for test in file.tests if test.visibility == "after_published"}
        scores = standing.scores if standing else {name: test.score for name, test in tests.items()}
        marked = []
        for id, score in scores.items():
            test = tests.get(id) or _Test(id, max_score=points.get(id) or score or 0)
            marked.append(_question(test, score, findings.get((key, id), {})))
            questions[id] = Listed(id, test.max_score)
        is_rejected = standing.grade == "rejected" if standing else file.score == 0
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
    finding = Finding(
        cast(Outcome, outcome), headline, row.get("mistake", ""), (Detail("", rest),) * bool(rest)
    )
    return QuestionResult(test.name, score, test.max_score, finding, finding, groups)


def _system(key: str, row: Mapping[str, str]) -> System:
    name, id = row.get("student_name", ""), row.get("student_id", "")
    if row.get("late") and id:  # Only Canvas's downloads said so.
        return "anonymous_canvas" if not name and f"anon_{id}" in key else "canvas"
    if re.search(r"submission_\d+", key):
        return "gradescope"
    return "moodle" if name else ""


def _students(row: Mapping[str, str]) -> tuple[Student, ...]:
    columns = [row.get(f"student_{field}", "").split("; ") for field in Student._fields]
    people = zip(*(column + [""] * (max(map(len, columns)) - len(column)) for column in columns))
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
