"""What the HTML pages share. Every value is escaped."""

import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from fenshu.gradebook.line_comments import lines_of
from fenshu.gradebook.records import Mark, number
from fenshu.report.prose import is_picture, prose
from fenshu_student.cases.observation import MAX_TEXT
from fenshu_student.language import pick
from fenshu_student.values.strings import printable

environment = Environment(
    loader=PackageLoader("fenshu.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


def render(template: str, within: Environment = environment, **values: Any) -> bytes:
    # A file name that is not Unicode must not cost the page.
    return within.get_template(template).render(values).encode(errors="replace")


def tone(mark: Mark) -> str:
    """Gives the class that colours a mark."""
    if mark.score is None:
        return "unmarked"
    if mark.score:
        return "passed" if mark.score >= mark.points else "partly"
    if not mark.points and mark.outcome == "passed":
        return "passed"
    return "unattempted" if mark.outcome == "unattempted" else "failed"


def _position_of(lines: Sequence[str], quoted: str) -> int | None:
    """Finds the line that a finding quotes. Of two equal lines, marking either could mislead."""
    found = [at for at, line in enumerate(lines) if quoted and printable(line.strip()[:MAX_TEXT]) == quoted]
    return found[0] if len(found) == 1 else None


def _with_code(message: str) -> Markup:
    """A message for the terminal has its names between backticks."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(message))))


def _percent(part: float, whole: float) -> str:
    return f"{100 * part / whole:.1f}%" if whole else "0%"


environment.filters.update(
    number=number,
    lines_of=lines_of,
    pick=pick,
    tone=tone,
    prose=prose,
    with_code=_with_code,
    position_of=_position_of,
    percent_of=_percent,
    feedback_link=lambda key: f"submissions/{quote(key, safe='')}/feedback.html",
)
environment.tests.update(picture=is_picture)
