"""Gives every submission a key that serves as a folder's name on any system and as a cell."""

import hashlib
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace

from fenshu.intake.downloads.submission import Submission

MAX_BYTES = 120

# Where the decimal mark is a comma, a semicolon starts a new cell.
_UNSAFE = re.compile(r'[<>:"/\\|?*;]|^[=+\-@＝＋－＠.]|\.$')
_DEVICE = re.compile(r"(?i)(?=(con|prn|aux|nul|conin\$|conout\$|com[0-9¹²³]|lpt[0-9¹²³]) *(\.|$))")

# From the plainest key to the one that always differs. None depends on the order of the submissions.
_CANDIDATES: tuple[Callable[[Submission], str], ...] = (
    lambda one: safe_key(one.key),
    lambda one: safe_key(f"{one.key}_{one.place.suffix[1:]}" if one.place.stem == one.key else one.key),
    lambda one: safe_key(f"{one.place.absolute().parent.stem}_{one.key}"),
    lambda one: f"{safe_key(one.key)}_{_digest(one.place.name)[:6]}",
    lambda one: f"{safe_key(one.key)}_{_digest(repr((one.place.absolute(), one.parts, one.students)))[:16]}",
)


def with_unique_keys(submissions: list[Submission], taken: Iterable[str] = ()) -> list[Submission]:
    """Sorts them by key. Of namesakes none keeps the plain key, which could be taken for the other's."""
    named: dict[str, Submission] = {}
    waiting, in_use = submissions, set(map(folded, taken))
    for candidate in _CANDIDATES:
        wishes = [(candidate(one), one) for one in waiting]
        wanted = Counter(folded(key) for key, _ in wishes)
        waiting = []
        for key, one in wishes:
            if wanted[folded(key)] == 1 and folded(key) not in named and folded(key) not in in_use:
                named[folded(key)] = replace(one, key=key)
            else:
                waiting.append(one)
    if waiting:
        raise ValueError(f"{waiting[0].place} is listed twice")
    return [named[key] for key in sorted(named)]


def safe_key(name: str) -> str:
    text = "".join(c if c.isprintable() else "_" for c in unicodedata.normalize("NFC", name))
    text = _UNSAFE.sub("_", text.encode()[:MAX_BYTES].decode(errors="ignore").strip())
    return f"_{text}" if not text or _DEVICE.match(text) else text


def folded(key: str) -> str:
    """Gives one text for names that macOS or Windows would take for one folder."""
    return unicodedata.normalize("NFD", key.upper().casefold())


def _digest(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()
