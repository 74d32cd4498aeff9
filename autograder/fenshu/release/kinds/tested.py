"""An exercise that came with tests from Otter or nbgrader."""

from fenshu.course.tested import Tested
from fenshu.release.kinds.kind import Kind, points_by_weight
from fenshu.release.phrases import say
from fenshu.release.verify.trials import Trials
from fenshu_student.cases.case import PUBLIC
from fenshu_student.cases.checks import Checks
from fenshu_student.questions.written import WrittenChecks


class TestedKind(Kind[Tested, Checks]):
    def build(self, trials: Trials) -> Checks:
        """Builds a question that a person marks. `release/tested/` builds all the others in one run."""
        return WrittenChecks.of(self.name, self.question.points, {}, {}, "")

    def instruction(self, checks: Checks, language: str) -> str:
        if self.question.by_hand:
            return say(language, "tested_by_hand")
        if self.question.as_cell and checks.cases[0].arguments[0]:
            return f"{say(language, 'tested')}\n\n````python\n{self.question.public_code}\n````"
        return say(language, "tested_unseen")

    def otter_points(self, checks: Checks) -> dict[str, float]:
        return {PUBLIC: 0} if self.question.by_hand else points_by_weight(checks)
