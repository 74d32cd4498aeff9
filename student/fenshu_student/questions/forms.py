"""Reads a short answer as people type it."""

import math
import re
import unicodedata
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from fenshu_student.values.tolerance import Tolerance

_NUMBER = re.compile(r"[+-]?([1-9]\d{0,2}([, _]\d{3})+|\d*)(\.\d*)?(e[+-]?\d+)?")


class Form(NamedTuple):
    """A choice among the letters or digits in `options`, or a number if there are none."""

    options: str = ""
    several: bool = False
    percent: bool = False
    within: float = 0.0

    def read(self, answer: Any) -> str | float | None:
        """Gives the sorted letters or the number, or None if the answer has another form."""
        if isinstance(answer, np.ndarray):
            answer = answer.tolist()
        return self._letters(answer) if self.options else self._number(answer)

    def accepts(self, answer: Any, right: Any) -> bool:
        got, want = self.read(answer), self.read(right)
        if got is None or want is None or isinstance(got, str) or isinstance(want, str):
            return got is not None and got == want
        readings = [got, got * 100] if self.percent and "%" not in _tidy(answer) else [got]
        return any(Tolerance(self.within, 1e-9).accepts(reading, want) for reading in readings)

    def _letters(self, answer: Any) -> str | None:
        parts = answer if isinstance(answer, list | tuple | set) else [answer]
        if self.options.isdigit():
            parts = [
                f"{part:g}" if type(part) in (int, float) and abs(part) < 1e9 else part for part in parts
            ]
        if not all(isinstance(part, str) for part in parts):
            return None
        text = re.sub(r"\band\b|[和與及]", " ", _tidy(" ".join(parts)))
        letters = set(re.sub(r"[\s,.;/&+、。()\[\]{}「」'\"“”‘’]", "", text).upper())
        if not letters or not letters <= set(self.options) or (len(letters) > 1 and not self.several):
            return None
        return "".join(sorted(letters))

    def _number(self, answer: Any) -> float | None:
        # Python reads 1,440,000 as the tuple (1, 440, 0). It refuses 3,014, so (3, 14) is a decimal comma.
        if isinstance(answer, tuple) and all(type(group) is int and abs(group) < 1000 for group in answer):
            answer = re.sub(r",0\b", ",000", ",".join(map(str, answer)))
        if isinstance(answer, str):
            answer = _tidy(answer).replace("−", "-").removesuffix("%" if self.percent else "").strip()
            answer = re.sub("[, _]", "", answer) if _NUMBER.fullmatch(answer) else None
            with suppress(TypeError, ValueError):  # A float would round a long integer.
                return int(answer)
        if type(answer) is int:
            return answer
        try:
            number = math.nan if isinstance(answer, bool) else float(answer)
        except (TypeError, ValueError, OverflowError):
            return None
        return number if math.isfinite(number) else None


def _tidy(text: Any) -> str:
    """Full-width letters and digits, as Chinese keyboards type them, become ASCII."""
    return unicodedata.normalize("NFKC", text).strip().lower() if isinstance(text, str) else ""
