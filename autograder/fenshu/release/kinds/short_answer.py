"""A number to work out, or a choice to make."""

import re
from abc import abstractmethod
from typing import TypeVar

from fenshu.course.questions import Choice, Number
from fenshu.release.kinds.kind import Kind
from fenshu.release.phrases import say
from fenshu.release.verify.trials import Trials
from fenshu_student.questions.short_answer import ShortAnswerChecks
from fenshu_student.values.show import value_text

# A number up to this size may stand in a lesson by chance.
_MAX_COMMON_NUMBER = 10_000
_Short = TypeVar("_Short", bound=Number | Choice)


class _ShortAnswerKind(Kind[_Short, ShortAnswerChecks]):
    def build(self, trials: Trials) -> ShortAnswerChecks:
        form, right = self.question.form, getattr(self.assignment.reference.module, self.name)
        return ShortAnswerChecks.of(self.name, self.question.points, form, form.read(right))

    def answer_for_staff(self, checks: ShortAnswerChecks) -> str:
        return value_text(checks.right, 12)

    def is_given_away(self, checks: ShortAnswerChecks, shipped: ShortAnswerChecks, notebook: str) -> bool:
        return shipped.right is not None or self._stands_in(checks, re.sub(r"[ \t]", "", notebook))

    @abstractmethod
    def _stands_in(self, checks: ShortAnswerChecks, unspaced: str) -> bool:
        """Says whether the notebook's text, without its spaces, holds the answer."""


class NumberKind(_ShortAnswerKind[Number]):
    def instruction(self, checks: ShortAnswerChecks, language: str) -> str:
        if within := self.question.within:
            return f"{say(language, 'number')} {say(language, 'within', within=within)}"
        return say(language, "number")

    def _stands_in(self, checks: ShortAnswerChecks, unspaced: str) -> bool:
        ungrouped = re.sub(r"(?<=\d)(,|\{,\}|_|\\,)(?=\d{3})", "", unspaced)
        if abs(checks.right) <= _MAX_COMMON_NUMBER:
            return False
        return bool(re.search(rf"(?<![\d.]){round(checks.right)}(?!\d)", ungrouped))


class ChoiceKind(_ShortAnswerKind[Choice]):
    def instruction(self, checks: ShortAnswerChecks, language: str) -> str:
        key = "several" if self.question.several else "choice"
        return say(language, f"{key}_numbered" if self.question.options.isdigit() else key)

    def _stands_in(self, checks: ShortAnswerChecks, unspaced: str) -> bool:
        return bool(re.search(rf"""\b{self.name}=(["']{checks.right}["']|{checks.right}\b)""", unspaced))
