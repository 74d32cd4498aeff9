"""`report.html`: what to teach again, and the class at a glance."""

from collections.abc import Sequence
from datetime import date

from fenshu.gradebook.grades import written_questions
from fenshu.gradebook.history import Change
from fenshu.report.pages import render
from fenshu.report.summary import Summary
from fenshu.similarity.store import Pair


def report_html(
    summary: Summary,
    ignored: Sequence[tuple[str, str]],
    changes: Sequence[Change],
    today: date,
    similar: Sequence[Pair],
) -> bytes:
    return render(
        "report.html.j2",
        summary=summary,
        outline=summary.outline,
        grades={grade.key: grade for grade in summary.grades},
        costly=sorted((tally for tally in summary.tallies if tally.lost > 0), key=lambda tally: -tally.lost),
        written=written_questions(summary.grades, summary.outline),
        needing=len({grade.key for grades in summary.concerns.values() for grade in grades}),
        similar=similar,
        ignored=ignored,
        changes=changes,
        today=today,
    )
