"""Checks as the files in a handout and a bundle."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from fenshu_student.cases.calls import pack, unpack
from fenshu_student.cases.checks import Checks, Judges
from fenshu_student.questions.backward import BackwardChecks
from fenshu_student.questions.figure import FigureChecks
from fenshu_student.questions.function import FunctionChecks
from fenshu_student.questions.random_result import RandomChecks
from fenshu_student.questions.short_answer import ShortAnswerChecks
from fenshu_student.questions.tested import TestedChecks
from fenshu_student.questions.variable import VariableChecks
from fenshu_student.questions.written import WrittenChecks

FORMAT = 3
KINDS: dict[str, type[Checks]] = {
    kind.KIND: kind
    for kind in (
        FunctionChecks,
        BackwardChecks,
        FigureChecks,
        RandomChecks,
        ShortAnswerChecks,
        TestedChecks,
        VariableChecks,
        WrittenChecks,
    )
}


def dump_checks(checks: Checks) -> bytes:
    return pack(
        {"format": FORMAT, "kind": checks.KIND, "id": checks.id, "points": checks.points} | checks.record()
    )


def load_checks(data: bytes, judges: Judges) -> Checks:
    return checks_from(unpack(data), judges)


def checks_from(record: Mapping[str, Any], judges: Judges) -> Checks:
    if record["format"] != FORMAT:
        raise ValueError(f"These checks have format {record['format']}, and this fenshu reads {FORMAT}.")
    return KINDS[record["kind"]].from_record(record, judges)


def judges_in(path: Path) -> Judges:
    """Looks judges up in the assignment's `judges.py`, which is run only if one is wanted."""

    @cache
    def namespace() -> dict[str, Any]:
        found = {"__name__": "judges"}
        exec(compile(path.read_text(encoding="utf-8"), str(path), "exec"), found)
        return found

    return lambda name: namespace()[name]
