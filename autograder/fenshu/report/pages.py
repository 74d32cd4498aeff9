"""What the HTML pages share. Every value is escaped."""

from typing import Any
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined

from fenshu.gradebook.records import Mark, number
from fenshu.report.prose import is_picture, prose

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
    """The class that colours a mark."""
    if mark.score is None:
        return "unmarked"
    if mark.score:
        return "passed" if mark.score >= mark.points else "partly"
    return "unattempted" if mark.outcome == "unattempted" else "failed"


def _percent(part: float, whole: float) -> str:
    return f"{100 * part / whole:.1f}%" if whole else "0%"


environment.filters.update(
    number=number,
    tone=tone,
    prose=prose,
    percent_of=_percent,
    feedback_link=lambda key: f"submissions/{quote(key, safe='')}/feedback.html",
)
environment.tests.update(picture=is_picture)
