"""Known mistakes in `phi2`. Those of the other questions are in `mistakes_<topic>.py`."""

import reference

from fenshu.course import mistake


def _columns(X, *order):
    return reference.phi2(X)[:, order]


def _replaced(X, columns, values):
    Z = reference.phi2(X)
    Z[:, columns] = values
    return Z


@mistake(
    of="phi2",
    hint={
        "en": "The constant column is missing. Without it, every boundary must pass through the origin.",
        "zh-TW": "少了常數行。沒有它，每條邊界都得通過原點。",
    },
)
def no_constant(X):
    return reference.phi2(X)[:, 1:]


@mistake(
    of="phi2",
    hint={
        "en": "The column x1·x2 is missing. It is the term that lets a curve tilt.",
        "zh-TW": "少了 x1·x2 這一行。有了這一項，曲線才能傾斜。",
    },
)
def no_cross_term(X):
    return _columns(X, 0, 1, 2, 3, 5)


@mistake(
    of="phi2",
    hint={
        "en": "The cross term x1·x2 comes last. Compare your order with the question's.",
        "zh-TW": "交叉項 x1·x2 被放到最後了。請對照題目的順序。",
    },
)
def cross_term_last(X):
    return _columns(X, 0, 1, 2, 3, 5, 4)


@mistake(
    of="phi2",
    hint={
        "en": "The constant column comes last. The order must match the weights, which start with w0.",
        "zh-TW": "常數行被放到最後了。各行的順序要和權重一致，而權重從 w0 開始。",
    },
)
def constant_last(X):
    return _columns(X, 1, 2, 3, 4, 5, 0)


@mistake(
    of="phi2",
    hint={
        "en": "A bitwise operator is applied to the coordinates. In Python, `^` does not mean a power.",
        "zh-TW": "你對座標用了位元運算子。在 Python 裡，`^` 不是次方。",
    },
)
def squares_by_caret(X):
    return _replaced(X, [3, 5], X ^ 2)


@mistake(
    of="phi2",
    hint={
        "en": "The features lose their fractions. What is the dtype of the array that you store them in?",
        "zh-TW": "特徵的小數部分不見了。存放它們的陣列是什麼 dtype？",
    },
)
def integer_result(X):
    return reference.phi2(X).astype(int)
