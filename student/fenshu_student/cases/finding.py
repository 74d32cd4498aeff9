"""What a student is told about one question, as plain text or HTML."""

from base64 import b64encode
from dataclasses import dataclass, replace
from html import escape
from textwrap import indent
from typing import Literal

from numpy import ndarray

Outcome = Literal[
    "passed", "wrong", "unattempted", "error", "timeout", "out_of_memory", "pending", "grader_fault"
]


@dataclass(frozen=True)
class Detail:
    """A labelled piece of code or data, such as the failing call."""

    label: str
    code: str


@dataclass(frozen=True)
class Finding:
    """Every string is plain text in the student's language, and may quote the student's code."""

    outcome: Outcome
    headline: str
    mistake: str = ""
    """This is the id of the diagnosis, if one fits."""
    details: tuple[Detail, ...] = ()
    notes: tuple[str, ...] = ()
    case: int | None = None
    """This is the case that the finding shows."""
    picture: str = ""
    """This is the student's own figure on that case, as a `data:` URL."""
    line: str = ""
    """This is the student's own line that the finding points at."""

    def noting(self, note: str) -> "Finding":
        return replace(self, notes=(*self.notes, note))

    def text(self) -> str:
        details = [
            f"{detail.label}\n{indent(detail.code, '    ')}"
            if "\n" in detail.code
            else f"{detail.label} {detail.code}"
            for detail in self.details
        ]
        return "\n".join([self.headline, *details, *self.notes])

    def html(self) -> str:
        """Gives HTML with inline layout and no colours, so that it suits any page or theme."""
        code = "margin:0;white-space:pre-wrap;overflow-wrap:anywhere;min-width:0;flex:1 1 16em"
        details = "".join(
            '<div style="display:flex;flex-wrap:wrap;gap:0 .6em;margin:.25em 0;align-items:baseline">'
            f'<span style="flex:0 0 7em;opacity:.75">{escape(detail.label)}</span>'
            f'<pre style="{code}">{escape(detail.code)}</pre></div>'
            for detail in self.details
        )
        picture = ""
        if self.picture:
            picture = f'<img alt="" style="max-width:100%;background:#fff" src="{escape(self.picture)}">'
        return paragraph(self.headline) + details + picture + "".join(map(paragraph, self.notes))


def paragraph(text: str) -> str:
    return f'<p style="margin:.35em 0;overflow-wrap:anywhere">{marked_up(text)}</p>'


def marked_up(text: str) -> str:
    """Escapes text for HTML, and turns what stands between backticks into code."""
    pieces = escape(text).split("`")
    return "".join(f"<code>{piece}</code>" if i % 2 else piece for i, piece in enumerate(pieces))


def picture_url(data: object) -> str:
    """Gives a `data:` URL for a PNG or a JPEG, and "" for any other data, which might hold a script."""
    kinds = {b"\x89PNG\r\n\x1a\n": "png", b"\xff\xd8\xff": "jpeg"}
    content = bytes(data) if isinstance(data, bytes | ndarray) else b""
    kind = next((name for start, name in kinds.items() if content.startswith(start)), None)
    return f"data:image/{kind};base64,{b64encode(content).decode()}" if kind else ""
