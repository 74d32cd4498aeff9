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
        "en": "The constant weight leaves the centre out. Expanding a square gives three terms, and one has "
        "no x in it.",
        "zh-TW": "常數項的權重漏了圓心。平方展開後有三項，其中一項不含 x。",
    },
)
def centre_missing_from_constant(center, radius):
    return reference.circle_weights(center, radius) + [center @ center, 0, 0, 0, 0, 0]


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
        "en": "The weight of x1·x2 is zero. Without that term a curve cannot tilt.",
        "zh-TW": "x1·x2 的權重是零。少了這一項，曲線就無法傾斜。",
    },
)
def ellipse_not_tilted():
    return [33, -20, -4, 3, 0, 3]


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
    of="lift_line",
    hint={
        "en": "The line's weights are on the terms of degree two. Which of `phi2`'s columns does a line use?",
        "zh-TW": "直線的權重被放到二次項上了。直線用到的是 `phi2` 的哪幾行？",
    },
)
def line_on_second_degree(w):
    return np.concatenate([np.zeros(3), w])
