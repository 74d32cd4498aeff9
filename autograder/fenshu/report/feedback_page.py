"""One student's marks and findings, in their language: as a page, as plain text, and as `results.json`."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import msgspec

from fenshu.gradebook.concerns import messages_by_language
from fenshu.gradebook.grades import Grade, StaffMark
from fenshu.gradebook.records import TOTAL, Mark, Outline, number
from fenshu.marking.late import late_notice
from fenshu.marking.result import QuestionResult, Result
from fenshu.report.gradescope import final_text, results_json
from fenshu.report.pages import render, tone
from fenshu_student.cases.finding import Finding
from fenshu_student.language import Phrasebook, pick

_say = Phrasebook(
    feedback=("Feedback", "作業回饋"),
    tally=("{passed} of {count} questions fully right", "共 {count} 題，{passed} 題完全正確"),
    overview=("Your marks", "各題得分"),
    to_review=("What to look at", "需要再看一看的題目"),
    all_right=("Every question is right. Well done!", "每一題都正確，做得很好！"),
    groups=("Kinds of input tested", "測試過的輸入類型"),
    group_passed=("passed", "通過"),
    group_failed=("failed", "未通過"),
    passed=("Right", "正確"),
    partly=("Partly right", "部分正確"),
    wrong=("Wrong", "不正確"),
    unattempted=("Not attempted", "未作答"),
    error=("Error", "發生錯誤"),
    timeout=("Out of time", "超過時限"),
    out_of_memory=("Out of memory", "記憶體不足"),
    rejected=("This upload could not be graded", "無法批改這次上傳"),
    grader_fault=("The grader failed", "批改程式發生錯誤"),
    pending=("A person has yet to mark this", "等待人工批改"),
    no_mark=(
        "It has no mark yet, which is not a zero. Please contact the course staff.",
        "目前還沒有成績，這並不是零分。請與授課教師或助教聯絡。",
    ),
    unsaved=(
        "No question was attempted. If you did the work, the notebook may have been handed in before it was "
        "saved. Please contact the course staff.",
        "這份上傳沒有任何作答。如果你已經寫了，可能是筆記本還沒存檔就繳交了。請與授課教師或助教聯絡。",
    ),
    earlier=(
        "These marks are for an earlier upload of yours, not your newest.",
        "這份成績是依據你較早的一次上傳，而不是最新的一次。",
    ),
    answers=("Your answers", "你的作答"),
    the_rest=("Your other answers", "其他題目的作答"),
    by_staff=("Marked by the course staff", "由授課教師或助教評分"),
    quoted=("From the course staff: {comment}", "授課教師或助教的評語：{comment}"),
    no_total=("You will have a total once every question is marked.", "所有題目都批改完之後，才會有總分。"),
    replaces=("It replaces the {score} that the tests gave.", "這個分數取代了自動批改的 {score} 分。"),
    staff_total=("The course staff set this total.", "總分由授課教師或助教決定。"),
)


class ShownAnswer(NamedTuple):
    """One question, as the grader and the staff marked it."""

    question: QuestionResult
    mark: Mark
    staff: StaffMark | None

    @property
    def is_right(self) -> bool:
        return tone(self.mark) == "passed"

    @property
    def is_by_staff(self) -> bool:
        return self.staff is not None and self.staff.score is not None


def answers_of(grade: Grade, result: Result, outline: Outline) -> list[ShownAnswer]:
    """Lists the answers, with a stand-in for each question that the result lacks."""
    graded = {each.id: each for each in result.questions}
    finding = Finding("pending", _say(result.language, "pending"))
    answers = []
    for id, listed in outline.questions.items():
        question = graded.get(id) or QuestionResult(id, None, listed.points, finding, finding)
        mark = grade.marks.get(id) or Mark(None, listed.points, "pending")
        answers.append(ShownAnswer(question, mark, grade.staff.get(id)))
    return answers


class Feedback:
    def __init__(self, grade: Grade, result: Result, outline: Outline) -> None:
        self.grade, self.language = grade, result.language
        self.title = pick(outline.titles, result.language)
        self.say = partial(_say, result.language)
        answers = answers_of(grade, result, outline)
        self.answers = [each for each in answers if grade.marks or each.staff]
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
        result = self._result
        if self.grade.marks:
            marked = Result.of([self._as_marked(each) for each in self.answers], self.language)
            result = marked if self.grade.status in ("graded", "pending") else result
        results = results_json(result)
        results["output"] = "\n".join([results["output"], *self.notices()])
        if self.grade.total is not None:
            results["score"] = self.grade.total
        elif "score" in results:  # As on Gradescope, it leaves out the written answers.
            results["score"] = max(0, round(results["score"] - self.grade.late_cost, 2))
        return msgspec.json.format(msgspec.json.encode(results))

    def refusals(self) -> dict[str, list[str]]:
        """A heading and why there is no total, by language. Such an upload may not tell which is theirs."""
        status = self.grade.status
        if status in ("graded", "pending"):
            return {self.language: [self.say("pending"), self.say("no_total")]} if status == "pending" else {}
        messages = messages_by_language(self._result.message, self._outline)
        if self._result.questions:
            messages = {self.language: self._result.message}
        return {
            language: [_say(language, status), message, *[_say(language, "no_mark")] * (status == "rejected")]
            for language, message in sorted(messages.items(), key=lambda each: each[0] != self.language)
        }

    def notices(self) -> list[str]:
        grade, whole = self.grade, self.grade.staff.get(TOTAL)
        notices = [self.say("unsaved")] * grade.scores.is_blank
        if grade.upload is not grade.record.uploads[-1]:
            notices.append(self.say("earlier"))
        if grade.late_cost:
            notices.append(late_notice(self.language, grade.days_late or 0, grade.late_cost))
        if whole and whole.score is not None:
            notices.append(self.say("staff_total"))
        if whole and whole.comment:
            notices.append(self.say("quoted", comment=whole.comment))
        return notices

    def _as_marked(self, answer: ShownAnswer) -> QuestionResult:
        question, mark, staff = answer
        finding = question.finding
        if answer.is_by_staff:
            told = self.say("by_staff")
            finding = Finding(mark.outcome, told) if question.score is None else finding.noting(told)
        if staff and staff.criteria is not None and question.written:
            for at, criterion in enumerate(question.written.rubric):
                finding = finding.noting(f"{'✓' if at in staff.criteria else '✗'} {criterion.text}")
        if staff and staff.comment:
            finding = finding.noting(self.say("quoted", comment=staff.comment))
        # Once staff have marked it, a written answer is reported like any other.
        written = None if answer.is_by_staff else question.written
        return replace(
            question, score=mark.score, points=mark.points, finding=finding, traceback="", written=written
        )
