"""Known mistakes in `linear_scores`, `bias_trick`, `l2_penalty`."""

import mistakes as shared
import numpy as np
import reference

from fenshu.course import mistake


@mistake(
    of="linear_scores",
    hint={
        "en": "You leave out the bias. Each class adds its own to its score.",
        "zh-TW": "你漏掉了偏差。每個類別都要在分數上加上自己的偏差。",
    },
)
def scores_without_bias(X, W, b):
    return X @ W.T


@mistake(
    of="linear_scores",
    hint={
        "en": "You subtract the bias. A larger bias should raise its class's score.",
        "zh-TW": "你減去了偏差。偏差越大，該類別的分數應該越高。",
    },
)
def scores_subtract_bias(X, W, b):
    return X @ W.T - b


@mistake(of="linear_scores", hint=shared.NOT_TRANSPOSED)
def scores_w_not_transposed(X, W, b):
    return X @ W + b


@mistake(of="linear_scores", hint=shared.COLUMN_FORMULA)
def scores_column_formula(X, W, b):
    return W @ X + b


@mistake(of="linear_scores", hint=shared.GUESSES_LAYOUT)
def scores_guess_layout(X, W, b):
    return X @ (W if len(W) == X.shape[1] else W.T) + b


@mistake(of="linear_scores", hint=shared.BIAS_PER_ROW)
def scores_bias_per_row(X, W, b):
    return X @ W.T + b[:, None]


@mistake(
    of="linear_scores",
    hint={
        "en": "You add the bias once for every pixel. It belongs outside the sum.",
        "zh-TW": "你每個像素都加了一次偏差。它應該在加總的外面。",
    },
)
def scores_bias_per_pixel(X, W, b):
    return X @ W.T + X.shape[1] * b


@mistake(
    of="linear_scores",
    hint={
        "en": "You multiply element by element. "
        "A score also adds those products up, as a matrix product does.",
        "zh-TW": "你做的是逐元素相乘。分數還要把這些乘積加總，就像矩陣乘法那樣。",
    },
)
def scores_elementwise(X, W, b):
    return X * W.T + b


@mistake(
    of="bias_trick",
    hint={
        "en": "You put the new column first. The scores agree, but this question wants it last.",
        "zh-TW": "你把新的一行放在最前面。分數雖然相同，但這一題要求放在最後。",
    },
)
def trick_constant_first(X, W, b):
    return np.c_[np.ones(len(X)), X], np.c_[b, W]


@mistake(
    of="bias_trick",
    hint={
        "en": "Your 1 comes first but your biases come last, so they never meet. Both go in the last column.",
        "zh-TW": "你的 1 在最前面，偏差卻在最後面，兩者乘不到一起。它們都應該放在最後一行。",
    },
)
def trick_ones_first_bias_last(X, W, b):
    return np.c_[np.ones(len(X)), X], np.c_[W, b]


@mistake(
    of="bias_trick",
    hint={
        "en": "You append zeros to `X`, which wipes out the biases. "
        "What must a bias be multiplied by to stay as it is?",
        "zh-TW": "你在 `X` 後面補的是 0，偏差就被消掉了。偏差要乘上多少才會維持原值？",
    },
)
def trick_appends_zeros(X, W, b):
    return np.c_[X, np.zeros(len(X))], np.c_[W, b]


@mistake(
    of="bias_trick",
    hint={
        "en": "You append ones to `W` too, so the biases are lost. They are the new input's weights.",
        "zh-TW": "你在 `W` 後面也補了 1，偏差就不見了。偏差正是新輸入的權重。",
    },
)
def trick_ones_for_biases(X, W, b):
    return np.c_[X, np.ones(len(X))], np.c_[W, np.ones(len(W))]


@mistake(
    of="bias_trick",
    hint={
        "en": "Your `W1` is transposed. Like `W`, it has one row per class.",
        "zh-TW": "你的 `W1` 被轉置了。它和 `W` 一樣，每個類別一列。",
    },
)
def trick_w1_transposed(X, W, b):
    return np.c_[X, np.ones(len(X))], np.c_[W, b].T


@mistake(
    of="bias_trick",
    hint={
        "en": "You return the scores. The question asks for the two arrays whose product gives them.",
        "zh-TW": "你回傳的是分數。題目要的是相乘後會得到分數的那兩個陣列。",
    },
)
def trick_returns_scores(X, W, b):
    return X @ W.T + b


@mistake(
    of="l2_penalty",
    hint={
        "en": "Your penalty has a factor of one half. Some books use one, but this question does not.",
        "zh-TW": "你的結果多乘了二分之一。有些書會這樣寫，但這一題沒有。",
    },
)
def penalty_halved(W, strength):
    return 0.5 * reference.l2_penalty(W, strength)


@mistake(
    of="l2_penalty",
    hint={
        "en": "You use the norm of `W`, which has a square root. The penalty is the sum of squares itself.",
        "zh-TW": "你用的是 `W` 的範數，它開了根號。這裡要的就是平方和本身。",
    },
)
def penalty_takes_root(W, strength):
    return strength * np.linalg.norm(W)


@mistake(
    of="l2_penalty",
    hint={
        "en": "You add up absolute values, which is the L1 penalty. L2 charges large weights more steeply.",
        "zh-TW": "你加總的是絕對值，那是 L1 正則化。L2 對大權重的代價增加得更快。",
    },
)
def penalty_absolute(W, strength):
    return strength * np.abs(W).sum()


@mistake(
    of="l2_penalty",
    hint={
        "en": "You average the squared weights. The penalty is their total.",
        "zh-TW": "你對權重的平方取了平均。這裡要的是總和。",
    },
)
def penalty_averages(W, strength):
    return strength * np.square(W).mean()


@mistake(
    of="l2_penalty",
    hint={
        "en": "You add up the weights and then square, so they cancel. Which step has to come first?",
        "zh-TW": "你先加總權重才平方，它們會互相抵消。哪一步應該先做？",
    },
)
def penalty_squares_the_sum(W, strength):
    return strength * W.sum() ** 2


@mistake(
    of="l2_penalty",
    hint={
        "en": "You never use `strength`. It sets the price of the weights.",
        "zh-TW": "你沒有用到 `strength`。它決定權重的代價有多高。",
    },
)
def penalty_ignores_strength(W, strength):
    return np.square(W).sum()


@mistake(
    of="l2_penalty",
    hint={
        "en": "You square `strength` along with the weights. It multiplies the finished sum.",
        "zh-TW": "你把 `strength` 連同權重一起平方了。它應該乘在算好的總和上。",
    },
)
def penalty_squares_strength(W, strength):
    return np.square(strength * W).sum()
