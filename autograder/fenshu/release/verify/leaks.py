"""Searches a finished handout for what must stay secret."""

import json
from collections.abc import Mapping, Sequence

from fenshu.course.assignment import Assignment
from fenshu.course.author_errors import AuthorError, SourceLine
from fenshu.release.cases.answers import key_of
from fenshu.release.kinds.lookup import kind_of
from fenshu.release.verify.pasted_code import check_no_pasted_code
from fenshu_student.cases.checks import Checks
from fenshu_student.questions.storage import load_checks


def check_no_leaks(assignment: Assignment, checks: Sequence[Checks], handout: Mapping[str, bytes]) -> None:
    cells = json.loads(handout[f"{assignment.id}.ipynb"])["cells"]
    notebook = "\n".join("".join(cell["source"]) for cell in cells)
    check_no_pasted_code(assignment, handout)
    for full in checks:
        place = assignment.questions[full.id].place
        shipped = load_checks(handout[f"tests/data/{full.id}.bin"], lambda _: print)
        hidden = {key_of(case) for case in full.cases[full.groups[0].stop :] if case.arguments}
        if any(key_of(case) in hidden for case in shipped.cases):
            raise AuthorError(place, f"a hidden case of `{full.id}` is also public. Change the example.")
        if kind_of(assignment, full.id).is_given_away(full, shipped, notebook):
            raise AuthorError(
                _lesson(assignment), f"the handout shows the answer to `{full.id}`. Take it out."
            )


def _lesson(assignment: Assignment) -> SourceLine:
    return SourceLine(assignment.folder / f"lesson.{assignment.settings.languages[0]}.md")
