"""Text in the student's language. The framework's own phrases are translated by the catalogues in `locale/`."""

import gettext
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

Text = str | Mapping[str, str]
"""A text is one string, or a string for each language."""

DOMAIN, LOCALE = "fenshu", Path(__file__).with_name("locale")
LANGUAGES = (
    "en",
    *sorted(path.parts[-3].replace("_", "-") for path in LOCALE.glob(f"*/LC_MESSAGES/{DOMAIN}.mo")),
)
"""The framework has phrases in these languages. Any other gets English."""


def spoken(language: str) -> str:
    return language if language in LANGUAGES else "en"


def pick(text: Text, language: str) -> str:
    if isinstance(text, str):
        return text
    return text.get(language) or next(iter(text.values()))


class Phrasebook:
    """Holds English phrases by their keys. `make translations` carries them into the catalogues."""

    def __init__(self, **phrases: str) -> None:
        self.phrases = phrases

    def __call__(self, language: str, key: str, /, **fields: object) -> str:
        return self.template(language, key).format(**fields)

    def template(self, language: str, key: str) -> str:
        return _catalogue(spoken(language)).pgettext(key, self.phrases[key])

    def in_every_language(self, key: str, /, **fields: object) -> dict[str, str]:
        return {language: self(language, key, **fields) for language in LANGUAGES}


_say = Phrasebook(comma=", ")


def in_a_row(items: Iterable[str], language: str) -> str:
    return _say(language, "comma").join(items)


def in_backticks(names: Iterable[str], language: str) -> str:
    return in_a_row((f"`{name}`" for name in names), language)


@cache
def _catalogue(language: str) -> gettext.NullTranslations:
    return gettext.translation(DOMAIN, LOCALE, [language.replace("-", "_")], fallback=True)
