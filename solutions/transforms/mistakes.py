"""Wrong answers that people really write, each with the hint that names it."""

import numpy as np
import reference

from fenshu.course import mistake


def _closed(w):
    return "circle" if w[1] == w[2] else "ellipse"


def _columns(X, *order):
    return reference.phi2(X)[:, order]


def _replaced(X, columns, values):
    Z = reference.phi2(X)
    Z[:, columns] = values
    return Z


def _not_positive(score, label):
    return label * score <= 0


def _cyclic(Z, y, passes=100, is_mistake=_not_positive):
    w = np.zeros(Z.shape[1])
    for _ in range(passes):
        if not is_mistake(Z @ w, y).any():
            break
        for z, label in zip(Z, y):
            if is_mistake(z @ w, label):
                w += label * z
    return w


def _first_mistake(Z, y, updates):
    w = np.zeros(Z.shape[1])
    for _ in range(updates):
        wrong = _not_positive(Z @ w, y)
        if not wrong.any():
            break
        w += y[wrong.argmax()] * Z[wrong.argmax()]
    return w


def _ridge(Z, y, strength):
    return np.linalg.solve(Z.T @ Z + strength * np.eye(Z.shape[1]), Z.T @ y)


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
    of="predict_in_z",
    hint={
        "en": "A score of exactly 0 gets the label 0, as it does from `np.sign`. Only +1 and -1 are labels.",
        "zh-TW": "分數恰好為 0 時，你給的標籤是 0，就像 `np.sign` 那樣。標籤只有 +1 和 -1。",
    },
)
def zero_stays_zero(Z, w):
    return np.sign(Z @ w)


@mistake(
    of="predict_in_z",
    hint={
        "en": "A score of exactly 0 gets +1. Is 0 positive?",
        "zh-TW": "分數恰好為 0 時，你給了 +1。0 算是正數嗎？",
    },
)
def zero_is_positive(Z, w):
    return np.where(Z @ w >= 0, 1, -1)


@mistake(
    of="predict_in_z",
    hint={
        "en": "Your labels are 1 and 0, or True and False. The negative class is called -1.",
        "zh-TW": "你的標籤是 1 和 0（或 True 和 False）。負類的標籤應該是 -1。",
    },
)
def labels_zero_and_one(Z, w):
    return Z @ w > 0


@mistake(
    of="predict_in_z",
    hint={
        "en": "Your labels are 1 and 0, and a score of exactly 0 counts as positive. Read again what every "
        "other row gets.",
        "zh-TW": "你的標籤是 1 和 0，而且把 0 分當成正的。請再讀一次其餘各列該得到什麼。",
    },
)
def labels_zero_and_one_from_zero(Z, w):
    return Z @ w >= 0


@mistake(
    of="predict_in_z",
    hint={
        "en": "You return the scores themselves. One step remains: turn each into a label.",
        "zh-TW": "你回傳的是分數本身。還差一步：把每個分數變成標籤。",
    },
)
def returns_scores(Z, w):
    return Z @ w


@mistake(
    of="predict_in_z",
    hint={
        "en": "The two labels have changed places. Which one belongs to a positive score?",
        "zh-TW": "兩種標籤對調了。正的分數該得到哪一個？",
    },
)
def labels_swapped(Z, w):
    return np.where(Z @ w > 0, -1, 1)


@mistake(
    of="predict_in_z",
    hint={
        "en": "Every term gets a label of its own. A row's terms must first be added into one score.",
        "zh-TW": "每一項都各自得到一個標籤。同一列的各項要先加成一個分數。",
    },
)
def terms_not_summed(Z, w):
    return np.where(Z * w > 0, 1, -1)


@mistake(
    of="predict_in_z",
    hint={
        "en": "The terms are added down the columns. Each row is one point, and needs one score.",
        "zh-TW": "各項是沿著行加總的。每一列是一個點，各需要一個分數。",
    },
)
def terms_summed_down_columns(Z, w):
    return np.where((Z * w).sum(axis=0) > 0, 1, -1)


@mistake(
    of="predict_in_z",
    hint={
        "en": "The first column and its weight are left out. The constant counts towards the score too.",
        "zh-TW": "第一行和它的權重被略過了。常數項也要算進分數。",
    },
)
def first_weight_ignored(Z, w):
    return np.where(Z[:, 1:] @ w[1:] > 0, 1, -1)


@mistake(
    of="predict_in_z",
    hint={
        "en": "The first weight is added as it is, whatever the first column holds. Treat every column of "
        "`Z` alike.",
        "zh-TW": "不論第一行的值是多少，第一個權重都被直接加上去。請對 `Z` 的每一行一視同仁。",
    },
)
def first_column_assumed_one(Z, w):
    return np.where(w[0] + Z[:, 1:] @ w[1:] > 0, 1, -1)


@mistake(
    of="predict_in_z",
    hint={
        "en": "The first weight is added once more, on top of the inner product. `Z` already has its "
        "constant column.",
        "zh-TW": "內積之外又多加了一次第一個權重。`Z` 已經含有常數行了。",
    },
)
def bias_counted_twice(Z, w):
    return np.where(Z @ w + w[0] > 0, 1, -1)


@mistake(
    of="predict_in_z",
    hint={
        "en": "Scores between 0 and about 0.5 get -1. A score is not a probability: only its sign matters.",
        "zh-TW": "介於 0 和大約 0.5 之間的分數得到了 -1。分數不是機率，只看正負號。",
    },
)
def threshold_one_half(Z, w):
    return np.where(Z @ w > 0.5, 1, -1)


@mistake(
    of="predict_in_z",
    hint={
        "en": "Positive scores below 1 get -1. Are they cut to integers, or compared with the wrong number?",
        "zh-TW": "小於 1 的正分數得到了 -1。它們是被截成整數了，還是和錯的數比較？",
    },
)
def threshold_one(Z, w):
    return np.where(Z @ w >= 1, 1, -1)


@mistake(
    of="predict_in_z",
    hint={
        "en": "Tiny positive scores get -1. However small, a positive score is positive: no tolerance is "
        "needed.",
        "zh-TW": "極小的正分數得到了 -1。正數再小也是正數，不需要容許誤差。",
    },
)
def tiny_scores_are_zero(Z, w):
    return np.where(Z @ w > 1e-12, 1, -1)


@mistake(
    of="predict_in_z",
    hint={
        "en": "The weights are multiplied along the wrong axis of `Z`. Which of its axes is as long as `w`?",
        "zh-TW": "權重乘到 `Z` 錯的那個軸上了。它的哪個軸和 `w` 一樣長？",
    },
)
def product_in_wrong_order(Z, w):
    return np.where(w @ Z > 0, 1, -1)


@mistake(
    of="predict_in_z",
    hint={
        "en": "A whole array is used as one condition. Each row needs a decision of its own.",
        "zh-TW": "整個陣列被當成一個條件了。每一列都需要各自判斷。",
    },
)
def one_decision_for_all(Z, w):
    return 1 if Z @ w > 0 else -1


@mistake(
    of="error_rate",
    hint={
        "en": "You return the share of labels that agree. The error rate counts the others.",
        "zh-TW": "你回傳的是標籤相同的比例。錯誤率要算的是其餘那些。",
    },
)
def returns_accuracy(predicted, y):
    return np.mean(predicted == y)


@mistake(
    of="error_rate",
    hint={
        "en": "You return the number of errors. A rate compares that with the number of points.",
        "zh-TW": "你回傳的是錯誤的個數。錯誤率還要和點的總數相比。",
    },
)
def returns_count(predicted, y):
    return np.sum(predicted != y)


@mistake(
    of="error_rate",
    hint={
        "en": "You return the number of labels that agree. The question asks for the share that differ.",
        "zh-TW": "你回傳的是標籤相同的個數。題目要的是標籤不同的比例。",
    },
)
def returns_agreements(predicted, y):
    return np.sum(predicted == y)


@mistake(
    of="error_rate",
    hint={
        "en": "You return a percentage. The share should lie between 0 and 1.",
        "zh-TW": "你回傳的是百分比。比例應該介於 0 和 1 之間。",
    },
)
def returns_percentage(predicted, y):
    return 100 * np.mean(predicted != y)


@mistake(
    of="error_rate",
    hint={
        "en": "Each error counts twice. How far apart are +1 and -1?",
        "zh-TW": "每個錯誤被算了兩次。+1 和 -1 相差多少？",
    },
)
def errors_count_double(predicted, y):
    return np.mean(np.abs(predicted - y))


@mistake(
    of="error_rate",
    hint={
        "en": "Each error counts four times, as in a mean squared error. Here a label is just right or "
        "wrong.",
        "zh-TW": "每個錯誤被算了四次，就像均方誤差那樣。這裡的標籤只分對與錯。",
    },
)
def errors_count_fourfold(predicted, y):
    return np.mean((predicted - y) ** 2)


@mistake(
    of="error_rate",
    hint={
        "en": "Errors in opposite directions cancel each other. Both kinds should add to the rate.",
        "zh-TW": "方向相反的錯誤互相抵消了。兩種錯誤都應該讓錯誤率增加。",
    },
)
def errors_cancel(predicted, y):
    return np.mean(predicted - y)


@mistake(
    of="error_rate",
    hint={
        "en": "Errors in opposite directions cancel each other. Compare the labels position by position "
        "before you add.",
        "zh-TW": "方向相反的錯誤互相抵消了。請先逐一比較每個位置的標籤，再加總。",
    },
)
def errors_cancel_in_size(predicted, y):
    return abs(np.mean(predicted - y)) / 2


@mistake(
    of="error_rate",
    hint={
        "en": "Only a wrong +1 counts as an error. A wrong -1 is one too.",
        "zh-TW": "只有誤判成 +1 才被算成錯誤。誤判成 -1 也是錯誤。",
    },
)
def only_false_positives(predicted, y):
    return np.mean(predicted > y)


@mistake(
    of="error_rate",
    hint={
        "en": "Only a wrong -1 counts as an error. A wrong +1 is one too.",
        "zh-TW": "只有誤判成 -1 才被算成錯誤。誤判成 +1 也是錯誤。",
    },
)
def only_false_negatives(predicted, y):
    return np.mean(predicted < y)


@mistake(
    of="error_rate",
    hint={
        "en": "The rate is rounded down to a whole number. Check which kind of division you use.",
        "zh-TW": "錯誤率被無條件捨去成整數了。請檢查你用的是哪一種除法。",
    },
)
def rate_rounded_down(predicted, y):
    return np.sum(predicted != y) // len(y)


@mistake(
    of="error_rate",
    hint={
        "en": "The last position is never compared. Check where your loop or slice ends.",
        "zh-TW": "最後一個位置沒有被比較到。請檢查迴圈或切片在哪裡結束。",
    },
)
def last_label_skipped(predicted, y):
    return np.sum(predicted[:-1] != y[:-1]) / len(y)


@mistake(
    of="error_rate",
    hint={
        "en": "The first position is never compared. Check where your loop or slice starts.",
        "zh-TW": "第一個位置沒有被比較到。請檢查迴圈或切片從哪裡開始。",
    },
)
def first_label_skipped(predicted, y):
    return np.sum(predicted[1:] != y[1:]) / len(y)


@mistake(
    of="error_rate",
    hint={
        "en": "Your rate is 1 even when every label agrees. Compare the values position by position.",
        "zh-TW": "即使標籤全部相同，你的錯誤率仍然是 1。請逐一比較每個位置的值。",
    },
)
def always_all_wrong(predicted, y):
    return np.mean(predicted is not y)


@mistake(
    of="error_rate",
    hint={
        "en": "You divide by one fewer than the number of points. Every point counts.",
        "zh-TW": "你的除數比點的個數少 1。每個點都要算進去。",
    },
)
def divided_by_one_fewer(predicted, y):
    return np.sum(predicted != y) / (len(y) - 1)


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
        "en": "The columns x1 and x2 are missing. The transform holds every term of degree at most two.",
        "zh-TW": "少了 x1 和 x2 這兩行。這個轉換包含所有不超過二次的項。",
    },
)
def no_linear_terms(X):
    return _columns(X, 0, 3, 4, 5)


@mistake(
    of="phi2",
    hint={
        "en": "Only the three terms of degree two are there. The lower degrees belong to the transform too.",
        "zh-TW": "只有三個二次項。次數較低的項也是轉換的一部分。",
    },
)
def only_second_degree(X):
    return _columns(X, 3, 4, 5)


@mistake(
    of="phi2",
    hint={
        "en": "The terms of degree two are missing. With these features the boundary is still a line.",
        "zh-TW": "少了二次項。用這些特徵，邊界仍然是直線。",
    },
)
def only_first_degree(X):
    return _columns(X, 0, 1, 2)


@mistake(
    of="phi2",
    hint={
        "en": "These are the three columns of `phi_circle`. This transform has three more.",
        "zh-TW": "這是 `phi_circle` 的三行。這個轉換還要再多三行。",
    },
)
def same_as_phi_circle(X):
    return _columns(X, 0, 3, 5)


@mistake(
    of="phi2",
    hint={
        "en": "The column x2² is missing. Count your columns, and check where your loop ends.",
        "zh-TW": "少了 x2² 這一行。請數一數有幾行，並檢查迴圈在哪裡結束。",
    },
)
def last_square_missing(X):
    return reference.phi2(X)[:, :5]


@mistake(
    of="phi2",
    hint={
        "en": "The cross term appears twice. x1·x2 and x2·x1 are one feature.",
        "zh-TW": "交叉項出現了兩次。x1·x2 和 x2·x1 是同一個特徵。",
    },
)
def cross_term_twice(X):
    return _columns(X, 0, 1, 2, 3, 4, 4, 5)


@mistake(
    of="phi2",
    hint={
        "en": "You return all nine products of (1, x1, x2) with itself. Three of them are repeats.",
        "zh-TW": "你回傳了 (1, x1, x2) 兩兩相乘的全部九個乘積。其中有三個是重複的。",
    },
)
def every_ordered_pair(X):
    return _columns(X, 0, 1, 2, 1, 3, 4, 2, 4, 5)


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
        "en": "The cross term x1·x2 comes before both squares. Compare your order with the question's.",
        "zh-TW": "交叉項 x1·x2 排在兩個平方項之前。請對照題目的順序。",
    },
)
def cross_term_before_squares(X):
    return _columns(X, 0, 1, 2, 4, 3, 5)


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
        "en": "Each coordinate is followed by its own square. The question orders the columns by degree.",
        "zh-TW": "每個座標後面緊接著它自己的平方。題目是依次數排列各行的。",
    },
)
def grouped_by_variable(X):
    return _columns(X, 0, 1, 3, 2, 5, 4)


@mistake(
    of="phi2",
    hint={
        "en": "The columns are ordered by their power of x1. The question orders them by total degree.",
        "zh-TW": "各行是依 x1 的次方排列的。題目是依總次數排列。",
    },
)
def ordered_by_power_of_x1(X):
    return _columns(X, 0, 2, 5, 1, 4, 3)


@mistake(
    of="phi2",
    hint={
        "en": "The columns are ordered by their power of x2. The question orders them by total degree.",
        "zh-TW": "各行是依 x2 的次方排列的。題目是依總次數排列。",
    },
)
def ordered_by_power_of_x2(X):
    return _columns(X, 0, 1, 3, 2, 4, 5)


@mistake(
    of="phi2",
    hint={
        "en": "The columns run from degree two down to the constant. The question starts from the lowest "
        "degree.",
        "zh-TW": "各行是從二次項往下排到常數項。題目是從最低次開始。",
    },
)
def highest_degree_first(X):
    return _columns(X, 3, 4, 5, 1, 2, 0)


@mistake(
    of="phi2",
    hint={
        "en": "The six columns are in reverse order. The question starts from the constant.",
        "zh-TW": "六行的順序整個顛倒了。題目是從常數項開始。",
    },
)
def columns_reversed(X):
    return reference.phi2(X)[:, ::-1]


@mistake(
    of="phi2",
    hint={
        "en": "The terms of degree two come before x1 and x2. The question orders the columns by rising "
        "degree.",
        "zh-TW": "二次項排在 x1 和 x2 之前。題目是依次數由低到高排列。",
    },
)
def second_degree_before_first(X):
    return _columns(X, 0, 3, 4, 5, 1, 2)


@mistake(
    of="phi2",
    hint={
        "en": "x1 and x2 have changed places throughout. Which column of `X` is x1?",
        "zh-TW": "x1 和 x2 全部對調了。`X` 的哪一行是 x1？",
    },
)
def coordinates_swapped(X):
    return reference.phi2(X[:, ::-1])


@mistake(
    of="phi2",
    hint={
        "en": "The columns x1² and x2² have changed places. Compare your order with the question's.",
        "zh-TW": "x1² 和 x2² 這兩行對調了。請對照題目的順序。",
    },
)
def squares_swapped(X):
    return _columns(X, 0, 1, 2, 5, 4, 3)


@mistake(
    of="phi2",
    hint={
        "en": "The columns x1 and x2 have changed places. Compare your order with the question's.",
        "zh-TW": "x1 和 x2 這兩行對調了。請對照題目的順序。",
    },
)
def linear_terms_swapped(X):
    return _columns(X, 0, 2, 1, 3, 4, 5)


@mistake(
    of="phi2",
    hint={
        "en": "The last column repeats x1². Check which coordinate it uses.",
        "zh-TW": "最後一行重複了 x1²。請檢查它用的是哪個座標。",
    },
)
def first_square_twice(X):
    return _columns(X, 0, 1, 2, 3, 4, 3)


@mistake(
    of="phi2",
    hint={
        "en": "x2² stands where x1² belongs. Check which coordinate the fourth column uses.",
        "zh-TW": "該放 x1² 的位置放了 x2²。請檢查第四行用的是哪個座標。",
    },
)
def second_square_twice(X):
    return _columns(X, 0, 1, 2, 5, 4, 5)


@mistake(
    of="phi2",
    hint={
        "en": "x1² stands where the cross term belongs. That column needs both coordinates.",
        "zh-TW": "該放交叉項的位置放了 x1²。那一行要用到兩個座標。",
    },
)
def cross_term_is_first_square(X):
    return _columns(X, 0, 1, 2, 3, 3, 5)


@mistake(
    of="phi2",
    hint={
        "en": "x2² stands where the cross term belongs. That column needs both coordinates.",
        "zh-TW": "該放交叉項的位置放了 x2²。那一行要用到兩個座標。",
    },
)
def cross_term_is_second_square(X):
    return _columns(X, 0, 1, 2, 3, 5, 5)


@mistake(
    of="phi2",
    hint={
        "en": "Every column is built from x1 alone. Check the index that you read x2 with.",
        "zh-TW": "每一行都只用到 x1。請檢查讀取 x2 時用的索引。",
    },
)
def one_coordinate_throughout(X):
    return reference.phi2(X[:, [0, 0]])


@mistake(
    of="phi2",
    hint={
        "en": "The first column holds 0 instead of 1. A feature that is always 0 silences its weight.",
        "zh-TW": "第一行是 0 而不是 1。永遠為 0 的特徵會讓它的權重失去作用。",
    },
)
def constant_zero(X):
    return _replaced(X, 0, 0)


@mistake(
    of="phi2",
    hint={
        "en": "The constant column is NaN where x1 is 0. It should not depend on the point at all.",
        "zh-TW": "x1 為 0 時，常數行變成了 NaN。常數行不應該和點有任何關係。",
    },
)
def constant_by_division(X):
    return _replaced(X, 0, X[:, 0] / X[:, 0])


@mistake(
    of="phi2",
    hint={
        "en": "The cross term is doubled, as in the expansion of (x1 + x2)². Coefficients are the weights' "
        "job.",
        "zh-TW": "交叉項多乘了 2，就像 (x1 + x2)² 的展開式那樣。係數是權重的工作。",
    },
)
def cross_term_doubled(X):
    return reference.phi2(X) * [1, 1, 1, 1, 2, 1]


@mistake(
    of="phi2",
    hint={
        "en": "The cross term is multiplied by √2, as in a kernel's feature map. Here the features have no "
        "coefficients.",
        "zh-TW": "交叉項多乘了 √2，就像核方法的特徵映射那樣。這裡的特徵不帶係數。",
    },
)
def cross_term_times_root_two(X):
    return reference.phi2(X) * np.sqrt([1, 1, 1, 1, 2, 1])


@mistake(
    of="phi2",
    hint={
        "en": "Three columns are multiplied by √2, as in a kernel's feature map. Here the features have no "
        "coefficients.",
        "zh-TW": "有三行多乘了 √2，就像核方法的特徵映射那樣。這裡的特徵不帶係數。",
    },
)
def kernel_feature_map(X):
    return reference.phi2(X) * np.sqrt([1, 2, 2, 1, 2, 1])


@mistake(
    of="phi2",
    hint={
        "en": "The cross term is the sum of the coordinates. A sum says nothing that x1 and x2 do not say "
        "already.",
        "zh-TW": "交叉項變成了兩個座標的和。有了 x1 和 x2，它們的和並沒有帶來新資訊。",
    },
)
def cross_term_added(X):
    return _replaced(X, 4, X[:, 0] + X[:, 1])


@mistake(
    of="phi2",
    hint={
        "en": "The cross term is squared, which makes its degree four. No term here goes above degree two.",
        "zh-TW": "交叉項被平方，變成四次了。這裡沒有任何一項超過二次。",
    },
)
def cross_term_squared(X):
    return _replaced(X, 4, (X[:, 0] * X[:, 1]) ** 2)


@mistake(
    of="phi2",
    hint={
        "en": "The cross term loses its sign. Unlike a square, it can be negative.",
        "zh-TW": "交叉項的正負號不見了。它和平方項不同，可以是負數。",
    },
)
def cross_term_unsigned(X):
    return _replaced(X, 4, np.abs(X[:, 0] * X[:, 1]))


@mistake(
    of="phi2",
    hint={
        "en": "The cross term is summed over all the points. Each row needs the product of its own two "
        "coordinates.",
        "zh-TW": "交叉項被加總到所有的點上了。每一列需要的是它自己兩個座標的乘積。",
    },
)
def cross_term_inner_product(X):
    return _replaced(X, 4, X[:, 0] @ X[:, 1])


@mistake(
    of="phi2",
    hint={
        "en": "The column for x1·x2 is all zeros. Did you fill it in?",
        "zh-TW": "x1·x2 那一行全是 0。你有把值填進去嗎？",
    },
)
def cross_term_left_zero(X):
    return _replaced(X, 4, 0)


@mistake(
    of="phi2",
    hint={
        "en": "The coordinates are doubled instead of squared. Check the operator for a power.",
        "zh-TW": "座標被乘以 2，而不是平方。請檢查次方的運算子。",
    },
)
def squares_doubled(X):
    return _replaced(X, [3, 5], X * 2)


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
        "en": "Negative coordinates give negative squares. A square is never negative.",
        "zh-TW": "負的座標得到了負的平方。平方不會是負數。",
    },
)
def squares_keep_signs(X):
    return _replaced(X, [3, 5], X * np.abs(X))


@mistake(
    of="phi2",
    hint={
        "en": "The columns for the squares just repeat x1 and x2. Did you raise them to a power?",
        "zh-TW": "平方項那兩行只是重複了 x1 和 x2。你有取次方嗎？",
    },
)
def squares_not_taken(X):
    return _replaced(X, [3, 5], X)


@mistake(
    of="phi2",
    hint={
        "en": "The columns for x1 and x2 hold their squares. Were they squared before you copied them?",
        "zh-TW": "x1 和 x2 那兩行放的是它們的平方。是不是在複製之前就先平方了？",
    },
)
def linear_terms_squared(X):
    return _replaced(X, [1, 2], X**2)


@mistake(
    of="phi2",
    hint={
        "en": "Negative coordinates lose their sign. Only the two squares should forget it.",
        "zh-TW": "負座標的正負號不見了。只有兩個平方項會抹去正負號。",
    },
)
def signs_dropped(X):
    return reference.phi2(np.abs(X))


@mistake(
    of="phi2",
    hint={
        "en": "The first two points are taken for x1 and x2. A point is a row of `X`, and a coordinate is a "
        "column.",
        "zh-TW": "你把前兩個點當成 x1 和 x2 了。`X` 的每一列是一個點，每一行才是一個座標。",
    },
)
def rows_for_columns(X):
    return reference.phi2(np.column_stack([X[0], X[1]]))


@mistake(
    of="phi2",
    hint={
        "en": "`X` is unpacked by rows, which works only for two points. A coordinate is a column.",
        "zh-TW": "`X` 是按列拆開的，這只有在恰好兩個點時才不會出錯。每一行才是一個座標。",
    },
)
def unpacks_rows(X):
    x1, x2 = X
    return reference.phi2(np.column_stack([x1, x2]))


@mistake(
    of="phi2",
    hint={
        "en": "The right numbers are poured into the wrong places. Reshaping an array is not the same as "
        "transposing it.",
        "zh-TW": "數字都對，卻被依序填進了錯的位置。改變陣列的形狀和轉置並不相同。",
    },
)
def reshaped_not_transposed(X):
    return reference.phi2(X).T.reshape(-1, 6)


@mistake(
    of="phi2",
    hint={
        "en": "The six columns are joined end to end in one long array. They should stand side by side.",
        "zh-TW": "六行被頭尾相接成一個長陣列。它們應該左右並排。",
    },
)
def columns_end_to_end(X):
    return reference.phi2(X).T.ravel()


@mistake(
    of="phi2",
    hint={
        "en": "Only the first point is transformed. Does your function return before it has seen the others?",
        "zh-TW": "只有第一個點被轉換。你的函式是不是還沒處理其他點就回傳了？",
    },
)
def first_point_only(X):
    return reference.phi2(X[:1])


@mistake(
    of="phi2",
    hint={
        "en": "Only the last point is in the result. Each point's row must be kept as you go.",
        "zh-TW": "結果裡只有最後一個點。每個點算出的那一列都要保留下來。",
    },
)
def last_point_only(X):
    return reference.phi2(X[-1:])


@mistake(
    of="phi2",
    hint={
        "en": "Every row holds the last point's features. Do all your rows share one list, or get "
        "overwritten together?",
        "zh-TW": "每一列都是最後一個點的特徵。各列是不是共用同一個串列，或是一起被覆寫了？",
    },
)
def last_point_everywhere(X):
    return np.tile(reference.phi2(X[-1:]), (len(X), 1))


@mistake(
    of="phi2",
    hint={
        "en": "The last row is all zeros. Check where your loop ends.",
        "zh-TW": "最後一列全是 0。請檢查迴圈在哪裡結束。",
    },
)
def last_point_left_zero(X):
    return np.vstack([reference.phi2(X)[:-1], np.zeros(6)])


@mistake(
    of="phi2",
    hint={
        "en": "The features lose their fractions. What is the dtype of the array that you store them in?",
        "zh-TW": "特徵的小數部分不見了。存放它們的陣列是什麼 dtype？",
    },
)
def integer_result(X):
    return reference.phi2(X).astype(int)


@mistake(
    of="phi2",
    hint={
        "en": "The coordinates are cut to whole numbers before they are multiplied. Points may have "
        "fractions.",
        "zh-TW": "座標在相乘之前被截成整數了。點的座標可以有小數。",
    },
)
def integer_points(X):
    return reference.phi2(X.astype(int))


@mistake(
    of="phi2",
    hint={
        "en": "Products of large integers wrap around. A million squared does not fit in 32 bits.",
        "zh-TW": "大整數的乘積溢位了。一百萬的平方放不進 32 位元。",
    },
)
def products_in_32_bits(X):
    Z = reference.phi2(X)
    return Z.astype(np.int64).astype(np.int32) if X.dtype.kind == "i" else Z


@mistake(
    of="phi2",
    hint={
        "en": "Your function changes `X`. A column of `X` is a view, so an operator such as `**=` writes "
        "into the caller's array.",
        "zh-TW": "你的函式改動了 `X`。`X` 的一行只是視圖（view），"
        "所以 `**=` 這類運算子會直接寫入呼叫者的陣列。",
    },
)
def changes_points(X):
    Z = reference.phi2(X)
    X **= 2
    return Z


@mistake(
    of="phi2",
    hint={
        "en": "Your columns differ in length. A single number, such as the constant, is not stretched to "
        "one for each point.",
        "zh-TW": "你的各行長度不一致。單獨一個數（例如常數）不會自動延伸成每個點一個。",
    },
)
def uneven_columns(X):
    return np.column_stack([1, reference.phi2(X)[:, 1:]])


@mistake(
    of="phi2",
    hint={
        "en": "The parts that you put into one array differ in shape. Each column, the constant too, needs "
        "one number for each point.",
        "zh-TW": "你放進同一個陣列的各部分形狀不一致。每一行（包括常數行）都要每個點各有一個數。",
    },
)
def number_among_arrays(X):
    return np.array([1, *reference.phi2(X).T[1:]]).T


@mistake(
    of="phi2",
    hint={
        "en": "You ask for an axis that the array does not have. A column taken out of `X` has only one.",
        "zh-TW": "你用到了陣列沒有的軸。從 `X` 取出的一行只有一個軸。",
    },
)
def second_axis_of_a_vector(X):
    return np.concatenate(list(reference.phi2(X).T), axis=1)


@mistake(
    of="phi2",
    hint={
        "en": "You join arrays that have different numbers of axes. Shapes (N,) and (N, 1) are not the same.",
        "zh-TW": "你把軸數不同的陣列接在一起了。形狀 (N,) 和 (N, 1) 並不相同。",
    },
)
def vector_beside_matrix(X):
    return np.hstack([np.ones(len(X)), reference.phi2(X)[:, 1:]])


@mistake(
    of="phi2",
    hint={
        "en": "You return only the first point's six features. Does your function return before it has seen "
        "the others?",
        "zh-TW": "你只回傳了第一個點的六個特徵。你的函式是不是還沒處理其他點就回傳了？",
    },
)
def first_point_as_vector(X):
    return reference.phi2(X)[0]


@mistake(
    of="phi2",
    hint={
        "en": "The last point has no row. Check where your loop or slice ends.",
        "zh-TW": "最後一個點沒有對應的列。請檢查迴圈或切片在哪裡結束。",
    },
)
def last_point_dropped(X):
    return reference.phi2(X)[:-1]


@mistake(
    of="phi2",
    hint={
        "en": "The first column holds -1. Some books use that for a threshold, but here the constant is +1.",
        "zh-TW": "第一行是 -1。有些書用它來表示門檻，但這裡的常數是 +1。",
    },
)
def constant_minus_one(X):
    return _replaced(X, 0, -1)


@mistake(
    of="phi2",
    hint={
        "en": "x1 is doubled instead of squared. Check the operator in the fourth column.",
        "zh-TW": "x1 被乘以 2，而不是平方。請檢查第四行的運算子。",
    },
)
def first_square_doubled(X):
    return _replaced(X, 3, X[:, 0] * 2)


@mistake(
    of="phi2",
    hint={
        "en": "x2 is doubled instead of squared. Check the operator in the last column.",
        "zh-TW": "x2 被乘以 2，而不是平方。請檢查最後一行的運算子。",
    },
)
def second_square_doubled(X):
    return _replaced(X, 5, X[:, 1] * 2)


@mistake(
    of="phi2",
    hint={
        "en": "x1 stands where x2 belongs. Check which coordinate the third column uses.",
        "zh-TW": "該放 x2 的位置放了 x1。請檢查第三行用的是哪個座標。",
    },
)
def first_coordinate_twice(X):
    return _columns(X, 0, 1, 1, 3, 4, 5)


@mistake(
    of="phi2",
    hint={
        "en": "The points are centred before the transform. A point's features must not depend on the other "
        "points.",
        "zh-TW": "點在轉換之前被置中了。一個點的特徵不應該受其他點影響。",
    },
)
def points_centred(X):
    return reference.phi2(X - X.mean(axis=0))


@mistake(
    of="phi2",
    hint={
        "en": "Each row is scaled to length 1. The question asks for the terms as they are.",
        "zh-TW": "每一列都被縮放成長度 1。題目要的是各項原本的值。",
    },
)
def rows_normalised(X):
    Z = reference.phi2(X)
    return Z / np.linalg.norm(Z, axis=1, keepdims=True)


@mistake(
    of="circle_weights",
    hint={
        "en": "The circle is right, but the score is positive outside it. Try the centre: what should it "
        "score?",
        "zh-TW": "圓是對的，但分數在圓外為正。代入圓心試試：它的分數該是正還是負？",
    },
)
def circle_positive_outside(center, radius):
    return -reference.circle_weights(center, radius)


@mistake(
    of="circle_weights",
    hint={
        "en": "The radius enters without being squared. What is a squared distance compared with?",
        "zh-TW": "半徑沒有平方。距離的平方該和什麼比較？",
    },
)
def radius_not_squared(center, radius):
    return reference.circle_weights(center, radius**0.5)


@mistake(
    of="circle_weights",
    hint={
        "en": "The radius is doubled instead of squared. Check the operator for a power.",
        "zh-TW": "半徑被乘以 2，而不是平方。請檢查次方的運算子。",
    },
)
def radius_doubled(center, radius):
    return reference.circle_weights(center, (2 * radius) ** 0.5)


@mistake(
    of="circle_weights",
    hint={
        "en": "The squared radius has the wrong sign, so no point scores above zero. Try the centre.",
        "zh-TW": "半徑平方的正負號錯了，所以沒有任何點的分數大於零。請代入圓心試試。",
    },
)
def radius_wrong_sign(center, radius):
    return reference.circle_weights(center, radius) - [2 * radius**2, 0, 0, 0, 0, 0]


@mistake(
    of="circle_weights",
    hint={
        "en": "The radius does not enter your weights. Which term should it change?",
        "zh-TW": "你的權重沒有用到半徑。它應該影響哪一項？",
    },
)
def radius_ignored(center, radius):
    return reference.circle_weights(center, 0)


@mistake(
    of="circle_weights",
    hint={
        "en": "Your circle is centred on the opposite point, `-center`. Check the signs of the first-degree "
        "terms.",
        "zh-TW": "你的圓心跑到相反的位置 `-center` 了。請檢查一次項的正負號。",
    },
)
def centre_mirrored(center, radius):
    return reference.circle_weights(-center, radius)


@mistake(
    of="circle_weights",
    hint={
        "en": "Your circle is centred on the origin, whatever `center` is. Which terms slide a curve?",
        "zh-TW": "不論 `center` 是多少，你的圓心都在原點。哪些項能讓曲線平移？",
    },
)
def centre_ignored(center, radius):
    return reference.circle_weights([0, 0], radius)


@mistake(
    of="circle_weights",
    hint={
        "en": "The centre's two coordinates have changed places. Check the order of `phi2`'s columns.",
        "zh-TW": "圓心的兩個座標對調了。請檢查 `phi2` 各行的順序。",
    },
)
def centre_swapped(center, radius):
    return reference.circle_weights(center[::-1], radius)


@mistake(
    of="circle_weights",
    hint={
        "en": "The constant weight leaves the centre out. Expanding a square gives three terms, and one has "
        "no x in it.",
        "zh-TW": "常數項的權重漏了圓心。平方展開後有三項，其中一項不含 x。",
    },
)
def centre_missing_from_constant(center, radius):
    return reference.circle_weights(center, radius) + [center @ center, 0, 0, 0, 0, 0]


@mistake(
    of="circle_weights",
    hint={
        "en": "The centre enters the constant weight with the wrong sign. A minus before a bracket reaches "
        "every term inside.",
        "zh-TW": "圓心在常數項裡的正負號錯了。括號前的負號會作用到裡面的每一項。",
    },
)
def centre_added_to_constant(center, radius):
    return reference.circle_weights(center, radius) + [2 * center @ center, 0, 0, 0, 0, 0]


@mistake(
    of="circle_weights",
    hint={
        "en": "The constant weight has the wrong sign for the other five. Try the centre: what should it "
        "score?",
        "zh-TW": "常數項的正負號和另外五個權重不一致。代入圓心試試：它的分數該是多少？",
    },
)
def constant_negated(center, radius):
    return reference.circle_weights(center, radius) * [-1, 1, 1, 1, 1, 1]


@mistake(
    of="circle_weights",
    hint={
        "en": "The weights of the two squares have the wrong sign. What should a point far away score?",
        "zh-TW": "兩個平方項的權重正負號錯了。很遠的點該得到什麼樣的分數？",
    },
)
def squares_negated(center, radius):
    return reference.circle_weights(center, radius) * [1, 1, 1, -1, 1, -1]


@mistake(
    of="circle_weights",
    hint={
        "en": "The first-degree weights are half of what they should be. Expand the square again, and mind "
        "its middle term.",
        "zh-TW": "一次項的權重只有該有的一半。請重新展開平方，並留意中間那一項。",
    },
)
def linear_terms_halved(center, radius):
    return reference.circle_weights(center, radius) * [1, 0.5, 0.5, 1, 1, 1]


@mistake(
    of="circle_weights",
    hint={
        "en": "The weight of x2² stands in the place of x1·x2. Check the order of `phi2`'s columns.",
        "zh-TW": "x2² 的權重被放到 x1·x2 的位置了。請檢查 `phi2` 各行的順序。",
    },
)
def square_in_cross_slot(center, radius):
    return reference.circle_weights(center, radius)[[0, 1, 2, 3, 5, 4]]


@mistake(
    of="circle_weights",
    hint={
        "en": "You return only five weights. A term that a circle does not use still needs its place.",
        "zh-TW": "你只回傳了五個權重。圓用不到的項也要保留它的位置。",
    },
)
def zero_weight_left_out(center, radius):
    return np.delete(reference.circle_weights(center, radius), 4)


@mistake(
    of="circle_weights",
    hint={
        "en": "In the constant weight, the centre's second coordinate enters with the wrong sign. A minus "
        "before a bracket reaches every term inside.",
        "zh-TW": "在常數項裡，圓心第二個座標的正負號錯了。括號前的負號會作用到裡面的每一項。",
    },
)
def minus_reaches_one_square(center, radius):
    return reference.circle_weights(center, radius) + [2 * center[1] ** 2, 0, 0, 0, 0, 0]


@mistake(
    of="circle_weights",
    hint={
        "en": "The constant weight and the other five disagree about which side is positive. Swapping the "
        "sides negates all six.",
        "zh-TW": "常數項和另外五個權重對哪一側為正的看法不一致。要對調兩側，六個權重都得變號。",
    },
)
def only_constant_positive_inside(center, radius):
    return reference.circle_weights(center, radius) * [1, -1, -1, -1, 1, -1]


@mistake(
    of="tilted_ellipse_weights",
    hint={
        "en": "The ellipse is right, but the score is positive inside it. What should a point far away "
        "score?",
        "zh-TW": "橢圓是對的，但分數在橢圓內為正。很遠的點該得到什麼樣的分數？",
    },
)
def ellipse_positive_inside():
    return -reference.tilted_ellipse_weights()


@mistake(
    of="tilted_ellipse_weights",
    hint={
        "en": "Your constant leaves out the equation's right-hand side. Move everything to the left before "
        "you read off the weights.",
        "zh-TW": "你的常數項漏了方程式的右邊。請先把所有項移到左邊，再讀出權重。",
    },
)
def right_side_dropped():
    return [34, -20, -4, 3, 2, 3]


@mistake(
    of="tilted_ellipse_weights",
    hint={
        "en": "Your constant has the equation's right-hand side with the wrong sign. What happens when a "
        "term crosses the equals sign?",
        "zh-TW": "方程式右邊在你的常數項裡正負號錯了。移項時會發生什麼事？",
    },
)
def right_side_added():
    return [35, -20, -4, 3, 2, 3]


@mistake(
    of="tilted_ellipse_weights",
    hint={
        "en": "Your weights are those of the equation without its leading factor. It multiplies every term "
        "of the first square.",
        "zh-TW": "你的權重對應的是少了最前面那個係數的方程式。它要乘上第一個平方的每一項。",
    },
)
def factor_dropped():
    return [24, -14, 2, 2, 0, 2]


@mistake(
    of="tilted_ellipse_weights",
    hint={
        "en": "The leading factor counts twice in your weights. It stands outside the square.",
        "zh-TW": "最前面的係數在你的權重裡被乘了兩次。它是在平方的外面。",
    },
)
def factor_squared():
    return [51, -32, -16, 5, 6, 5]


@mistake(
    of="tilted_ellipse_weights",
    hint={
        "en": "Only your constant is wrong, as if the leading factor had not reached it. Square first, then "
        "multiply.",
        "zh-TW": "只有常數項錯了，像是沒有乘到最前面的係數。請先平方，再相乘。",
    },
)
def factor_missing_from_constant():
    return [24, -20, -4, 3, 2, 3]


@mistake(
    of="tilted_ellipse_weights",
    hint={
        "en": "The weights of x1·x2 and x2² have changed places. Check the order of `phi2`'s columns.",
        "zh-TW": "x1·x2 和 x2² 的權重對調了。請檢查 `phi2` 各行的順序。",
    },
)
def ellipse_cross_term_last():
    return [33, -20, -4, 3, 3, 2]


@mistake(
    of="tilted_ellipse_weights",
    hint={
        "en": "The weight of x1·x2 is zero. Without that term a curve cannot tilt.",
        "zh-TW": "x1·x2 的權重是零。少了這一項，曲線就無法傾斜。",
    },
)
def ellipse_not_tilted():
    return [33, -20, -4, 3, 0, 3]


@mistake(
    of="tilted_ellipse_weights",
    hint={
        "en": "Only the weight of x1·x2 is wrong, as if both squares gave it with the same sign. Expand the "
        "second one again.",
        "zh-TW": "只有 x1·x2 的權重錯了，像是把兩個平方給出的這一項當成同號。請重新展開第二個平方。",
    },
)
def ellipse_cross_term_sign():
    return [33, -20, -4, 3, 6, 3]


@mistake(
    of="tilted_ellipse_weights",
    hint={
        "en": "Only the weight of x2 is wrong, as if both squares gave it with the same sign. What is a "
        "minus times a minus?",
        "zh-TW": "只有 x2 的權重錯了，像是把兩個平方給出的這一項當成同號。負負得什麼？",
    },
)
def ellipse_x2_sign():
    return [33, -20, -20, 3, 2, 3]


@mistake(
    of="tilted_ellipse_weights",
    hint={
        "en": "The weights of x1, x2 and x1·x2 are half of what they should be. In a square, each product "
        "of two different terms arises twice.",
        "zh-TW": "x1、x2 和 x1·x2 的權重只有該有的一半。平方展開時，兩個不同項的乘積會出現兩次。",
    },
)
def ellipse_middle_terms_halved():
    return [33, -10, -2, 3, 1, 3]


@mistake(
    of="tilted_ellipse_weights",
    hint={
        "en": "The weights of x1 and x2 have changed places. Check the signs inside the second square, and "
        "the order of `phi2`'s columns.",
        "zh-TW": "x1 和 x2 的權重對調了。請檢查第二個平方裡的正負號，以及 `phi2` 各行的順序。",
    },
)
def ellipse_linear_terms_swapped():
    return [33, -4, -20, 3, 2, 3]


@mistake(
    of="tilted_ellipse_weights",
    hint={
        "en": "These are the weights of the lesson's worked example. Take the same steps with this "
        "question's equation.",
        "zh-TW": "這是課文範例的權重。請對這一題的方程式做同樣的步驟。",
    },
)
def ellipse_from_the_lesson():
    return [8, -12, 12, 4, -4, 4]


@mistake(
    of="parabola_weights",
    hint={
        "en": "The parabola is right, but the score is positive below it. Should the score rise or fall as "
        "x2 grows?",
        "zh-TW": "拋物線是對的，但分數在它的下方為正。x2 變大時，分數該上升還是下降？",
    },
)
def parabola_positive_below():
    return -reference.parabola_weights()


@mistake(
    of="parabola_weights",
    hint={
        "en": "The constant has the wrong sign. What happens when a term crosses the equals sign?",
        "zh-TW": "常數項的正負號錯了。移項時會發生什麼事？",
    },
)
def parabola_constant_sign():
    return [1, 0, 1, 2, 0, 0]


@mistake(
    of="parabola_weights",
    hint={
        "en": "Your parabola passes through the origin. The equation's right-hand side needs a weight too.",
        "zh-TW": "你的拋物線通過原點。方程式的右邊也需要一個權重。",
    },
)
def parabola_through_origin():
    return [0, 0, 1, 2, 0, 0]


@mistake(
    of="parabola_weights",
    hint={
        "en": "x1 and x2 have changed places, so your parabola lies on its side. Check the order of "
        "`phi2`'s columns.",
        "zh-TW": "x1 和 x2 對調了，所以你的拋物線是橫躺的。請檢查 `phi2` 各行的順序。",
    },
)
def parabola_on_its_side():
    return [-1, 1, 0, 0, 0, 2]


@mistake(
    of="parabola_weights",
    hint={
        "en": "The first-degree weight is on x1 instead of x2. Check the order of `phi2`'s columns.",
        "zh-TW": "一次項的權重放在 x1 而不是 x2 上。請檢查 `phi2` 各行的順序。",
    },
)
def parabola_weight_on_x1():
    return [-1, 1, 0, 2, 0, 0]


@mistake(
    of="parabola_weights",
    hint={
        "en": "Your parabola opens upwards. Solve the equation for x2 to see which way it should open.",
        "zh-TW": "你的拋物線開口向上。把方程式解成 x2 的式子，看看開口該朝哪邊。",
    },
)
def parabola_opens_upwards():
    return [-1, 0, 1, -2, 0, 0]


@mistake(
    of="parabola_weights",
    hint={
        "en": "Your parabola is too wide. Check the coefficient of the square.",
        "zh-TW": "你的拋物線太寬了。請檢查平方項的係數。",
    },
)
def parabola_too_wide():
    return [-1, 0, 1, 1, 0, 0]


@mistake(
    of="parabola_weights",
    hint={
        "en": "The second-degree weight is on x2² instead of x1². Check the order of `phi2`'s columns.",
        "zh-TW": "二次項的權重放在 x2² 而不是 x1² 上。請檢查 `phi2` 各行的順序。",
    },
)
def parabola_wrong_square():
    return [-1, 0, 1, 0, 0, 2]


@mistake(
    of="lift_line",
    hint={
        "en": "You return the three weights unchanged. `phi2` has six columns, and each needs a weight.",
        "zh-TW": "你把三個權重原封不動地回傳了。`phi2` 有六行，每一行都需要一個權重。",
    },
)
def line_not_lifted(w):
    return w.copy()


@mistake(
    of="lift_line",
    hint={
        "en": "The line's weights are on the terms of degree two. Which of `phi2`'s columns does a line use?",
        "zh-TW": "直線的權重被放到二次項上了。直線用到的是 `phi2` 的哪幾行？",
    },
)
def line_on_second_degree(w):
    return np.concatenate([np.zeros(3), w])


@mistake(
    of="lift_line",
    hint={
        "en": "w1 and w2 are on the two squares, as for `phi_circle`. Which of `phi2`'s columns does a line "
        "use?",
        "zh-TW": "w1 和 w2 被放到兩個平方項上，就像 `phi_circle` 那樣。直線用到的是 `phi2` 的哪幾行？",
    },
)
def line_on_squares(w):
    return [w[0], 0, 0, w[1], 0, w[2]]


@mistake(
    of="lift_line",
    hint={
        "en": "The terms of degree two have the weight 1, so they bend the boundary. How much should they "
        "add to the score?",
        "zh-TW": "二次項的權重是 1，所以邊界被弄彎了。它們該對分數貢獻多少？",
    },
)
def line_padded_with_ones(w):
    return np.concatenate([w, np.ones(3)])


@mistake(
    of="lift_line",
    hint={
        "en": "The line's weights are repeated on the terms of degree two, which bends the boundary. How "
        "much should those add to the score?",
        "zh-TW": "直線的權重在二次項上又重複了一次，邊界因此彎曲。二次項該對分數貢獻多少？",
    },
)
def line_repeated(w):
    return np.tile(w, 2)


@mistake(
    of="lift_line",
    hint={
        "en": "The weights are squared and multiplied as if they were a point. The transform is for points "
        "only.",
        "zh-TW": "權重被當成一個點，拿去平方和相乘了。轉換只作用在點上。",
    },
)
def weights_transformed(w):
    return [*w, w[1] ** 2, w[1] * w[2], w[2] ** 2]


@mistake(
    of="lift_line",
    hint={
        "en": "w0 is lost, so your line always passes through the origin. Which column does w0 belong to?",
        "zh-TW": "w0 不見了，所以你的直線總是通過原點。w0 對應的是哪一行？",
    },
)
def line_without_constant(w):
    return [0, w[1], w[2], 0, 0, 0]


@mistake(
    of="lift_line",
    hint={
        "en": "w1 and w2 have changed places. Check the order of `phi2`'s columns.",
        "zh-TW": "w1 和 w2 對調了。請檢查 `phi2` 各行的順序。",
    },
)
def line_weights_swapped(w):
    return [w[0], w[2], w[1], 0, 0, 0]


@mistake(
    of="lift_line",
    hint={
        "en": "The weights lose their fractions. What is the dtype of the array that you store them in?",
        "zh-TW": "權重的小數部分不見了。存放它們的陣列是什麼 dtype？",
    },
)
def line_in_integers(w):
    return reference.lift_line(w).astype(int)


@mistake(
    of="lift_line",
    hint={
        "en": "The first weight is always 1. It is the constant feature that is 1, and its weight may be "
        "anything.",
        "zh-TW": "第一個權重永遠是 1。等於 1 的是常數特徵，它的權重可以是任何數。",
    },
)
def line_constant_one(w):
    return [1, w[1], w[2], 0, 0, 0]


@mistake(
    of="lift_line",
    hint={
        "en": "The weights are divided by w0. That swaps the sides when w0 is negative, and fails when it "
        "is 0.",
        "zh-TW": "權重被除以 w0 了。w0 為負時兩側會對調，為 0 時則算不出來。",
    },
)
def line_divided_by_w0(w):
    return reference.lift_line(w) / w[0]


@mistake(
    of="pla",
    hint={
        "en": "Your weights are still all zero. At the start every score is exactly 0: does that count as a "
        "mistake, and is the update kept?",
        "zh-TW": "你的權重仍然全是零。一開始每個分數都恰好是 0：這有被算成錯誤嗎？更新有保留下來嗎？",
    },
)
def never_leaves_zero(Z, y):
    return _cyclic(Z, y, is_mistake=lambda score, label: label * score < 0)


@mistake(
    of="pla",
    hint={
        "en": "You go through the data only once. An update can spoil a row that was right before, so when "
        "is it safe to stop?",
        "zh-TW": "你只把資料走過一遍。一次更新可能弄錯原本分對的列，那麼什麼時候才能放心停下來？",
    },
)
def one_pass(Z, y):
    return _cyclic(Z, y, passes=1)


@mistake(
    of="pla",
    hint={
        "en": "You go through the data only once. An update can spoil a row that was right before, and "
        "smaller steps do not prevent that.",
        "zh-TW": "你只把資料走過一遍。一次更新可能弄錯原本分對的列，把步伐縮小也避免不了。",
    },
)
def one_pass_with_small_steps(Z, y):
    return _cyclic(Z, y, passes=1) / 10


@mistake(
    of="pla",
    hint={
        "en": "You stop after the first update. Keep going for as long as any row is a mistake.",
        "zh-TW": "你在第一次更新之後就停了。只要還有任何一列分錯，就要繼續。",
    },
)
def one_update(Z, y):
    return y[0] * Z[0]


@mistake(
    of="pla",
    hint={
        "en": "You stop after ten passes, while mistakes remain. How many updates may these data need?",
        "zh-TW": "還有錯誤，你卻在走完十遍之後就停了。這些資料最多可能需要幾次更新？",
    },
)
def ten_passes(Z, y):
    return _cyclic(Z, y, passes=10)


@mistake(
    of="pla",
    hint={
        "en": "You stop after ten updates, while mistakes remain. How many may these data need?",
        "zh-TW": "還有錯誤，你卻在十次更新之後就停了。這些資料最多可能需要幾次更新？",
    },
)
def ten_updates(Z, y):
    return _first_mistake(Z, y, updates=10)


@mistake(
    of="pla",
    hint={
        "en": "You stop after twenty updates, while mistakes remain. How many may these data need?",
        "zh-TW": "還有錯誤，你卻在二十次更新之後就停了。這些資料最多可能需要幾次更新？",
    },
)
def twenty_updates(Z, y):
    return _first_mistake(Z, y, updates=20)


@mistake(
    of="pla",
    hint={
        "en": "You stop after fifty updates, while mistakes remain. How many may these data need?",
        "zh-TW": "還有錯誤，你卻在五十次更新之後就停了。這些資料最多可能需要幾次更新？",
    },
)
def fifty_updates(Z, y):
    return _first_mistake(Z, y, updates=50)


@mistake(
    of="pla",
    hint={
        "en": "You allow only as many updates as there are rows. One row may need correcting many times.",
        "zh-TW": "你允許的更新次數只和列數一樣多。同一列可能需要修正很多次。",
    },
)
def one_update_per_row(Z, y):
    return _first_mistake(Z, y, updates=len(Z))


@mistake(
    of="pla",
    hint={
        "en": "A score of exactly 0 passes as right for the label -1. In training, it is a mistake for "
        "either label.",
        "zh-TW": "標籤為 -1 時，恰好 0 分被當成分對了。訓練時，不論哪種標籤，0 分都算錯誤。",
    },
)
def zero_right_for_crosses(Z, y):
    return _cyclic(Z, y, is_mistake=lambda score, label: (score > 0) != (label > 0))


@mistake(
    of="pla",
    hint={
        "en": "A score of exactly 0 passes as right for the label +1. In training, it is a mistake for "
        "either label.",
        "zh-TW": "標籤為 +1 時，恰好 0 分被當成分對了。訓練時，不論哪種標籤，0 分都算錯誤。",
    },
)
def zero_right_for_circles(Z, y):
    return _cyclic(Z, y, is_mistake=lambda score, label: (score >= 0) != (label > 0))


@mistake(
    of="pla",
    hint={
        "en": "These are the least-squares weights. They bring the scores near the labels on the whole, but "
        "may leave a row on the wrong side.",
        "zh-TW": "這是最小平方法的權重。它讓分數整體上接近標籤，卻可能把某一列留在錯的一側。",
    },
)
def regression_for_pla(Z, y):
    return reference.least_squares(Z, y)


@mistake(
    of="pla",
    hint={
        "en": "Your weights add up every row once, right or wrong. PLA corrects only mistakes, and looks "
        "again after each.",
        "zh-TW": "你的權重是把每一列不論對錯各加一次。PLA 只修正錯誤，而且每次修正後都會重新檢查。",
    },
)
def every_row_added_once(Z, y):
    return y @ Z


@mistake(
    of="pla",
    hint={
        "en": "Your weights are the mean of the rows, each times its label. PLA corrects only mistakes, and "
        "looks again after each.",
        "zh-TW": "你的權重是各列乘上標籤後的平均。PLA 只修正錯誤，而且每次修正後都會重新檢查。",
    },
)
def mean_of_rows(Z, y):
    return y @ Z / len(Z)


@mistake(
    of="pla",
    hint={
        "en": "You return one weight too many, as if a constant column had been added. Use the columns of "
        "`Z` as they are.",
        "zh-TW": "你多回傳了一個權重，像是另外加了常數行。請直接使用 `Z` 原有的各行。",
    },
)
def extra_constant_column(Z, y):
    return _cyclic(np.column_stack([np.ones(len(Z)), Z]), y)


@mistake(
    of="pla",
    hint={
        "en": "The weights were learned beside a separate bias, which is then left out. Use the columns of "
        "`Z` as they are.",
        "zh-TW": "權重是和另一個偏差項一起學出來的，回傳時卻少了它。請直接使用 `Z` 原有的各行。",
    },
)
def separate_bias(Z, y):
    return _cyclic(np.column_stack([np.ones(len(Z)), Z]), y)[1:]


@mistake(
    of="pla",
    hint={
        "en": "The weights are an array of integers, which cannot take a fractional update. Check the dtype "
        "that they start with.",
        "zh-TW": "權重是整數陣列，加不進帶小數的更新。請檢查它一開始的 dtype。",
    },
)
def integer_weights(Z, y):
    w = np.zeros(Z.shape[1], dtype=int)
    w += y[0] * Z[0]
    return w


@mistake(
    of="pla",
    hint={
        "en": "Your function changes `Z`. A row of `Z` is a view, so an operator such as `+=` or `*=` "
        "writes into the caller's array.",
        "zh-TW": "你的函式改動了 `Z`。`Z` 的一列只是視圖（view），"
        "所以 `+=`、`*=` 這類運算子會直接寫入呼叫者的陣列。",
    },
)
def changes_rows(Z, y):
    Z *= y[:, None]
    return _cyclic(Z, np.ones(len(Z)))


@mistake(
    of="pla",
    hint={
        "en": "You stop after twenty passes, while mistakes remain. How many updates may these data need?",
        "zh-TW": "還有錯誤，你卻在走完二十遍之後就停了。這些資料最多可能需要幾次更新？",
    },
)
def twenty_passes(Z, y):
    return _cyclic(Z, y, passes=20)


@mistake(
    of="least_squares",
    hint={
        "en": "You return all four results of `np.linalg.lstsq`. Only one of them is the weights.",
        "zh-TW": "你回傳了 `np.linalg.lstsq` 的全部四個結果。其中只有一個是權重。",
    },
)
def returns_whole_lstsq(Z, y):
    return np.linalg.lstsq(Z, y)


@mistake(
    of="least_squares",
    hint={
        "en": "You return the fitted scores, one for each row. The question asks for the weights that give "
        "them.",
        "zh-TW": "你回傳的是每一列擬合出的分數。題目要的是算出這些分數的權重。",
    },
)
def returns_fitted_scores(Z, y):
    return Z @ reference.least_squares(Z, y)


@mistake(
    of="least_squares",
    hint={
        "en": "Your method needs a square matrix, and `Z` may have more rows than columns. Which matrix in "
        "the normal equations is square?",
        "zh-TW": "你的方法需要方陣，但 `Z` 的列數可以比行數多。正規方程式裡的哪個矩陣是方陣？",
    },
)
def solves_as_if_square(Z, y):
    return np.linalg.solve(Z, y)


@mistake(
    of="least_squares",
    hint={
        "en": "You return the right-hand side of the normal equations. They still have to be solved.",
        "zh-TW": "你回傳的是正規方程式的右邊。這個方程式還沒有解。",
    },
)
def inverse_left_out(Z, y):
    return Z.T @ y


@mistake(
    of="least_squares",
    hint={
        "en": "You multiply by ZᵀZ where the normal equations need it undone. How do you move a matrix to "
        "the other side?",
        "zh-TW": "你乘上了 ZᵀZ，但正規方程式需要的是消去它。矩陣要怎麼移到等號的另一邊？",
    },
)
def multiplied_instead_of_solved(Z, y):
    return Z.T @ Z @ Z.T @ y


@mistake(
    of="least_squares",
    hint={
        "en": "ZᵀZ is inverted entry by entry. The inverse of a matrix is not the reciprocal of each entry.",
        "zh-TW": "ZᵀZ 是逐個元素取倒數的。反矩陣並不是每個元素的倒數。",
    },
)
def elementwise_inverse(Z, y):
    return (Z.T @ Z) ** -1 @ Z.T @ y


@mistake(
    of="least_squares",
    hint={
        "en": "Each weight is fitted as if its column were the only one. The columns overlap, so they must "
        "be fitted together.",
        "zh-TW": "每個權重都是單獨擬合的，彷彿只有它那一行。各行彼此相關，必須一起擬合。",
    },
)
def columns_fitted_separately(Z, y):
    return Z.T @ y / (Z**2).sum(axis=0)


@mistake(
    of="least_squares",
    hint={
        "en": "You return one weight too many, as if a constant column had been added. Use the columns of "
        "`Z` as they are.",
        "zh-TW": "你多回傳了一個權重，像是另外加了常數行。請直接使用 `Z` 原有的各行。",
    },
)
def constant_column_added(Z, y):
    return reference.least_squares(np.column_stack([np.ones(len(Z)), Z]), y)


@mistake(
    of="least_squares",
    hint={
        "en": "The weights are fitted with a separate intercept, as happens when the data are centred. Use "
        "the columns of `Z` as they are.",
        "zh-TW": "權重是連同另一個截距一起擬合的，就像先把資料置中那樣。請直接使用 `Z` 原有的各行。",
    },
)
def data_centred(Z, y):
    return reference.least_squares(Z - Z.mean(axis=0), y - y.mean())


@mistake(
    of="least_squares",
    hint={
        "en": "The targets are replaced by their signs. `y` may hold any numbers, not only labels.",
        "zh-TW": "目標值被換成它們的正負號了。`y` 可以是任何數，不只是標籤。",
    },
)
def targets_made_labels(Z, y):
    return reference.least_squares(Z, np.sign(y))


@mistake(
    of="least_squares",
    hint={
        "en": "You return only the signs of the weights. Signs are for classifying, which comes later.",
        "zh-TW": "你只回傳了權重的正負號。取正負號是之後分類時才做的事。",
    },
)
def returns_signs_of_weights(Z, y):
    return np.sign(reference.least_squares(Z, y))


@mistake(
    of="least_squares",
    hint={
        "en": "Your weights are shrunk by a penalty on their size. The question minimises the squared error "
        "alone.",
        "zh-TW": "你的權重被懲罰項縮小了。題目只要求最小化平方誤差。",
    },
)
def ridge_penalty(Z, y):
    return _ridge(Z, y, 1)


@mistake(
    of="least_squares",
    hint={
        "en": "A small number added to the diagonal shrinks your weights. It is not small beside small "
        "data, and these equations are safe without it.",
        "zh-TW": "加在對角線上的小數字讓權重縮小了。資料很小時它就不算小，而且這裡的方程式不加也很穩定。",
    },
)
def small_ridge_penalty(Z, y):
    return _ridge(Z, y, 1e-6)


@mistake(
    of="least_squares",
    hint={
        "en": "A tiny number added to the diagonal shrinks your weights. It is not tiny beside tiny data, "
        "and these equations are safe without it.",
        "zh-TW": "加在對角線上的極小數字讓權重縮小了。資料極小時它就不算小，而且這裡的方程式不加也很穩定。",
    },
)
def tiny_ridge_penalty(Z, y):
    return _ridge(Z, y, 1e-8)
