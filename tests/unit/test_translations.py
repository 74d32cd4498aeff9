"""Every phrase of the framework exists in each of its languages."""

import runpy
from string import Formatter

import pytest

from fenshu_student.language import LANGUAGES, in_backticks
from running import ROOT

SCRIPT = runpy.run_path(str(ROOT / "scripts/translations.py"))


def fields(text):
    return {(name, style) for _, name, style, _ in Formatter().parse(text) if name is not None}


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_the_compiled_catalogue_has_every_phrase_with_the_same_fields(language):
    catalogue, books = SCRIPT["updated"](language), SCRIPT["phrasebooks"]()
    assert len(books) >= 7
    for book in books:
        for key, english in book.phrases.items():
            entry = catalogue.get(english, key)
            assert not entry.fuzzy and entry.string == book.template(language, key), (
                f"make translations: {key}"
            )
            assert fields(entry.string) == fields(english), key
    assert (ROOT / f"autograder/fenshu/release/package/templates/README.{language}.txt").exists()


@pytest.mark.parametrize(
    ("language", "listed"),
    [("en", "`a`, `b`"), ("zh-TW", "`a`、`b`"), ("zh-CN", "`a`, `b`"), ("../x", "`a`, `b`")],
)
def test_a_language_without_a_catalogue_gets_english(language, listed):
    assert in_backticks("ab", language) == listed
