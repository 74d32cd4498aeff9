"""Puts a finding back into English for the marker, by matching it with the phrases that it was made from."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from babel.messages.mofile import read_mo

from fenshu.grading.bundle import Listed
from fenshu_student.cases.finding import Detail, Finding
from fenshu_student.language import DOMAIN, LOCALE

_FIELD = re.compile(r"(\{\w[^{}]*\})")
_SENTENCE_END = re.compile(r"(?<=[。！？])\s*(?=\S)")
_MAX_CHARACTERS = 1000


class _Phrase(NamedTuple):
    words: list[str]
    """The translation's text around its fields."""
    fields: list[str]
    english: str

    @classmethod
    def of(cls, translation: str, english: str) -> "_Phrase":
        parts = _FIELD.split(translation)
        return cls(parts[::2], parts[1::2], english)

    def values_in(self, text: str) -> dict[str, str] | None:
        """It never backtracks, since the text may quote a student. Of two fields in a row, the second gets both."""
        if not self.fields:
            return {} if text == self.words[0] else None
        first, *between, last = self.words
        if not (text.startswith(first) and text[len(first) :].endswith(last)):
            return None
        rest, values = text[len(first) : len(text) - len(last)], []
        for words in between:
            value, found, rest = rest.partition(words) if words else ("", "", rest)
            if words and not found:
                return None
            values.append(value)
        return dict(zip(self.fields, [*values, rest]))


class InEnglish:
    """What no phrase matches stays as it is, such as the words that an author's judge returns."""

    def __init__(self, language: str, question: Listed) -> None:
        self._phrases = [] if language == "en" else [*_phrases(question.translations), *_catalogue(language)]
        self._hints = {} if language == "en" else question.hints

    def finding(self, finding: Finding) -> Finding:
        headline = self.text(finding.headline)
        if headline == finding.headline:
            headline = self._hints.get(finding.mistake, headline)
        details = (Detail(self.text(detail.label), self.text(detail.code)) for detail in finding.details)
        return replace(
            finding, headline=headline, details=tuple(details), notes=tuple(map(self.text, finding.notes))
        )

    def text(self, text: str) -> str:
        if not self._phrases or len(text) > _MAX_CHARACTERS:
            return text
        return "\n".join(self._sentences(line) for line in text.split("\n"))

    def _sentences(self, line: str) -> str:
        """Phrases may stand in a row, and each may have several sentences."""
        sentences, said = _SENTENCE_END.split(line), []
        while sentences:
            for count in range(1, len(sentences) + 1):
                if (english := self._phrase("".join(sentences[:count]))) is not None:
                    break
            else:
                count, english = 1, sentences[0]
            said.append(english)
            del sentences[:count]
        return line if "".join(said) == "".join(_SENTENCE_END.split(line)) else " ".join(said)

    def _phrase(self, text: str, depth: int = 3) -> str | None:
        for phrase in self._phrases if depth else ():
            if (values := phrase.values_in(text)) is not None:
                for at, words in enumerate(phrase.words[1:-1]):
                    if not words:
                        first, second = phrase.fields[at : at + 2]
                        values[first], values[second] = self._parted(values[second])
                told = {
                    field: self._phrase(value, depth - 1) or value.replace("、", ", ")
                    for field, value in values.items()
                }
                return "".join(told.get(part, part) for part in _FIELD.split(phrase.english))
        return None

    def _parted(self, text: str) -> tuple[str, str]:
        """Parts the values of two fields in a row, before the longest phrase that ends them."""
        endings = (phrase.words[0] for phrase in self._phrases if not phrase.fields)
        ending = next((words for words in endings if text.endswith(words)), "")
        return text.removesuffix(ending), ending


def _phrases(translations: Mapping[str, str]) -> list[_Phrase]:
    """The phrase with the most words of its own comes first, since it is the least likely to match by chance."""
    phrases = (_Phrase.of(*pair) for pair in translations.items() if pair[0] != pair[1])
    worded = (phrase for phrase in phrases if "".join(phrase.words).strip())
    return sorted(worded, key=lambda phrase: -len("".join(phrase.words)))


@cache
def _catalogue(language: str) -> list[_Phrase]:
    path = LOCALE / language.replace("-", "_") / "LC_MESSAGES" / f"{DOMAIN}.mo"
    if not path.is_file():
        return []
    with path.open("rb") as file:
        return _phrases({str(message.string): str(message.id) for message in read_mo(file) if message.id})
