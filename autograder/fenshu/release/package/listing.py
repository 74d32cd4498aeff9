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
    mistakes = getattr(checks, "mistakes", ())
    texts = (
        *(mistake.hint for mistake in mistakes),
        *(case.fact.says for case in checks.cases if case.fact),
        *(group.title for group in checks.groups),
    )
    translations = {pick(text, other): pick(text, language) for text in texts for other in assignment.lessons}
    return Listed(
        checks.id,
        checks.points,
        prompt=re.split(r"(?m)^#+ .*$", above)[-1].strip(),
        answer=kind_of(assignment, checks.id).answer_for_staff(checks),
        hints={mistake.id: pick(mistake.hint, language) for mistake in mistakes},
        translations={theirs: ours for theirs, ours in translations.items() if theirs != ours},
    )
