"""Known mistakes in `circle_weights`, `tilted_ellipse_weights`, `parabola_weights`, `lift_line`."""

import numpy as np
import reference

from fenshu.course import mistake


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
