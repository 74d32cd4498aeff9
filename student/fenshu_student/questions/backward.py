"""A backward pass. A case is `dout` and then the arguments of the student's own forward pass."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar

from fenshu_student.cases.checks import Attempt, Judges
from fenshu_student.cases.task import Task
from fenshu_student.language import Phrasebook, in_backticks
from fenshu_student.questions.function import FunctionChecks
from fenshu_student.values.show import call_text, value_code
from fenshu_student.values.walk import layouts

say = Phrasebook(
    wrong_gradients="Wrong gradients: {names}.",
    own_cache="It ran on the cache of your own `{name}`, so check what that holds too.",
)


@dataclass(frozen=True, kw_only=True)
class BackwardChecks(FunctionChecks):
    KIND: ClassVar[str] = "backward"

    forward: str = ""

    @cached_property
    def task(self) -> Task:
        return super().task._replace(subject=FunctionChecks.KIND)

    def call_text(self, case: int) -> str:
        shown = self.cases[case]
        dout = value_code(shown.arguments[0], next(iter(layouts(shown.layout))))
        forward = call_text(self.forward, shown.arguments[1:], shown.layout)
        preamble, name, arguments = forward.rpartition(f"{self.forward}(")
        return f"{preamble}out, cache = {name}{arguments}\n{self.id}({dout}, cache)"

    def notes_on_marks(self, attempt: Attempt, language: str, final: bool) -> list[str]:
        notes = super().notes_on_marks(attempt, language, final)
        wrong = [name for name in self.parts if attempt.returned.keys() & self._of_part(attempt, name).wrong]
        if wrong:
            notes.insert(0, say(language, "wrong_gradients", names=in_backticks(wrong, language)))
        if attempt.wrong:
            notes.append(say(language, "own_cache", name=self.forward))
        return notes

    def record(self) -> dict[str, Any]:
        return super().record() | {"forward": self.forward}

    @classmethod
    def from_record(cls, record: Mapping[str, Any], judges: Judges) -> "BackwardChecks":
        return replace(super().from_record(record, judges), forward=record["forward"])
