"""Known mistakes in `phi_circle`, `boundary_kind`."""

import numpy as np
import reference

from fenshu.course import mistake


def _closed(w):
    return "circle" if w[1] == w[2] else "ellipse"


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
    of="phi_circle",
    hint={
        "en": "The constant column comes last. The order must match the weights (w0, w1, w2).",
        "zh-TW": "常數行被放到最後了。各行的順序要和權重 (w0, w1, w2) 一致。",
    },
)
def circle_constant_last(X):
    return np.column_stack([X**2, np.ones(len(X))])


@mistake(
    of="phi_circle",
    hint={
        "en": "The first column holds 0 instead of 1. A feature that is always 0 silences its weight.",
        "zh-TW": "第一行是 0 而不是 1。永遠為 0 的特徵會讓它的權重失去作用。",
    },
)
def circle_constant_zero(X):
    return np.column_stack([np.zeros(len(X)), X**2])


@mistake(
    of="phi_circle",
    hint={
        "en": "The coordinates are copied without being squared. With these features the boundary is still "
        "a line.",
        "zh-TW": "座標只是照抄，沒有平方。用這些特徵，邊界仍然是直線。",
    },
)
def circle_not_squared(X):
    return np.column_stack([np.ones(len(X)), X])


@mistake(
    of="phi_circle",
    hint={
        "en": "The coordinates are doubled instead of squared. Check the operator for a power.",
        "zh-TW": "座標被乘以 2，而不是平方。請檢查次方的運算子。",
    },
)
def circle_doubled(X):
    return np.column_stack([np.ones(len(X)), X * 2])


@mistake(
    of="phi_circle",
    hint={
        "en": "A bitwise operator is applied to the coordinates. In Python, `^` does not mean a power.",
        "zh-TW": "你對座標用了位元運算子。在 Python 裡，`^` 不是次方。",
    },
)
def circle_caret(X):
    return np.column_stack([np.ones(len(X)), X ^ 2])


@mistake(
    of="phi_circle",
    hint={
        "en": "The two squares are added into one column. Each needs a weight of its own.",
        "zh-TW": "兩個平方被加成同一行了。它們各自需要一個權重。",
    },
)
def circle_squares_summed(X):
    return np.column_stack([np.ones(len(X)), (X**2).sum(axis=1)])


@mistake(
    of="phi_circle",
    hint={
        "en": "The columns x1² and x2² have changed places. Which column of `X` is x1?",
        "zh-TW": "x1² 和 x2² 這兩行對調了。`X` 的哪一行是 x1？",
    },
)
def circle_squares_swapped(X):
    return np.column_stack([np.ones(len(X)), X[:, ::-1] ** 2])


@mistake(
    of="phi_circle",
    hint={
        "en": "Both squares come from x1. Check the index in the last column.",
        "zh-TW": "兩個平方都來自 x1。請檢查最後一行用的索引。",
    },
)
def circle_first_square_twice(X):
    return np.column_stack([np.ones(len(X)), X[:, [0, 0]] ** 2])


@mistake(
    of="phi_circle",
    hint={
        "en": "Negative coordinates give negative features. A square is never negative.",
        "zh-TW": "負的座標得到了負的特徵。平方不會是負數。",
    },
)
def circle_keeps_signs(X):
    return np.column_stack([np.ones(len(X)), X * np.abs(X)])


@mistake(
    of="phi_circle",
    hint={
        "en": "The first two points are taken for x1 and x2. A point is a row of `X`, and a coordinate is a "
        "column.",
        "zh-TW": "你把前兩個點當成 x1 和 x2 了。`X` 的每一列是一個點，每一行才是一個座標。",
    },
)
def circle_rows_for_columns(X):
    return np.column_stack([np.ones(2), X[0] ** 2, X[1] ** 2])


@mistake(
    of="phi_circle",
    hint={
        "en": "The three columns are joined end to end in one long array. They should stand side by side.",
        "zh-TW": "三行被頭尾相接成一個長陣列。它們應該左右並排。",
    },
)
def circle_columns_end_to_end(X):
    return np.hstack([np.ones(len(X)), X[:, 0] ** 2, X[:, 1] ** 2])


@mistake(
    of="phi_circle",
    hint={
        "en": "The squares lose their fractions. What is the dtype of the array that you store them in?",
        "zh-TW": "平方的小數部分不見了。存放它們的陣列是什麼 dtype？",
    },
)
def circle_integer_result(X):
    return reference.phi_circle(X).astype(int)


@mistake(
    of="phi_circle",
    hint={
        "en": "The coordinates are cut to whole numbers before they are squared. Points may have fractions.",
        "zh-TW": "座標在平方之前被截成整數了。點的座標可以有小數。",
    },
)
def circle_integer_points(X):
    return reference.phi_circle(X.astype(int))


@mistake(
    of="phi_circle",
    hint={
        "en": "Your function changes `X`. An operator such as `**=` writes into the caller's array.",
        "zh-TW": "你的函式改動了 `X`。`**=` 這類運算子會直接寫入呼叫者的陣列。",
    },
)
def circle_changes_points(X):
    X **= 2
    return np.column_stack([np.ones(len(X)), X])


@mistake(
    of="phi_circle",
    hint={
        "en": "Your columns differ in length. A single number, such as the constant, is not stretched to "
        "one for each point.",
        "zh-TW": "你的各行長度不一致。單獨一個數（例如常數）不會自動延伸成每個點一個。",
    },
)
def circle_uneven_columns(X):
    return np.column_stack([1, X**2])


@mistake(
    of="phi_circle",
    hint={
        "en": "The parts that you put into one array differ in shape. Each column, the constant too, needs "
        "one number for each point.",
        "zh-TW": "你放進同一個陣列的各部分形狀不一致。每一行（包括常數行）都要每個點各有一個數。",
    },
)
def circle_number_among_arrays(X):
    return np.array([1, X[:, 0] ** 2, X[:, 1] ** 2]).T


@mistake(
    of="phi_circle",
    hint={
        "en": "The coordinates are kept beside their squares. This transform has only three columns.",
        "zh-TW": "除了平方，你還保留了原本的座標。這個轉換只有三行。",
    },
)
def circle_keeps_coordinates(X):
    return np.column_stack([np.ones(len(X)), X, X**2])


@mistake(
    of="boundary_kind",
    hint={
        "en": "Weights that all share one sign are called a closed curve. Can such a score ever be zero?",
        "zh-TW": "三個權重同號時，你判斷成封閉曲線。這樣的分數有可能是零嗎？",
    },
)
def never_constant(w):
    return "hyperbola" if w[1] * w[2] < 0 else _closed(w)


@mistake(
    of="boundary_kind",
    hint={
        "en": "Circles are called ellipses. When are the two semi-axes equal?",
        "zh-TW": "圓被判斷成橢圓了。兩個半軸什麼時候會相等？",
    },
)
def never_circle(w):
    return reference.boundary_kind(w).replace("circle", "ellipse")


@mistake(
    of="boundary_kind",
    hint={
        "en": "Ellipses are called circles. A closed curve need not be equally wide in both directions.",
        "zh-TW": "橢圓被判斷成圓了。封閉曲線在兩個方向上不一定一樣寬。",
    },
)
def never_ellipse(w):
    return reference.boundary_kind(w).replace("ellipse", "circle")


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
        "en": "Weights w1 and w2 of equal size and opposite sign are called a circle. Is that curve closed?",
        "zh-TW": "w1 和 w2 大小相同、正負相反時，你判斷成圓。那條曲線是封閉的嗎？",
    },
)
def circle_by_magnitude(w):
    return "circle" if w[1] == -w[2] else reference.boundary_kind(w)


@mistake(
    of="boundary_kind",
    hint={
        "en": "Whenever w1 and w2 have the same size you answer `circle`. The signs decide first what kind "
        "of curve there is.",
        "zh-TW": "只要 w1 和 w2 的絕對值相同，你就回答 `circle`。曲線的種類要先由正負號決定。",
    },
)
def circle_by_magnitude_first(w):
    return "circle" if abs(w[1]) == abs(w[2]) else reference.boundary_kind(w)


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


@mistake(
    of="boundary_kind",
    hint={
        "en": "Your rule holds only when w0 is negative. Negating all three weights leaves the curve where "
        "it is.",
        "zh-TW": "你的規則只在 w0 為負時成立。三個權重同時變號，曲線並不會改變。",
    },
)
def assumes_negative_w0(w):
    return reference.boundary_kind([-abs(w[0]), w[1], w[2]])


@mistake(
    of="boundary_kind",
    hint={
        "en": "Three negative weights are called a closed curve. A score that is negative everywhere has no "
        "boundary either.",
        "zh-TW": "三個權重都是負數時，你判斷成封閉曲線。處處為負的分數同樣沒有邊界。",
    },
)
def constant_only_if_positive(w):
    return _closed(w) if (w < 0).all() else reference.boundary_kind(w)


@mistake(
    of="boundary_kind",
    hint={
        "en": "Three negative weights are called a hyperbola. Can such a score ever be zero?",
        "zh-TW": "三個權重都是負數時，你判斷成雙曲線。這樣的分數有可能是零嗎？",
    },
)
def negative_constant_is_hyperbola(w):
    return "hyperbola" if (w < 0).all() else reference.boundary_kind(w)


@mistake(
    of="boundary_kind",
    hint={
        "en": "A closed curve that is positive outside is called `constant`. Which side is positive does "
        "not matter.",
        "zh-TW": "外側為正的封閉曲線被判斷成 `constant`。哪一側為正並不影響曲線的種類。",
    },
)
def closed_only_if_positive_inside(w):
    return "constant" if w[1] > 0 and w[2] > 0 else reference.boundary_kind(w)


@mistake(
    of="boundary_kind",
    hint={
        "en": "Closed curves and `constant` have changed places. What happens to the sign of w0 when it "
        "crosses the equals sign?",
        "zh-TW": "封閉曲線和 `constant` 對調了。w0 移到等號另一邊時，正負號會怎麼變？",
    },
)
def closed_and_constant_swapped(w):
    return reference.boundary_kind([-w[0], w[1], w[2]])


@mistake(
    of="boundary_kind",
    hint={
        "en": "The weights are read as if the constant came last. The order is (w0, w1, w2).",
        "zh-TW": "你讀權重時把常數項當成最後一個了。順序是 (w0, w1, w2)。",
    },
)
def w0_taken_last(w):
    return reference.boundary_kind(np.roll(w, 1))


@mistake(
    of="boundary_kind",
    hint={
        "en": "Ellipses that are nearly round are called circles. Your test of equality is too loose.",
        "zh-TW": "接近圓形的橢圓被判斷成圓了。你判斷相等的標準太寬鬆。",
    },
)
def nearly_equal_is_circle(w):
    kind = reference.boundary_kind(w)
    return "circle" if kind == "ellipse" and np.isclose(w[1], w[2], rtol=0.005) else kind


@mistake(
    of="boundary_kind",
    hint={
        "en": "The name starts with a capital letter. Return the strings exactly as the question spells "
        "them.",
        "zh-TW": "名稱的第一個字母是大寫。請完全照題目的拼法回傳字串。",
    },
)
def capitalised_kind(w):
    return reference.boundary_kind(w).capitalize()


@mistake(
    of="boundary_kind",
    hint={
        "en": "Some hyperbolas are called `constant`, because w0 and w1 share a sign. What can w2 still do "
        "to the score?",
        "zh-TW": "有些雙曲線只因為 w0 和 w1 同號，就被判斷成 `constant`。w2 還能對分數造成什麼影響？",
    },
)
def constant_from_two_weights(w):
    return "constant" if w[0] * w[1] > 0 else reference.boundary_kind(w)
