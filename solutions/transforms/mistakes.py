"""Known mistakes in `phi2`. Those of the other questions are in `mistakes_<topic>.py`."""

import numpy as np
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
