"""A variable of any value, or an object such as a fitted model."""

from fenshu.course.questions import Value
from fenshu.release.cases.variable_checks import variable_checks
from fenshu.release.kinds.kind import Kind
from fenshu.release.package.stated_rules import rules_of_result
from fenshu.release.phrases import say
from fenshu.release.verify.proof import Proof, prove_variable
from fenshu.release.verify.trials import Trials
from fenshu_student.language import Phrasebook
from fenshu_student.questions.variable import VariableChecks

_say = Phrasebook(for_practice="The check below says at once whether it is right.")


class VariableKind(Kind[Value, VariableChecks]):
    def build(self, trials: Trials) -> VariableChecks:
        return variable_checks(self.assignment, self.name, trials)

    def prove(self, checks: VariableChecks, trials: Trials) -> Proof:
        return prove_variable(self.assignment, checks, trials)

    def instruction(self, checks: VariableChecks, language: str) -> str:
        rules = rules_of_result(self.assignment, self.question, checks, language)
        practice = [_say(language, "for_practice")] if checks.is_practice else []
        return " ".join([say(language, "value"), *rules, *practice])
