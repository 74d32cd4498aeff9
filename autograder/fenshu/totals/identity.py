"""What one line of a roster, or one submission, says about who a student is."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import cache

from fenshu.gradebook.tables import plain

LMS_IDS = ("canvas", "brightspace")
"""An LMS gives these to its users, so two that differ are two people."""
SCHOOL_IDS = ("email", "number", "login")


@dataclass(frozen=True)
class Identity:
    name: str = ""
    ids: dict[str, str] = field(default_factory=dict)
    """By kind, as they were written. Each lasts from one assignment to the next, and none is empty."""
    file_name: str = ""
    """For a plain file, the name that it was given under, which namesakes share."""

    @property
    def handle(self) -> str:
        """The surest text by which to name them."""
        return next((self.ids[kind] for kind in (*SCHOOL_IDS, *LMS_IDS) if kind in self.ids), self.name)

    @property
    def words(self) -> tuple[str, ...]:
        return words_of(self.file_name or self.name)

    @property
    def spellings(self) -> set[str]:
        """The name without spaces, as Canvas writes it, with the family name first or last."""
        words = self.words
        return {"".join(words[at:] + words[:at]) for at in range(len(words))}


def identity_of(name: str, **ids: str) -> Identity:
    return Identity(name, {kind: id for kind, id in ids.items() if plain(id) not in ("", "-", "n/a")})


@cache
def words_of(name: str) -> tuple[str, ...]:
    """Drops case, punctuation and Latin accents, which file names often lose."""
    letters = re.sub(r"[\u0300-\u036f'’]", "", unicodedata.normalize("NFD", plain(name)))
    spaced = (letter if unicodedata.category(letter)[0] in "LMN" else " " for letter in letters)
    return tuple("".join(spaced).split())


def comparable(id: str) -> str:
    """Drops leading zeros, as a spreadsheet does, and the decimals that one may add."""
    text = re.sub(r"^(\d+)[.,]0+$", r"\1", plain(id))
    return (text.lstrip("0") or "0") if text.isdigit() else text
