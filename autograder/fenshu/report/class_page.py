"""`report.html`: the class at a glance, and what to teach again."""

from collections.abc import Sequence

from fenshu.intake.downloads.submission import Ignored
from fenshu.report.changes import Change
from fenshu.report.pages import render
from fenshu.report.summary import Summary

MOST_CARDS = 8
"""Further patterns start folded."""


def report_html(summary: Summary, ignored: Sequence[Ignored], changes: Sequence[Change]) -> bytes:
    unnamed = summary.patterns(named=False)
    return render(
        "report.html.j2",
        summary=summary,
        outline=summary.outline,
        rows=summary.rows,
        graded=summary.count("graded"),
        concerns=summary.concerns(),
        mistakes=summary.patterns(named=True),
        alike=[pattern for pattern in unnamed if len(pattern.keys) > 1],
        lone=[pattern for pattern in unnamed if len(pattern.keys) == 1],
        ignored=ignored,
        changes=changes,
        most_cards=MOST_CARDS,
    )
