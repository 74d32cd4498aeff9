"""Turns an answer's final sitting into its record."""

from fenshu.grading.result import Criterion, GroupResult, QuestionResult, WrittenAnswer
from fenshu_student.cases.checks import Attempt
from fenshu_student.cases.finding import Finding
from fenshu_student.language import pick
from fenshu_student.questions.written import WrittenChecks
from fenshu_student.replay.first_run import Sitting
from fenshu_student.source.dependencies import Dependencies
from fenshu_student.source.program import Program

_MAX_CODE = 20_000


def written_up(sitting: Sitting, visible: Finding, finding: Finding, language: str) -> QuestionResult:
    attempt, checks = sitting.attempt, sitting.attempt.checks
    groups = [
        GroupResult(
            each.id, pick(each.title, language), attempt.passes(each), round(checks.points * each.weight, 2)
        )
        for each in checks.groups
    ]
    is_wrong = bool(attempt.observations) and finding.outcome != "passed"
    return QuestionResult(
        checks.id,
        None if finding.outcome == "pending" else attempt.score,
        checks.points,
        visible,
        finding,
        tuple(groups) if attempt.observations and not checks.CHECKS_ONLY_THE_FORM and len(groups) > 1 else (),
        checks.behaviour(attempt) if is_wrong and not finding.mistake else "",
        code=_code(sitting.runner.playback.plan.program, checks.id, is_wrong),
        written=_written(attempt),
    )


def _code(program: Program, name: str, with_helpers: bool) -> str:
    """Finding its helpers takes time, which only a wrong answer is worth."""
    needed = Dependencies(program.statements, [name]).needed if with_helpers else ()
    own = (
        each
        for each in program.statements
        if (each in needed or name in each.binds) and not each.is_placeholder
    )
    texts = (
        each.text.source for each in own if not any(each.text.source in cell for cell in program.lesson.cells)
    )
    return "\n\n".join(texts)[:_MAX_CODE]


def _written(attempt: Attempt) -> WrittenAnswer | None:
    checks = attempt.checks
    if not isinstance(checks, WrittenChecks):
        return None
    rubric = tuple(Criterion(*each) for each in checks.rubric.items())
    return WrittenAnswer(checks.writing.text, checks.pictures(attempt), rubric)
