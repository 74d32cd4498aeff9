"""Markdown with formulas as HTML that loads nothing, leads nowhere and runs nothing."""

import re
from html import escape
from typing import Any

import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

MAX_CHARACTERS = 20_000
"""Longer text is shown as it was typed."""

_TEXT_TAGS = "p br em strong s code pre blockquote ul ol li hr h1 h2 h3 h4 h5 h6 table thead tbody tr th td"
_MATH_TAGS = (
    "math mi mn mo ms mtext mspace mrow mfrac msqrt mroot mstyle mpadded mphantom menclose "
    "msub msup msubsup munder mover munderover mtable mtr mtd"
)
_MATH_ATTRIBUTES = "display mathvariant stretchy fence form accent linethickness columnalign displaystyle"
_PICTURE = re.compile(r"data:image/(png|jpeg);base64,[A-Za-z0-9+/=\s]*")


def _formula(latex: str, options: dict[str, Any]) -> str:
    as_typed = f"<code>{escape(latex)}</code>"
    # A macro can double in size at each step.
    if re.search(r"\\(def|(re)?new(command|environment))", latex):
        return as_typed
    try:
        latex = re.sub(r"(\\(?:begin|end)\{)align(?:ed)?\}", r"\1align*}", latex)
        return convert(latex, display="block" if options["display_mode"] else "inline")
    except Exception:  # It raises a dozen kinds, with no common base.
        return as_typed


_markdown = (
    MarkdownIt("commonmark", {"html": False})
    .enable(["table", "strikethrough"])
    .disable(["link", "image", "autolink", "reference"])
    .use(dollarmath_plugin, renderer=_formula, double_inline=True, allow_labels=False)
    .use(amsmath_plugin, renderer=lambda latex: _formula(latex, {"display_mode": True}))
)


def prose(text: str) -> Markup:
    text = text.encode(errors="replace").decode()
    if len(text) > MAX_CHARACTERS:
        return Markup("<pre>{}</pre>").format(text)
    # The converter passes markup in a formula's text through, so only the tags of prose and formulas are kept.
    tags, attributes = {*_TEXT_TAGS.split(), *_MATH_TAGS.split()}, {*_MATH_ATTRIBUTES.split(), "start"}
    return Markup(
        nh3.clean(_markdown.render(text), tags=tags, attributes={"*": attributes, "mspace": {"width"}})
    )


def is_picture(url: str) -> bool:
    return bool(_PICTURE.fullmatch(url))
