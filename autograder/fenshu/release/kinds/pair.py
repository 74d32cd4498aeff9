"""A forward pass, and the backward pass that takes its cache."""

from dataclasses import fields

from fenshu.release.kinds.function import FunctionKind
from fenshu.release.phrases import say
from fenshu.release.verify.trials import Trials
from fenshu_student.questions.backward import BackwardChecks
from fenshu_student.questions.function import FunctionChecks


class ForwardKind(FunctionKind):
    def instruction(self, checks: FunctionChecks, language: str) -> str:
        return f"{super().instruction(checks, language)} {say(language, 'forward')}"


class BackwardKind(FunctionKind):
    def build(self, trials: Trials) -> FunctionChecks:
        checks = super().build(trials)
        stored = {field.name: getattr(checks, field.name) for field in fields(checks)}
        return BackwardChecks(forward=self.assignment.forward_of(self.name), **stored)

    def instruction(self, checks: FunctionChecks, language: str) -> str:
        cache = say(language, "backward", name=self.assignment.forward_of(self.name))
        return f"{super().instruction(checks, language)} {cache}"
