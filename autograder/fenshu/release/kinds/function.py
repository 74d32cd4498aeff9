"""A function or a class to write."""

import ast

from fenshu.course.lesson import LessonCell
from fenshu.course.questions import Question
from fenshu.release.cases.function_checks import Built, function_checks
from fenshu.release.kinds.kind import Kind, points_by_weight
from fenshu.release.package.modules import blank_class
from fenshu.release.package.skeletons import skeleton
from fenshu.release.package.stated_rules import rules_of_function, rules_of_result
from fenshu.release.phrases import say
from fenshu.release.verify.proof import Proof, prove_function
from fenshu.release.verify.trials import Trials
from fenshu_student.questions.function import FunctionChecks
from fenshu_student.source.homes import holder_of, method_of


class FunctionKind(Kind[Question, FunctionChecks]):
    def build(self, trials: Trials) -> FunctionChecks:
        checks, self._answers = function_checks(self.assignment, self.name, trials)
        return checks

    def prove(self, checks: FunctionChecks, trials: Trials) -> Proof:
        return prove_function(self.assignment, Built(checks, self._answers), trials)

    def instruction(self, checks: FunctionChecks, language: str) -> str:
        of_result = rules_of_result(self.assignment, self.question, checks, language)
        file, how = self.assignment.file_of(self.name), say(language, "function")
        if file:
            how = say(language, "in_module", name=self.name, file=file)
        elif method_of(self.name):
            how = say(language, "in_class", name=method_of(self.name), holder=holder_of(self.name))
        return " ".join([how, *rules_of_function(checks, language), *of_result])

    @property
    def has_a_cell(self) -> bool:
        """The methods of a class share the cell of the first."""
        first = next(name for name in self.assignment.questions if holder_of(name) == holder_of(self.name))
        return first == self.name and not self.assignment.file_of(self.name)

    def blank_cell(self, language: str) -> LessonCell:
        reference = self.assignment.reference
        owner = reference.definition(holder_of(self.name))
        if method_of(self.name) and isinstance(owner, ast.ClassDef):
            return LessonCell("code", blank_class(self.assignment, reference, owner, language))
        if definition := reference.definition(self.name):
            return LessonCell("code", skeleton(reference, definition, self.assignment.docstrings[language]))
        return super().blank_cell(language)

    def otter_points(self, checks: FunctionChecks) -> dict[str, float]:
        return points_by_weight(checks)
