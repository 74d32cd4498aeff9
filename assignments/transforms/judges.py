"""Judges of the questions that have many right answers. Each tries the answer on points of the plane."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

Text = dict[str, str]
Point = tuple[float, float]

_PRECISION = 1e-6
# Five points fix a conic. The first four are the easiest to check by hand.
_AROUND = ((0, 1), (0, -1), (1, 0), (-1, 0), (0.6, 0.8), (-0.8, 0.6), (-0.6, -0.8), (0.8, -0.6))
_FAR = 1e5
_BESIDE_A_LINE = ((0, 1), (0, -1)) + tuple(
    (along * reach, across * reach) for reach in (10, _FAR) for along in (1, -1) for across in (1, -1)
)


class _Place(NamedTuple):
    """Where a point lies, in each language."""

    en: str
    zh: str


class _Quadratic:
    """Six weights, rescaled so that no multiple of them overflows or underflows."""

    def __init__(self, weights: np.ndarray) -> None:
        values = weights.tolist()
        self._scale = max(map(abs, values)) or 1.0
        self._weights = [value / self._scale for value in values]

    def score(self, x1: float, x2: float) -> float:
        a, b, c, d, e, f = self._weights
        return a + (b + d * x1 + e * x2) * x1 + (c + f * x2) * x2

    def slack(self, x1: float, x2: float) -> float:
        """How far the score can move when each weight is off by the precision."""
        a, b, c, d, e, f = map(abs, self._weights)
        x1, x2 = abs(x1), abs(x2)
        return _PRECISION * (1e-3 + a + (b + d * x1 + e * x2) * x1 + (c + f * x2) * x2)

    def polynomial(self) -> str:
        terms = zip(self._weights, ("", " x1", " x2", " x1²", " x1 x2", " x2²"))
        text = " + ".join(f"{weight * self._scale:.6g}{name}" for weight, name in terms if weight)
        return text.replace("+ -", "- ") or "0"

    def complaint(self, point: Point, place: _Place, sign: int) -> Text:
        shown = "({:.7g}, {:.7g})".format(*(round(x, 10) + 0.0 for x in point))
        score = f"{self.score(*point) * self._scale + 0.0:.4g}"
        en, zh = {1: ("positive", "正數"), 0: ("zero", "零"), -1: ("negative", "負數")}[sign]
        return {
            "en": f"Your weights give the score {self.polynomial()}. "
            f"The point {shown} lies {place.en}, so its score must be {en}. Yours is {score}.",
            "zh-TW": f"你的權重代表的分數是 {self.polynomial()}。"
            f"點 {shown} 位於{place.zh}，分數應該是{zh}；你的權重算出 {score}。",
        }


def _judge_conic(
    weights: np.ndarray,
    positive: tuple[Point, _Place],
    negative: tuple[Point, _Place],
    boundary: tuple[Sequence[Point], _Place],
) -> Text | None:
    quadratic = _Quadratic(weights)
    for sign, (point, place) in ((1, positive), (-1, negative)):
        if sign * quadratic.score(*point) <= 0:
            return quadratic.complaint(point, place, sign)
    # A small curve far from the origin has huge terms that cancel, and their slack could hide all of it.
    depth = min(quadratic.score(*positive[0]), -quadratic.score(*negative[0]))
    slack = min(quadratic.slack(*positive[0]) + quadratic.slack(*negative[0]), 1e-3 * depth)
    points, place = boundary
    for point in points:
        if abs(quadratic.score(*point)) > slack:
            return quadratic.complaint(point, place, 0)
    return None


def draws_the_circle(weights: np.ndarray, center: np.ndarray, radius: float) -> Text | None:
    x1, x2 = center.tolist()
    rim = [(x1 + radius * u, x2 + radius * v) for u, v in _AROUND]
    return _judge_conic(
        weights,
        positive=((x1, x2), _Place("inside the circle", "圓內")),
        negative=((x1 + 2 * radius, x2 + 2 * radius), _Place("outside the circle", "圓外")),
        boundary=(rim, _Place("on the circle", "圓上")),
    )


def draws_the_tilted_ellipse(weights: np.ndarray) -> Text | None:
    def point(u: float, v: float) -> Point:
        """Where 2(x1+x2-3)² is u², and (x1-x2-4)² is v²."""
        total, difference = 3 + u / math.sqrt(2), 4 + v
        return (total + difference) / 2, (total - difference) / 2

    return _judge_conic(
        weights,
        positive=(point(0, -3), _Place("outside the tilted ellipse", "斜橢圓外")),
        negative=(point(0, 0), _Place("inside the tilted ellipse", "斜橢圓內")),
        boundary=([point(u, v) for u, v in _AROUND], _Place("on the tilted ellipse", "斜橢圓上")),
    )


def draws_the_parabola(weights: np.ndarray) -> Text | None:
    curve = [(x1, 1 - 2 * x1**2) for x1 in (0, 1, -1, 0.5, -0.5, 1.5, -1.5)]
    return _judge_conic(
        weights,
        positive=((2, 2), _Place("above the parabola", "拋物線上方")),
        negative=((0, -2), _Place("below the parabola", "拋物線下方")),
        boundary=(curve, _Place("on the parabola", "拋物線上")),
    )


def agrees_with_the_line(weights: np.ndarray, w: np.ndarray) -> Text | None:
    quadratic = _Quadratic(weights)
    length = math.hypot(w[1], w[2])
    offset, n1, n2 = (w / length).tolist()

    def point(along: float, across: float) -> Point:
        """`across` is the signed distance from the line."""
        return (across - offset) * n1 - along * n2, (across - offset) * n2 + along * n1

    for along, across in _BESIDE_A_LINE:
        beside = point(along, across * max(1, abs(offset) / _FAR))
        if across * quadratic.score(*beside) <= 0:
            if across > 0:
                return quadratic.complaint(beside, _Place("on the line's positive side", "直線的正側"), 1)
            return quadratic.complaint(beside, _Place("on the line's negative side", "直線的負側"), -1)
    for along in (0, 1, -1, _FAR):
        on = point(along, 0)
        if abs(quadratic.score(*on)) > quadratic.slack(*on):
            return quadratic.complaint(on, _Place("on the line", "直線上"), 0)
    return None


def separates_the_data(weights: np.ndarray, Z: np.ndarray, y: np.ndarray) -> Text | None:
    # Scaling by a power of two is exact, so a score of 0 stays 0.
    exponent = math.frexp(np.abs(weights).max())[1]
    scores = Z @ np.ldexp(weights, -exponent)
    right = np.sign(scores) == y
    if right.all():
        return None
    row, count = right.argmin(), len(y) - right.sum()
    score = f"{np.ldexp(scores[row], exponent) + 0.0:.4g}"
    return {
        "en": f"`Z[{row}]` has the label {y[row]:+d}, but your weights give it the score {score}. "
        f"Rows that are still mistakes: {count} of {len(y)}.",
        "zh-TW": f"`Z[{row}]` 的標籤是 {y[row]:+d}，你的權重卻給它 {score} 分。"
        f"{len(y)} 列之中還有 {count} 列分錯。",
    }
