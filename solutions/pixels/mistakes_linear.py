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


@mistake(of="linear_scores", hint=shared.NOT_TRANSPOSED)
def scores_w_not_transposed(X, W, b):
    return X @ W + b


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
