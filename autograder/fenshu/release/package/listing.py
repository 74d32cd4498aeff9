"""What the bundle's manifest says of a question, so that the staff's pages need no course folder."""

import re

from fenshu.course.assignment import Assignment
from fenshu.grading.bundle import Listed, staff_language
from fenshu.release.kinds.lookup import kind_of
from fenshu_student.cases.checks import Checks
from fenshu_student.language import pick


def listed(assignment: Assignment, checks: Checks) -> Listed:
    language = staff_language(assignment.settings.languages)
    cells = assignment.lessons[language]
    at = next(at for at, cell in enumerate(cells) if (cell.kind, cell.text) == ("question", checks.id))
    above = cells[at - 1].text if at and cells[at - 1].kind == "markdown" else ""
    return Listed(
        checks.id,
        checks.points,
        prompt=re.split(r"(?m)^#+ .*$", above)[-1].strip(),
        answer=kind_of(assignment, checks.id).answer_for_staff(checks),
        hints={mistake.id: pick(mistake.hint, language) for mistake in getattr(checks, "mistakes", ())},
    )
