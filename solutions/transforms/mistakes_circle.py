"""Known mistakes in `phi_circle`, `boundary_kind`."""

import reference

from fenshu.course import mistake


@mistake(
    of="phi_circle",
    hint={
        "en": "The constant column is missing. Without it, which feature would w0 multiply?",
        "zh-TW": "少了常數行。沒有它，w0 要乘上哪個特徵？",
    },
)
def circle_without_constant(X):
    return X**2


@mistake(
    of="boundary_kind",
    hint={
        "en": "Equal w1 and w2 are called a circle even when no point scores zero. Ask first whether there "
        "is a boundary at all.",
        "zh-TW": "只要 w1 和 w2 相等，你就判斷成圓，即使沒有任何點的分數是零。請先確認邊界是否存在。",
    },
)
def circle_before_constant(w):
    return "circle" if w[1] == w[2] else reference.boundary_kind(w)


@mistake(
    of="boundary_kind",
    hint={
        "en": "Your rule holds only when w0 is positive. Negating all three weights leaves the curve where "
        "it is.",
        "zh-TW": "你的規則只在 w0 為正時成立。三個權重同時變號，曲線並不會改變。",
    },
)
def assumes_positive_w0(w):
    return reference.boundary_kind([abs(w[0]), w[1], w[2]])
