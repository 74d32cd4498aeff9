"""The pages that lead a student to the notebook."""

from collections.abc import Mapping
from html import escape

from babel import Locale, UnknownLocaleError

from fenshu.release.package.archives import Tree

# JupyterLite reads its settings from this element of the site's first page.
_SETTINGS = '<script id="jupyter-config-data" type="application/json" data-jupyter-lite-root=".">{}</script>'
_STYLE = (
    "<style>:root{color-scheme:light dark}body{font:1.2em/1.5 system-ui,sans-serif;max-width:28em;"
    "margin:15vh auto;padding:0 1em}a{display:block;margin:1em 0;padding:.8em 1.2em;color:inherit;"
    "text-decoration:none;border-left:4px solid #3f83c9;background:#3f83c922}small{display:block}</style>"
)
# A browser may keep a file for days without asking its host, and would miss a corrected site.
# It may also clear a site's storage when its disk is full, unless it is asked not to.
_BEFORE_JUPYTERLITE = """<script>{
  const fetchAsUsual = window.fetch.bind(window);
  window.fetch = (resource, options) => fetchAsUsual(resource, {cache: "no-cache", ...options});
  navigator.storage?.persist?.();
}</script>"""


def notebook_path(assignment: str, language: str) -> str:
    """JupyterLite gives notebooks of one name the same kernel, even in different folders."""
    return f"en/{assignment}.ipynb" if language == "en" else f"{language}/{assignment}-{language}.ipynb"


def entry_pages(assignment: str, titles: Mapping[str, str], lab: bytes) -> Tree:
    """`titles` holds the title in each language. With several, the first page lets the student choose."""
    pages = {"index.html": _page(assignment, titles, "")}
    for language, title in titles.items():
        pages[f"open/{language}/index.html"] = _page(assignment, {language: title}, "../../")
    return pages | {"lab/index.html": lab.replace(b"<head>", f"<head>{_BEFORE_JUPYTERLITE}".encode(), 1)}


def _page(assignment: str, titles: Mapping[str, str], root: str) -> bytes:
    targets = {
        language: f"{root}lab/index.html?path={notebook_path(assignment, language)}" for language in titles
    }
    first = next(iter(titles))
    lines = [
        f'<!DOCTYPE html><html lang="{first}"><meta charset="utf-8"><title>{escape(titles[first])}</title>',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        _SETTINGS,
        _STYLE,
    ]
    if len(titles) == 1:
        lines.append(f'<meta http-equiv="refresh" content="0; url={targets[first]}">')
    for language, title in titles.items():
        label = f"<b>{escape(title)}</b><small>{escape(_name_of(language))}</small>"
        lines.append(f'<a lang="{language}" href="{targets[language]}">{label}</a>')
    return "\n".join([*lines, "</html>\n"]).encode()


def _name_of(language: str) -> str:
    try:
        return Locale.parse(language, sep="-").get_display_name() or language
    except (UnknownLocaleError, ValueError):
        return language
