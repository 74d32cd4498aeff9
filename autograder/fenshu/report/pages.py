"""What the HTML pages share. Every value is escaped, and no page loads or runs anything."""

from typing import Any
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined

from fenshu.report.marks import Mark, number

_environment = Environment(
    loader=PackageLoader("fenshu.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


def render(template: str, **values: Any) -> bytes:
    # A file name that is not Unicode must not cost the page.
    return _environment.get_template(template).render(values).encode(errors="replace")


def tone(mark: Mark) -> str:
    """The class that colours a mark."""
    if mark.outcome in ("passed", "unattempted"):
        return mark.outcome
    return "unmarked" if mark.score is None else "partly" if mark.score else "failed"


def _percent(part: float, whole: float) -> str:
    return f"{100 * part / whole:.1f}%" if whole else "0%"


_environment.filters.update(
    number=number,
    tone=tone,
    percent_of=_percent,
    feedback_link=lambda key: f"submissions/{quote(key, safe='')}/feedback.html",
)
