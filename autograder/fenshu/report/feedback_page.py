"""One student's marks and findings, in their language: as a page, as plain text, and as `results.json`."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import msgspec

from fenshu.gradebook.concerns import messages_by_language
from fenshu.gradebook.grades import Grade
from fenshu.gradebook.line_comments import LineComment
from fenshu.gradebook.records import (
    EXTRA,
    TOTAL,
    KeptUpload,
    Mark,
    Outline,
    criterion_id,
    number,
    short_digest,
)
from fenshu.gradebook.staff_mark import StaffMark
from fenshu.grading.late import late_notice
from fenshu.grading.result import Criterion, QuestionResult, Result
from fenshu.report.gradescope import final_text, results_json
from fenshu.report.pages import render, tone
from fenshu_student.cases.finding import Finding
from fenshu_student.language import Phrasebook, pick

_say = Phrasebook(
    feedback="Feedback",
    tally="{passed} of {count} questions fully right",
    overview="Your marks",
    to_review="What to look at",
    all_right="Every question is right. Well done!",
    groups="Kinds of input tested",
    group_passed="passed",
    group_failed="failed",
    passed="Right",
    partly="Partly right",
    wrong="Wrong",
    unattempted="Not attempted",
    error="Error",
    timeout="Out of time",
    out_of_memory="Out of memory",
    rejected="This upload could not be graded",
    grader_fault="The grader failed",
    pending="A person has yet to mark this",
    no_mark="It has no mark yet, which is not a zero. Please contact the course staff.",
    unsaved=(
        "No question was attempted. If you did the work, the notebook may have been handed in before it was "
        "saved. Please contact the course staff."
    ),
    earlier="These marks are for an earlier upload of yours, not your newest.",
    answers="Your answers",
    the_rest="Your other answers",
    by_staff="Marked by the course staff",
    quoted="From the course staff: {comment}",
    on_line="From the course staff, on your line “{line}”: {comment}",
    no_total="You will have a total once every question is marked.",
    replaces="It replaces the {score} that the tests gave.",
    staff_total="The course staff set this total.",
    extra="The course staff gave you extra credit: {points}.",
)


@dataclass(frozen=True)
class ShownAnswer:
    """One question, as the grader and the staff marked it."""

    question: QuestionResult
    mark: Mark
    staff: StaffMark | None
    comments: dict[str, LineComment]
    upload: KeptUpload

    @property
    def code_version(self) -> str:
        return short_digest(self.question.code)

    def comments_at(self, position: int | None) -> dict[str, LineComment]:
        """None gives the comments whose line is not in this code."""
        return {
            id: comment
            for id, comment in self.comments.items()
            if comment.anchor.position_in(self.question.code) == position
        }

    @cached_property
    def comments_for_student(self) -> dict[str, LineComment]:
        in_order = sorted(self.comments.items(), key=lambda item: item[1].anchor.position)
        return {id: comment for id, comment in in_order if comment.holds_for(self.upload)}

    @property
    def is_right(self) -> bool:
        return tone(self.mark) == "passed"

    @property
    def verdict(self) -> str:
        """Gives the key of the phrase that heads it. Staff may have given more or less than the tests did."""
        shade, outcome = tone(self.mark), self.mark.outcome
        if shade == "passed" or (shade == "partly" and outcome in ("wrong", "passed")):
            return shade
        return "wrong" if outcome == "passed" else outcome

    @property
    def is_by_staff(self) -> bool:
        return self.staff is not None and self.staff.score is not None and self.mark.score is not None

    @property
    def criteria(self) -> list[tuple[Criterion, bool | None]]:
        """Lists the whole rubric, for staff. Each criterion is met, missed or not yet judged."""
        rubric = self.question.written.rubric if self.question.written else ()
        ticks = self.staff.ticks if self.staff else {}
        return [(criterion, ticks.get(criterion_id(criterion))) for criterion in rubric]

    @property
    def criteria_for_student(self) -> list[tuple[Criterion, bool]]:
        judged = self.criteria if self.is_by_staff else []
        return [(criterion, is_met) for criterion, is_met in judged if criterion.says and is_met is not None]


def answers_of(grade: Grade, result: Result, outline: Outline) -> list[ShownAnswer]:
    """Lists the answers, with a stand-in for each question that the result lacks."""
    graded = {question.id: question for question in result.questions}
    finding = Finding("pending", _say(result.language, "pending"))
    answers = []
    for id, listed in outline.questions.items():
        question = graded.get(id) or QuestionResult(id, None, listed.points, finding, finding)
        mark = grade.marks.get(id) or Mark(None, listed.points, "pending")
        comments = {key: comment for key, comment in grade.line_comments.items() if comment.question == id}
        answers.append(ShownAnswer(question, mark, grade.staff.get(id), comments, grade.upload))
    return answers


def _without_rubric(question: QuestionResult) -> QuestionResult:
    """Gradescope hides a part of `results.json` from the student. In a results folder nothing does."""
    return (
        replace(question, written=replace(question.written, rubric=(), notes=""))
        if question.written
        else question
    )


class Feedback:
    def __init__(self, grade: Grade, result: Result, outline: Outline) -> None:
        self.grade, self.language = grade, result.language
        self.title = pick(outline.titles, result.language)
        self.say = partial(_say, result.language)
        answers = answers_of(grade, result, outline)
        self.answers = [answer for answer in answers if grade.marks or answer.staff]
        self._result, self._outline = result, outline

    def html(self) -> bytes:
        return render("feedback.html.j2", feedback=self, grade=self.grade, say=self.say)

    def text(self) -> str:
        total = f"{number(self.grade.total) or '–'} / {number(self.grade.points)}"
        blocks = [f"{self.title}: {total}", *map("\n".join, self.refusals().values()), *self.notices()]
        for answer in self.answers:
            question = self._as_marked(answer)
            heading = f"{question.id}: {number(question.score) or '–'} / {number(question.points)}"
            told = question.finding.text() if question.finding.outcome == "passed" else final_text(question)
            blocks.append(f"{heading}\n{told}")
        return "\n\n".join(blocks)

    def results_json(self) -> bytes:
        result = replace(self._result, questions=tuple(map(_without_rubric, self._result.questions)))
        if self.grade.marks:
            marked = Result.of([self._as_marked(answer) for answer in self.answers], self.language)
            if self.grade.status in ("graded", "pending"):
                result = marked
        results = results_json(result)
        results["output"] = "\n".join([results["output"], *self.notices()])
        if self.grade.total is not None:
            results["score"] = self.grade.total
        elif "score" in results:  # As on Gradescope, it leaves out the written answers.
            results["score"] = max(
                0, round(self._outline.scale.total(results["score"]) - self.grade.late_cost, 2)
            )
        return msgspec.json.format(msgspec.json.encode(results))

    def refusals(self) -> dict[str, list[str]]:
        """Gives a heading and why there is no total, in each language, since the student's may be unknown."""
        status = self.grade.status
        if status == "graded":
            return {}
        if status == "pending":
            return {self.language: [self.say("pending"), self.say("no_total")]}
        messages = messages_by_language(self._result.message, self._outline)
        if self._result.questions:
            messages = {self.language: self._result.message}
        refusals = {}
        for language in sorted(messages, key=lambda language: language != self.language):
            refusals[language] = [_say(language, status), messages[language]]
            if status == "rejected":
                refusals[language].append(_say(language, "no_mark"))
        return refusals

    def notices(self) -> list[str]:
        grade, whole, extra = self.grade, self.grade.staff.get(TOTAL), self.grade.staff.get(EXTRA)
        notices = [self.say("unsaved")] if grade.scores.is_blank else []
        if grade.upload is not grade.record.uploads[-1]:
            notices.append(self.say("earlier"))
        if grade.marks:
            notices += self._outline.scale.notices(self.language)
        if grade.late_cost:
            notices.append(late_notice(self.language, grade.days_late or 0, grade.late_cost))
        if whole and whole.score is not None and TOTAL not in grade.held:
            notices.append(self.say("staff_total"))
        if whole and whole.comment:
            notices.append(self.say("quoted", comment=whole.comment))
        if grade.extra:
            notices.append(self.say("extra", points=number(grade.extra)))
        if extra and extra.comment:
            notices.append(self.say("quoted", comment=extra.comment))
        return notices

    def _as_marked(self, answer: ShownAnswer) -> QuestionResult:
        question, mark, staff = answer.question, answer.mark, answer.staff
        finding = question.finding
        if answer.is_by_staff:
            told = self.say("by_staff")
            finding = Finding(mark.outcome, told) if question.score is None else finding.noting(told)
        for criterion, is_met in answer.criteria_for_student:
            finding = finding.noting(f"{'✓' if is_met else '✗'} {pick(criterion.says, self.language)}")
        if staff and staff.comment:
            finding = finding.noting(self.say("quoted", comment=staff.comment))
        for comment in answer.comments_for_student.values():
            finding = finding.noting(self.say("on_line", line=comment.anchor.line, comment=comment.text))
        # Once staff have marked it, a written answer is reported like any other.
        written = None if answer.is_by_staff else _without_rubric(question).written
        return replace(
            question, score=mark.score, points=mark.points, finding=finding, traceback="", written=written
        )
