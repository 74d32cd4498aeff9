"""An answer in words or a figure, which a person marks."""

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
        return WrittenChecks.of(self.name, self.question.points, self.question.rubric)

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
        blank, mark = self.blank_cell(language), "#" if self.question.figure else "-"
        rubric = (f"{mark} {text} ({points:g})" for text, points in self.question.rubric.items())
        return blank._replace(text="\n".join(rubric) or blank.text)

    def otter_points(self, checks: WrittenChecks) -> dict[str, float]:
        return {PUBLIC: 0}
