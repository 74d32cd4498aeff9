"""A short answer: a variable with one case. Until grades are published, only its form is checked."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from fenshu_student.cases.case import PUBLIC, Case, CaseGroup
from fenshu_student.cases.checks import Attempt, Causes, Checks, Judges
from fenshu_student.cases.finding import Detail, Finding
from fenshu_student.cases.observation import Returned
from fenshu_student.cases.task import Task
from fenshu_student.feedback.phrases import say
from fenshu_student.feedback.trouble import explain_trouble
from fenshu_student.questions.forms import Form
from fenshu_student.values.show import value_text

_MAX_NUMBERS = 1000
_SECONDS_TO_READ = 2.0


@dataclass(frozen=True)
class _Readable:
    form: Form
    has_one_right_value = False

    def objection(self, case: Case, value: Any) -> str | None:
        return "unreadable" if self.form.read(value) is None else None


@dataclass(frozen=True, kw_only=True)
class ShortAnswerChecks(Checks):
    KIND = "short_answer"

    form: Form
    right: Any
    """None in the handout."""

    @classmethod
    def of(cls, id: str, points: float, form: Form, right: Any = None) -> "ShortAnswerChecks":
        return cls(
            id=id,
            points=points,
            cases=(Case((), None),),
            groups=(CaseGroup(PUBLIC, "", 1, 0, 1),),
            seconds=_SECONDS_TO_READ,
            matcher=_Readable(form),
            form=form,
            right=right,
        )

    @property
    def task(self) -> Task:
        return Task(self.id, "variable", _MAX_NUMBERS)

    @property
    def has_few_values(self) -> bool:
        return bool(self.form.options)

    @property
    def has_secret_solution(self) -> bool:
        return True

    @property
    def is_set_by_its_cell(self) -> bool:
        return True

    def share(self, attempt: Attempt) -> float:
        return float(attempt.is_right and self.form.accepts(_value(attempt), self.right))

    def finding(self, attempt: Attempt, language: str, causes: Causes, final: bool) -> Finding:
        seen, form = attempt.observations[0], self.form
        if not isinstance(seen, Returned):
            return explain_trouble(seen, language, causes)
        reading = form.read(seen.value)
        if reading is None:
            if form.options.isdigit():
                key = "form_numbered_several" if form.several else "form_numbered"
            elif form.options:
                key = "form_several" if form.several else "form_choice"
            else:
                key = "form_number"
            yours = Detail(say(language, "yours"), value_text(seen.value))
            return Finding("wrong", say(language, key, options=", ".join(form.options)), details=(yours,))
        shown = value_text(reading, 12)
        if not final:
            is_percentage = form.percent and (abs(reading) > 1 or "%" in str(seen.value))  # type: ignore[arg-type]
            return Finding(
                "passed", say(language, "form_read", answer=f"{shown}%" if is_percentage else shown)
            )
        if attempt.share:
            return Finding("passed", say(language, "right"))
        return Finding("wrong", say(language, "not_right"), details=(Detail(say(language, "yours"), shown),))

    def reading(self, attempt: Attempt) -> str:
        return value_text(self.form.read(_value(attempt)), 12) if attempt.is_right else ""

    behaviour = reading

    def public_part(self) -> "ShortAnswerChecks":
        return self.of(self.id, self.points, self.form)

    def record(self) -> dict[str, Any]:
        return {"form": self.form, "right": self.right}

    @classmethod
    def from_record(cls, record: Mapping[str, Any], judges: Judges) -> "ShortAnswerChecks":
        return cls.of(record["id"], record["points"], Form(*record["form"]), record["right"])


def _value(attempt: Attempt) -> Any:
    return getattr(attempt.observations[0], "value", None)
