"""Gives every submission a key that is safe as a folder's name on any system, and in a spreadsheet."""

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

# These run from the plainest key to one that is always unique. None depends on the submissions' order.
_CANDIDATES: tuple[Callable[[Submission], str], ...] = (
    lambda upload: safe_key(upload.key),
    lambda upload: safe_key(
        f"{upload.key}_{upload.place.suffix[1:]}" if upload.place.stem == upload.key else upload.key
    ),
    lambda upload: safe_key(f"{upload.place.absolute().parent.stem}_{upload.key}"),
    lambda upload: f"{safe_key(upload.key)}_{_digest(upload.place.name)[:6]}",
    lambda upload: (
        f"{safe_key(upload.key)}_{_digest(repr((upload.place.absolute(), upload.parts, upload.students)))[:16]}"
    ),
)


def with_unique_keys(submissions: list[Submission], taken: Iterable[str] = ()) -> list[Submission]:
    """Sorts the submissions by key. Namesakes all get longer keys, so that none is taken for another."""
    named: dict[str, Submission] = {}
    waiting, in_use = submissions, set(map(folded, taken))
    for candidate in _CANDIDATES:
        proposed = [(candidate(submission), submission) for submission in waiting]
        wanted = Counter(folded(key) for key, _ in proposed)
        waiting = []
        for key, submission in proposed:
            if wanted[folded(key)] == 1 and folded(key) not in named and folded(key) not in in_use:
                named[folded(key)] = replace(submission, key=key)
            else:
                waiting.append(submission)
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
