"""The rule for marks.

We run your notebook from top to bottom, and try each answer at its check and at the end. If it is short of full
marks, we try it again after our own answers to all the earlier questions. You keep the best mark.

A kind of question may allow less: see `counted` and `gets_second_run` of `Checks`.
"""

from collections.abc import Iterable, Mapping, Sequence

from fenshu.grading.doubt import Doubt
from fenshu.grading.faults import Faults
from fenshu.grading.findings import Findings
from fenshu.grading.result import QuestionResult
from fenshu.grading.score import Score
from fenshu.grading.second_run import SecondRun
from fenshu.grading.solution import Section
from fenshu.grading.write_up import question_result
from fenshu_student.cases.checks import Attempt, Checks
from fenshu_student.cases.finding import Finding
from fenshu_student.replay.first_run import FirstRun
from fenshu_student.replay.process import Deadline
from fenshu_student.replay.workers import Workers
from fenshu_student.source.program import Program
from fenshu_student.source.restoring import restored


def mark(
    program: Program,
    questions: Sequence[Checks],
    solution: Mapping[str, Section],
    workers: Workers,
    language: str,
    doubt: Doubt | None = None,
) -> list[QuestionResult]:
    program = restored(program)  # An imported lesson gets its tests back where they stood.
    questions = [question.for_program(program) for question in questions]
    deadline, faults = Deadline.after(workers.limits.total_seconds), Faults()

    # Run the notebook, with the public cases at each check. No worker has seen a hidden case or a solution yet.
    first = FirstRun(program, workers, deadline)
    findings = Findings(first, questions, language, deadline, doubt)
    in_order = first.from_top_to_bottom(questions)
    faults.for_each(in_order, first.run_to_check)
    visible = faults.for_each(questions, findings.visible)

    # Try each answer at its check and at the end. All that a student reads is settled before any solution runs.
    best = faults.for_each(
        _passing_first(in_order, visible), lambda question: best_of(first.attempts(question))
    )
    scores = faults.for_each(questions, lambda question: Score.of(best[question.id], language))
    faults.for_each(questions, lambda question: findings.settle(best[question.id], scores[question.id]))
    first.close()

    # Try what is short of full marks again, after our own answers to all the earlier questions. Keep the best.
    second = SecondRun(program, questions, solution, workers, deadline)
    for question in questions:
        score = scores.get(question.id)
        if score and not score.is_full and second.may_try(best[question.id]):
            with faults.guard(question):
                again = Score.of(second.attempt_at_check(best[question.id]), language)
                scores[question.id] = again if again.share > score.share else score
                findings.note_second_run(question, again)
        second.adopt(question)

    final = findings.final()
    return [
        faults.result(question, language)
        or question_result(
            best[question.id], scores[question.id], visible[question.id], final[question.id], program
        )
        for question in questions
    ]


def best_of(attempts: Iterable[Attempt]) -> Attempt:
    """Makes no further attempt once one has full marks. Of equal ones the first counts."""
    tried = []
    for attempt in attempts:
        if attempt.has_full_marks:
            return attempt
        tried.append(attempt)
    return max(tried, key=lambda attempt: (attempt.share, attempt.progress))


def _passing_first(questions: Sequence[Checks], visible: Mapping[str, Finding]) -> list[Checks]:
    """Answers that look right go first, where the others' endless loops cannot use up their time."""
    passing = {name for name, finding in visible.items() if finding.outcome == "passed"}
    return sorted(questions, key=lambda question: question.id not in passing)
