"""Renders what the grader shows under a cell, as HTML in a notebook and as text elsewhere."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import NamedTuple

from fenshu_student.cases.checks import Checks
from fenshu_student.cases.finding import Finding, paragraph
from fenshu_student.notebook.phrases import say

_BLUE, _GREY, _RED, _AMBER = "#3f83c9", "#8a8f98", "#d9534f", "#e08a00"
NOT_JUDGED = "not_judged"
"""The diagnosis of an answer whose failure may be the browser's."""
_SIGN_AND_COLOUR = {
    NOT_JUDGED: ("?", _AMBER),
    "passed": ("✓", "#2e9e5b"),
    # A green tick would suggest that a short answer is right.
    "answered": ("●", _BLUE),
    "unattempted": ("○", _GREY),
    "failed": ("✗", _RED),
    "unreadable": ("✗", _RED),
}
# JupyterLab would break a long call in the middle of a word.
_STYLE = "<style>.fenshu pre{word-break:normal!important}</style>"
# JupyterLab's shortcut saves the document that has the focus, so this presses it only if that is this notebook.
# The star in the prompt tells a running cell from an old output in a notebook that was opened again.
_PRESS_SAVE = """setTimeout(() => {
  const cell = document.getElementById("TOKEN")?.closest(".jp-Cell");
  if (!cell?.querySelector(".jp-InputPrompt")?.textContent.includes("*")) return;
  if (!cell.closest(".jp-NotebookPanel")?.contains(document.activeElement)) return;
  const isMac = /Mac/.test(navigator.platform);
  const keys = {key: "s", keyCode: 83, ctrlKey: !isMac, metaKey: isMac, bubbles: true, cancelable: true};
  cell.dispatchEvent(new KeyboardEvent("keydown", keys));
}, 100)"""


class View:
    def __init__(self, text: str, html: str, colour: str = _BLUE) -> None:
        self._text = text
        # Dollar signs in a student's values are not formulas.
        self._html = f'{_STYLE}<div class="fenshu tex2jax_ignore mathjax_ignore">{_box(html, colour)}</div>'

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        return self._html


class Verdict(View):
    def __init__(self, checks: Checks, finding: Finding) -> None:
        question = checks.id
        self.finding, self.passed_all = finding, finding.outcome == "passed"
        sign, colour = _SIGN_AND_COLOUR[_state(checks, finding)]
        heading = f'<b style="color:{colour}">{sign} {escape(question)}</b>'
        super().__init__(f"{sign} {question}\n{finding.text()}", heading + finding.html(), colour)


class SaveRequest(View):
    """Asks the student to save, and saves for them in JupyterLab. The saved outputs then hold the token."""

    def __init__(self, token: str, seconds: float, language: str) -> None:
        heading, why = say(language, "save_now"), say(language, "waiting_for_save", seconds=seconds)
        html = (
            f'<div role="alert"><b>{escape(heading)}</b>{paragraph(why)}</div>'
            f'<span id="{token}"></span><script>{_PRESS_SAVE.replace("TOKEN", token)}</script>'
        )
        super().__init__(f"{heading}\n{why}", html, _AMBER)


def note(*paragraphs: str) -> View:
    return View("\n".join(paragraphs), _paragraphs(paragraphs))


def failure(heading: str, why: str) -> View:
    html = f'<div role="alert"><b style="color:{_RED}">✗ {escape(heading)}</b>{paragraph(why)}</div>'
    return View(f"✗ {heading}\n{why}", html, _RED)


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}…"


def quotation(heading: str, text: str) -> View:
    return View(
        f"{heading}\n{text}", f'{paragraph(heading)}<pre style="margin:0">{escape(text)}</pre>', _GREY
    )


def progress(
    checks: Sequence[Checks],
    findings: Mapping[str, Finding],
    not_run: Sequence[str],
    language: str,
    warnings: Sequence[str] = (),
) -> View:
    words = {
        name: say(language, "state_not_run") for name in not_run if findings[name].outcome == "unattempted"
    }
    lines, table = _table(checks, findings, words, language)
    passed = sum(
        finding.outcome == "passed" and finding.mistake != NOT_JUDGED for finding in findings.values()
    )
    heading = say(language, "progress", passed=passed, count=len(checks))
    caveat = say(language, "not_the_grade")
    warned = _box(_paragraphs(warnings), _AMBER) if warnings else ""
    html = (
        f'<b>{heading}</b> <progress value="{passed}" max="{len(checks)}"></progress>{table}{warned}{caveat}'
    )
    return View("\n".join([heading, *lines, *warnings, caveat]), html)


class Receipt(NamedTuple):
    """What an export tells the student."""

    file: str
    contents: str
    """The sentence that names the packed files."""
    warnings: list[str]
    findings: Mapping[str, Finding]
    answers: Mapping[str, str]
    """The short answers, and the beginning of the written ones, as they are packed."""
    source: str = "rehearsed"
    """The key of the phrase that says where the findings come from."""


def exported(receipt: Receipt, checks: Sequence[Checks], language: str) -> View:
    heading, rehearsed = say(language, "exported", file=receipt.file), say(language, receipt.source)
    lines, table = _table(checks, receipt.findings, receipt.answers, language)
    sign = f"⚠ {say(language, 'warning')}"
    failures = {
        name: finding
        for name, finding in receipt.findings.items()
        if finding.outcome not in ("passed", "unattempted")
    }
    warning = f'<b style="color:{_AMBER}">{sign}</b>{_paragraphs(receipt.warnings)}' + "".join(
        f"<details><summary><code>{escape(name)}</code></summary>{finding.html()}</details>"
        for name, finding in failures.items()
    )
    # JupyterLite's link has no file name of its own.
    file, label = escape(receipt.file), escape(say(language, "download", file=receipt.file))
    link = f'<a href="{file}" download="{file}"><b>{label}</b></a>'
    html = [
        _paragraphs([heading, receipt.contents]) + link,
        f'<div role="alert" style="margin:.6em 0">{_box(warning, _AMBER)}</div>' if receipt.warnings else "",
        _paragraphs([rehearsed]) + table,
    ]
    warned = [
        *(f"{sign} {text}" for text in receipt.warnings),
        *(f"{name}: {finding.text()}" for name, finding in failures.items()),
    ]
    return View("\n".join([heading, receipt.contents, *warned, rehearsed, *lines]), "".join(html))


def _table(
    checks: Sequence[Checks], findings: Mapping[str, Finding], words: Mapping[str, str], language: str
) -> tuple[list[str], str]:
    """Gives a row for each question, as text and as HTML. `words` replace the name of its state."""
    lines, rows = [], []
    for question in checks:
        state = _state(question, findings[question.id])
        sign, colour = _SIGN_AND_COLOUR[state]
        said = words.get(question.id) or say(language, f"state_{state}")
        points = say(language, "points", points=question.points)
        lines.append(f"{sign} {question.id}: {said}")
        rows.append(
            f'<div><b style="color:{colour};display:inline-block;width:1.2em">{sign}</b><code>{escape(question.id)}</code> '
            f'<small style="opacity:.75">{escape(said)} · {points}</small></div>'
        )
    return lines, f'<div style="columns:24em;margin:.5em 0">{"".join(rows)}</div>'


def _state(checks: Checks, finding: Finding) -> str:
    return NOT_JUDGED if finding.mistake == NOT_JUDGED else checks.state(finding)


def _paragraphs(texts: Sequence[str]) -> str:
    return "".join(map(paragraph, texts))


def _box(html: str, colour: str) -> str:
    style = f"border-left:4px solid {colour};background:{colour}14;padding:.45em .9em;border-radius:3px"
    return f'<div style="{style};line-height:1.45">{html}</div>'
