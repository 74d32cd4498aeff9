"""Puts together the record of one question."""

import posixpath

from fenshu.grading.result import Criterion, QuestionResult, WrittenAnswer
from fenshu.grading.score import Score
from fenshu_student.cases.checks import Attempt
from fenshu_student.cases.finding import Finding
from fenshu_student.questions.written import WrittenChecks
from fenshu_student.source.cell import Cell
from fenshu_student.source.dependencies import Dependencies
from fenshu_student.source.homes import holder_of
from fenshu_student.source.program import Program

_MAX_CODE = 20_000


def question_result(
    attempt: Attempt, score: Score, visible: Finding, finding: Finding, program: Program
) -> QuestionResult:
    """`attempt` is the best one of the first run, while `score` may come from the second."""
    checks = attempt.checks
    is_wrong = bool(attempt.observations) and finding.outcome != "passed"
    return QuestionResult(
        checks.id,
        None if finding.outcome == "pending" else score.points,
        checks.points,
        visible,
        finding,
        score.groups,
        checks.behaviour(attempt) if is_wrong and not finding.mistake else "",
        code=_code(program, checks.id, is_wrong),
        written=_written(attempt),
    )


def _code(program: Program, name: str, with_helpers: bool) -> str:
    """Gives the student's own statements behind an answer. Only a wrong one is worth the search for its helpers."""
    statements, files = program.statements, {home.question: home.file for home in program.lesson.homes}
    if file := files.get(name):
        data = program.files.get(posixpath.join(program.folder, file), b"")
        statements = program.splitter.split(Cell(file, data.decode(errors="replace")))
    name = holder_of(name)
    needed = Dependencies(statements, [name]).needed if with_helpers else ()
    texts = (
        statement.text.source
        for statement in statements
        if (statement in needed or name in statement.binds) and not statement.is_placeholder
    )
    own = (text for text in texts if not any(text in cell for cell in program.lesson.cells))
    return "\n\n".join(own)[:_MAX_CODE]


def _written(attempt: Attempt) -> WrittenAnswer | None:
    checks = attempt.checks
    if not isinstance(checks, WrittenChecks):
        return None
    says = {name: text if isinstance(text, str) else dict(text) for name, text in checks.says.items()}
    rubric = tuple(Criterion(name, points, says.get(name, "")) for name, points in checks.rubric.items())
    return WrittenAnswer(checks.writing.text, checks.pictures(attempt), rubric, checks.notes)
