"""Text in the student's language."""

from collections.abc import Iterable, Mapping

Text = str | Mapping[str, str]
"""One string, or a string for each language."""


def pick(text: Text, language: str) -> str:
    if isinstance(text, str):
        return text
    return text.get(language) or next(iter(text.values()))


def in_backticks(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


class Phrasebook:
    """The framework's own phrases, each in English and Traditional Chinese."""

    def __init__(self, **phrases: tuple[str, str]) -> None:
        self.phrases = phrases

    def __call__(self, language: str, key: str, /, **fields: object) -> str:
        english, chinese = self.phrases[key]
        return (chinese if language == "zh-TW" else english).format(**fields)
