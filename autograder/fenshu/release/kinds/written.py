"""An answer in words or a figure, which a person marks."""

from textwrap import indent

from fenshu.course.lesson import LessonCell, owner_of
from fenshu.course.questions import Written
from fenshu.release.kinds.kind import Kind
from fenshu.release.phrases import say
from fenshu.release.verify.trials import Trials
from fenshu_student.cases.case import PUBLIC
from fenshu_student.language import pick
from fenshu_student.questions.written import WrittenChecks
from fenshu_student.source.writing import MARKER, PLACEHOLDERS


class WrittenKind(Kind[Written, WrittenChecks]):
    def build(self, trials: Trials) -> WrittenChecks:
        question = self.question
        return WrittenChecks.of(self.name, question.points, question.weights, question.says, question.notes)

    def instruction(self, checks: WrittenChecks, language: str) -> str:
        if any(owner_of(cell) == self.name for cell in self.assignment.lesson):
            key = "coded"
        else:
            key = "drawn" if self.question.figure else "written"
        return f"{say(language, key)}\n\n{MARKER.format(self.name)}"

    def blank_cell(self, language: str) -> LessonCell:
        if self.question.figure:
            return LessonCell("code", pick(PLACEHOLDERS["figure"], language))
        return LessonCell("markdown", pick(PLACEHOLDERS["text"], language))

    def solved_cell(self, language: str) -> LessonCell:
        rubric = "\n".join(f"- {text} ({points:g})" for text, points in self.question.weights.items())
        blank, text = self.blank_cell(language), f"{self.question.notes}\n\n{rubric}".strip()
        return blank._replace(text=(indent(text, "# ") if self.question.figure else text) or blank.text)

    def otter_points(self, checks: WrittenChecks) -> dict[str, float]:
        return {PUBLIC: 0}
