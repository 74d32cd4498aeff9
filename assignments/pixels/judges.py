"""Judges the questions that have many right answers."""

from fractions import Fraction

import numpy as np

_SIGNS = {1: ("positive", "正數"), 0: ("exactly 0", "零"), -1: ("negative", "負數")}


def computes_xor(answer: tuple[tuple[np.ndarray, np.ndarray], ...]) -> dict[str, str] | None:
    # Exact decimals: no weight is too large or too small, and 0.1 + 0.2 - 0.3 is 0.
    (p, q, r, s), (c, d), (u, v), (e,) = (
        [Fraction(repr(number)) for number in part.ravel().tolist()] for layer in answer for part in layer
    )
    for x1, x2 in ((0, 0), (0, 1), (1, 0), (1, 1)):
        output = u * max(p * x1 + q * x2 + c, 0) + v * max(r * x1 + s * x2 + d, 0) + e
        got, want = _SIGNS[(output > 0) - (output < 0)], _SIGNS[1 if x1 != x2 else -1]
        if got != want:
            return {
                "en": f"On ({x1}, {x2}) your network's output is {got[0]}, but it must be {want[0]}.",
                "zh-TW": f"在 ({x1}, {x2})，你的網路輸出為{got[1]}，但應該是{want[1]}。",
            }
    return None
