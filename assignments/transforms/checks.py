"""The questions of `transforms`, worth 50 points. The lesson sets their order."""

from functools import partial

import generators
import judges
import numpy as np
import separable

from fenshu.course import Array, Choice, Example, Group, Inputs, Number, Question, Scalar


def _text(en: str, zh: str) -> dict[str, str]:
    return {"en": en, "zh-TW": zh}


_POINTS = Inputs({"X": Array("N 2", -1e6, 1e6, (float, int))}, sizes={"N": (1, 500)})
_MIXED = _text("tiny and huge values together", "極小與極大的數值並存")
_POINT_GROUPS = {
    "typical": Group(generators.ordinary_points, weight=1.5),
    "size_one": Group(generators.one_point),
    "mixed_magnitudes": Group(generators.points_of_mixed_magnitude, _MIXED),
}

phi_circle = Question(
    points=3,
    inputs=_POINTS,
    groups=_POINT_GROUPS,
    examples=[
        Example(
            np.array([[2.0, 3.0], [-2.0, -3.0], [2.0, -3.0]]),
            value=[[1, 4, 9]] * 3,
            says=_text(
                "Squaring forgets signs, so no boundary has its centre off the origin: (2, 3), (-2, -3) "
                "and (2, -3) should all become (1, 4, 9); yours are {got}.",
                "平方會抹去正負號，所以邊界的中心離不開原點：(2, 3)、(-2, -3) 和 (2, -3) "
                "都應該變成 (1, 4, 9)；你的結果是 {got}。",
            ),
        )
    ],
)


def _sides(w: tuple[float, ...], Z: list[list[float]], labels: list[int], en: str, zh: str) -> Example:
    says = _text(
        f"The weights {w} {en}, so the labels should be {labels}; yours are {{got}}.",
        f"權重 {w} {zh}，所以標籤應該是 {labels}；你的結果是 {{got}}。",
    )
    return Example(np.array(Z, dtype=float), np.array(w, dtype=float), value=labels, says=says)


# The points (0.77, 0) and (0.78, 0), on either side of √0.6 = 0.775.
_ACROSS_THE_CIRCLE = [[1, 0.5929, 0], [1, 0.6084, 0]]

predict_in_z = Question(
    points=3,
    inputs={"Z": Array("N d"), "w": Array("d")},
    sizes={"N": (1, 500)},
    valid=generators.scores_are_clear,
    groups={
        "tiny_scores": Group(generators.tiny_scores, _text("tiny scores", "極小的分數"), weight=0.5),
        "close_calls": Group(
            generators.nearly_cancelling_scores,
            _text("large terms that nearly cancel", "幾乎互相抵消的大數"),
            weight=0.5,
        ),
    },
    examples=[
        _sides(
            (0.6, -1, -1),
            _ACROSS_THE_CIRCLE,
            [1, -1],
            "are positive inside the circle of radius √0.6, which holds (0.77, 0) but not (0.78, 0)",
            "在半徑 √0.6 的圓內為正，而 (0.77, 0) 在圓內、(0.78, 0) 在圓外",
        ),
        _sides(
            (-0.6, 1, 1),
            _ACROSS_THE_CIRCLE,
            [-1, 1],
            "are positive outside the circle of radius √0.6, which holds (0.77, 0) but not (0.78, 0)",
            "在半徑 √0.6 的圓外為正，而 (0.77, 0) 在圓內、(0.78, 0) 在圓外",
        ),
        _sides(
            (0.6, -1, -2),
            [[1, 0.49, 0], [1, 0, 0.49]],
            [1, -1],
            "are positive inside an ellipse, which holds (0.7, 0) but not (0, 0.7)",
            "在橢圓內為正，而 (0.7, 0) 在橢圓內、(0, 0.7) 在橢圓外",
        ),
        _sides(
            (0.6, -1, 2),
            [[1, 0, 4], [1, 4, 0]],
            [1, -1],
            "are positive between a hyperbola's branches, where (0, 2) lies but (2, 0) does not",
            "在雙曲線的兩支之間為正，而 (0, 2) 在兩支之間、(2, 0) 不在",
        ),
        _sides((0.6, 1, 2), [[1, 0, 0], [1, 4, 9]], [1, 1], "are positive everywhere", "處處為正"),
        _sides(
            (-1, 0, 0, 0, 0, 0),
            [[1, 2, 3, 4, 6, 9]],
            [-1],
            "show that a constant is a special quadratic: they are negative everywhere",
            "處處為負，可見常數是二次式的特例",
        ),
    ],
)

error_rate = Question(
    points=2,
    groups={
        "typical": Group(generators.predictions, weight=2, sizes=(3, 30)),
        "small": Group(generators.predictions, sizes=(1, 2), cases=12),
        "large": Group(generators.predictions, sizes=(300, 500), cases=6),
        "all_or_none": Group(
            generators.all_right_or_all_wrong,
            _text("all right or all wrong", "全對或全錯"),
            weight=0.5,
            sizes=(3, 12),
        ),
        "one_label": Group(
            generators.one_side_constant, _text("a single label", "只有一種標籤"), sizes=(3, 12)
        ),
    },
    examples=[Example(np.array([1, 1, -1, -1]), np.array([1, -1, -1, -1]))],
)

concept_radius = Number(points=2)


def _kind(w: tuple[float, ...], kind: str, en: str, zh: str) -> Example:
    says = _text(
        f'The weights {w} {en}, so the answer is "{kind}"; yours is {{got}}.',
        f'權重 {w} {zh}，所以答案是 "{kind}"；你的結果是 {{got}}。',
    )
    return Example(np.array(w, dtype=float), value=kind, says=says)


boundary_kind = Question(
    points=4,
    groups={
        "typical": Group(
            partial(generators.conic, first_sign=1), _text("a positive w0", "w0 為正"), weight=3, cases=30
        ),
        "negative_w0": Group(
            partial(generators.conic, first_sign=-1), _text("a negative w0", "w0 為負"), weight=1.5, cases=30
        ),
        "equal_magnitudes": Group(
            generators.conic_of_equal_magnitudes,
            _text("weights of equal magnitude", "絕對值相等的權重"),
            cases=40,
        ),
        "nearly_round": Group(
            generators.nearly_round_conic, _text("nearly equal weights", "幾乎相等的權重"), cases=30
        ),
        "extremes": Group(generators.extreme_conic, weight=0.5, cases=40),
    },
    examples=[
        _kind((0.6, -1, -1), "circle", "draw the circle of radius √0.6", "畫出半徑 √0.6 的圓"),
        _kind(
            (-0.6, 1, 1),
            "circle",
            "draw the circle of radius √0.6, positive outside",
            "畫出半徑 √0.6、圓外為正的圓",
        ),
        _kind((0.6, -1, -2), "ellipse", "draw the ellipse x1² + 2·x2² = 0.6", "畫出橢圓 x1² + 2·x2² = 0.6"),
        _kind(
            (0.6, -1, 2), "hyperbola", "draw the hyperbola x1² - 2·x2² = 0.6", "畫出雙曲線 x1² - 2·x2² = 0.6"
        ),
        _kind((0.6, 1, 2), "constant", "give every point a positive score", "讓每個點的分數都是正的"),
        Example(np.array([1.0, 2.0, 2.0])),
        Example(np.array([-1.0, 2.0, -2.0])),
        Example(np.array([1.0, -0.1, -0.1001])),
    ],
)

concept_separable_in_z = Choice("ABCD", points=2)
concept_cannot_draw = Choice("ABCDEF", several=True, points=2)

phi2 = Question(
    points=4,
    inputs=_POINTS,
    groups=_POINT_GROUPS,
    examples=[
        Example(
            np.array([[2.0, 3.0]]),
            value=[[1, 2, 3, 4, 6, 9]],
            says=_text(
                "The quadratic transform has six dimensions: (2, 3) should become (1, 2, 3, 4, 6, 9); "
                "yours is {got}.",
                "二次轉換有六個維度：(2, 3) 應該變成 (1, 2, 3, 4, 6, 9)；你的結果是 {got}。",
            ),
        )
    ],
)

circle_weights = Question(
    points=4,
    inputs={"center": Array("2"), "radius": Scalar(0.1, 1e3)},
    groups={
        "small_and_far": Group(
            generators.small_distant_circle, _text("small circles far from the origin", "遠離原點的小圓")
        )
    },
    judge=judges.draws_the_circle,
    examples=[Example(np.array([1.0, -2.0]), 3.0)],
)

tilted_ellipse_weights = Question(points=3, judge=judges.draws_the_tilted_ellipse)
parabola_weights = Question(points=2, judge=judges.draws_the_parabola)

lift_line = Question(
    points=2,
    inputs={"w": Array("3")},
    valid=lambda w: w[1:].any(),
    groups={
        "mixed_magnitudes": Group(generators.line_of_mixed_magnitude, _MIXED),
        "tiny": Group(generators.tiny_line, _text("tiny weights", "極小的權重"), weight=0.5),
    },
    judge=judges.agrees_with_the_line,
    examples=[
        Example(
            np.array([1.0, 3.0, -2.0]),
            says=_text(
                "A line is a special quadratic, so some six weights classify just as 1 + 3·x1 - 2·x2 does; "
                "yours, {got}, do not.",
                "直線是二次式的特例，所以有六個權重的分類結果和 1 + 3·x1 - 2·x2 完全相同；你的 {got} 不是。",
            ),
        )
    ],
)

pla = Question(
    points=7,
    groups={
        "typical": Group(separable.typical, weight=2, sizes=(1, 10)),
        "constant_column": Group(
            separable.with_constant_column,
            _text("a constant column", "含常數行的資料"),
            weight=1.5,
            sizes=(1, 8),
        ),
        "small": Group(separable.few_rows_or_columns, sizes=(1, 4)),
        "large": Group(separable.large, weight=0.5, sizes=(1, 3), cases=3),
        "one_label": Group(separable.one_label, _text("a single label", "只有一種標籤"), sizes=(1, 6)),
        "zero_scores": Group(
            separable.on_the_axes, _text("scores of exactly 0", "分數恰好為 0"), weight=0.5, sizes=(1, 6)
        ),
        "extremes": Group(separable.extreme, sizes=(1, 6)),
        "slow": Group(separable.slow, _text("many updates", "需要多次更新"), sizes=(2, 50), cases=4),
    },
    judge=judges.separates_the_data,
)

concept_why_pla_works = Choice("ABCD", points=2)

least_squares = Question(
    points=4,
    valid=generators.is_well_conditioned,
    groups={
        "typical": Group(generators.regression, weight=2),
        "labels": Group(generators.regression_on_labels, _text("labels as targets", "以標籤為目標值")),
        "size_one": Group(generators.regression_on_one_column),
        "square": Group(generators.square_regression, weight=0.5, sizes=(1, 8)),
        "large": Group(generators.large_regression, sizes=(1, 3), cases=3),
        "ties": Group(generators.regression_with_zeros, _text("zeros and repeated rows", "零與重複的列")),
        "extremes": Group(generators.regression_at_extremes),
        "conditioning": Group(
            generators.barely_conditioned_regression, _text("a condition number near 100", "條件數接近 100")
        ),
    },
    examples=[Example(np.array([[1.0, 0.0], [1.0, 1.0], [1.0, 2.0]]), np.array([1.0, 2.0, 6.0]))],
)

concept_cubic_dimension = Number(points=2)
concept_tradeoff = Choice("ABCDE", several=True, points=2)
