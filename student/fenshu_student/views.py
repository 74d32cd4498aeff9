"""What the grader shows under a cell, as HTML in a notebook and as text elsewhere."""

from collections.abc import Mapping, Sequence
from html import escape

from fenshu_student.checks import Checks, FunctionChecks
from fenshu_student.finding import Finding
from fenshu_student.notebook_phrases import say

_NOTE, _GREY, _RED = "#3f83c9", "#8a8f98", "#d9534f"
_LOOKS = {
    "passed": ("✓", "#2e9e5b"),
    # A green tick would suggest that a short answer is right.
    "answered": ("●", _NOTE),
    "unattempted": ("○", _GREY),
    "not_run": ("○", _GREY),
    "failed": ("✗", _RED),
    "unreadable": ("✗", _RED),
}
# JupyterLab would break a long call in the middle of a word.
_STYLE = "<style>.fenshu pre{word-break:normal!important}</style>"


class View:
    def __init__(self, text: str, html: str, colour: str = _NOTE) -> None:
        self._text = text
        # Dollar signs in a student's values are not formulas.
        self._html = (
            f'{_STYLE}<div class="fenshu tex2jax_ignore mathjax_ignore" style="border-left:4px solid {colour};'
            f'background:{colour}14;padding:.45em .9em;border-radius:3px;line-height:1.45">{html}</div>'
        )

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        return self._html


class Verdict(View):
    def __init__(self, checks: Checks, finding: Finding) -> None:
        question = checks.id
        self.finding, self.passed_all = finding, finding.outcome == "passed"
        sign, colour = _LOOKS[_state(checks, finding)]
        mistake = f" ({finding.mistake})" if finding.mistake else ""
        heading = f'<b style="color:{colour}">{sign} {escape(question)}</b>'
        heading += f'<small style="opacity:.65">{escape(mistake)}</small>'
        super().__init__(f"{sign} {question}{mistake}\n{finding.text()}", heading + finding.html(), colour)


def _state(checks: Checks, finding: Finding) -> str:
    if finding.outcome == "unattempted":
        return "unattempted"
    if isinstance(checks, FunctionChecks):
        return "passed" if finding.outcome == "passed" else "failed"
    return "answered" if finding.outcome == "passed" else "unreadable"


def note(paragraphs: Sequence[str], link: str = "", link_text: str = "") -> View:
    finding = Finding("passed", paragraphs[0], notes=tuple(paragraphs[1:]))
    anchor = f'<a href="{escape(link)}" download><b>{escape(link_text)}</b></a>' if link else ""
    return View(finding.text(), finding.html() + anchor)


def progress(
    checks: Sequence[Checks], findings: Mapping[str, Finding], not_run: Sequence[str], language: str
) -> View:
    lines, rows = [], []
    for each in checks:
        state = _state(each, findings[each.id])
        state = "not_run" if state == "unattempted" and each.id in not_run else state
        sign, colour = _LOOKS[state]
        words, points = say(language, f"state_{state}"), say(language, "points", points=each.points)
        lines.append(f"{sign} {each.id}: {words}")
        rows.append(
            f'<div><b style="color:{colour};display:inline-block;width:1.2em">{sign}</b><code>{escape(each.id)}</code> '
            f'<small style="opacity:.75">{words} · {points}</small></div>'
        )
    passed = sum(finding.outcome == "passed" for finding in findings.values())
    heading, caveat = (
        say(language, "progress", passed=passed, count=len(checks)),
        say(language, "not_the_grade"),
    )
    html = (
        f'<b>{heading}</b> <progress value="{passed}" max="{len(checks)}"></progress>'
        f'<div style="columns:24em;margin:.5em 0">{"".join(rows)}</div>{caveat}'
    )
    return View("\n".join([heading, *lines, caveat]), html)
