"""An answer in words or a figure, which a person marks by a rubric."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from fenshu_student.cases.case import PUBLIC, Case, CaseGroup
from fenshu_student.cases.checks import Attempt, Causes, Checks, Judges
from fenshu_student.cases.finding import Finding, picture_url
from fenshu_student.cases.task import Task
from fenshu_student.feedback.phrases import say
from fenshu_student.language import Text
from fenshu_student.source.program import Program
from fenshu_student.source.writing import Writing, writing_for

_MAX_PICTURE_BYTES = 2_000_000
_SECONDS_TO_DRAW = 20.0


class _Anything:
    has_one_right_value = False

    def objection(self, case: Case, value: Any) -> None:
        return None


@dataclass(frozen=True, kw_only=True)
class WrittenChecks(Checks):
    KIND = "written"

    rubric: Mapping[str, float]
    """The points of each criterion. It, `says` and `notes` are empty in the handout."""
    says: Mapping[str, Text]
    """The words of those criteria that students see once they are marked."""
    notes: str
    writing: Writing = field(default_factory=Writing)

    @classmethod
    def of(
        cls, id: str, points: float, rubric: Mapping[str, float], says: Mapping[str, Text], notes: str
    ) -> "WrittenChecks":
        cases, groups = (Case(((),), None),), (CaseGroup(PUBLIC, "", 0, 0, 1),)
        return cls(
            id=id,
            points=points,
            cases=cases,
            groups=groups,
            seconds=_SECONDS_TO_DRAW,
            matcher=_Anything(),
            rubric=rubric,
            says=says,
            notes=notes,
        )

    @property
    def task(self) -> Task:
        """Its one case asks for the figures that the answer's own code cells have shown."""
        return Task(self.id, "cells", _MAX_PICTURE_BYTES)

    @property
    def expected_sizes(self) -> list[int]:
        return [_MAX_PICTURE_BYTES // 32]

    @property
    def is_tied_to_its_check(self) -> bool:
        return True

    @property
    def gets_second_run(self) -> bool:
        return False

    def state(self, finding: Finding) -> str:
        return "answered" if finding.outcome == "passed" else super().state(finding)

    def for_program(self, program: Program) -> "WrittenChecks":
        writing = writing_for(self.id, program)
        return replace(self, writing=writing, cases=(Case((writing.places,), None),))

    def is_right(self, case: int, observation: Any) -> bool:
        return True

    def pictures(self, attempt: Attempt) -> tuple[str, ...]:
        drawn = [seen.value for seen in attempt.returned.values() if type(seen.value) is list]
        return tuple(filter(None, map(picture_url, [*self.writing.pictures, *(drawn[0] if drawn else ())])))

    def finding(self, attempt: Attempt, language: str, causes: Causes, final: bool) -> Finding:
        if self.writing.is_blank:
            return Finding("unattempted", say(language, "unattempted"))
        if final and self.points:  # With no points to give, it must not hold up the total.
            return Finding("pending", say(language, "written_pending"))
        return Finding("passed", say(language, "written_read", count=len(self.writing.text)))

    def public_part(self) -> "WrittenChecks":
        return replace(self, rubric={}, says={}, notes="")

    def record(self) -> dict[str, Any]:
        says = {name: text if isinstance(text, str) else dict(text) for name, text in self.says.items()}
        return {"rubric": dict(self.rubric), "says": says, "notes": self.notes}

    @classmethod
    def from_record(cls, record: Mapping[str, Any], judges: Judges) -> "WrittenChecks":
        return cls.of(record["id"], record["points"], record["rubric"], record["says"], record["notes"])
