"""Every link in the manual, and every page that the code names, leads somewhere."""

import re
from collections import Counter
from functools import cache
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from running import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
CODE = ("autograder", "student", "scripts", "benchmarks", "assignments", "examples")


@cache
def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def anchors(page):
    """GitHub drops a heading's punctuation, and numbers a repeated one."""
    seen = Counter()
    for opening, heading in zip(tokens(page), tokens(page)[1:]):
        if opening.type == "heading_open":
            text = "".join(part.content for part in heading.children)
            anchor = re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-")
            yield f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
            seen[anchor] += 1


def is_broken(address, page):
    parts = urlsplit(unquote(address))
    if parts.scheme:
        return False
    target = page.parent / parts.path if parts.path else page
    if parts.fragment and target.suffix == ".md" and target.is_file():
        return parts.fragment not in anchors(target)
    return not target.exists()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    parts = [part for token in tokens(page) for part in token.children or ()]
    addresses = filter(None, (part.attrGet("href") or part.attrGet("src") for part in parts))
    assert [address for address in addresses if is_broken(address, page)] == []


def test_every_page_that_the_code_names_exists():
    named = {
        (path.name, address)
        for folder in CODE
        for path in (ROOT / folder).rglob("*")
        if path.suffix in (".py", ".txt", ".sh", ".html", ".js", ".po", ".toml")
        for address in re.findall(
            r"(?<![\w/])docs/[\w.-]+\.md(?:#[\w-]+)?", path.read_text("utf-8", "replace")
        )
    }
    assert [(name, address) for name, address in named if is_broken(address, ROOT / "README.md")] == []


@pytest.mark.parametrize("address", ["nowhere.md", "docs/marks.md#nowhere", "#nowhere"])
def test_a_broken_link_is_seen(address):
    assert is_broken(address, ROOT / "README.md")
