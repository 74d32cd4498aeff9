"""Known mistakes in `cross_entropy`."""

import mistakes as shared
import numpy as np
import reference

from fenshu.course import mistake

FLOOR = {
    "en": "You keep the probability away from 0 with a small constant, which caps the loss when the right "
    "class trails far behind. Simplify ln p on paper, so that p is never needed.",
    "zh-TW": "你用一個很小的常數避免機率變成 0，正確類別大幅落後時，損失就被封頂了。"
    "請先在紙上化簡 ln p，就完全不必算出 p。",
}


def _chance(scores, labels):
    return shared.right(reference.softmax(scores), labels)


def _entropies(scores, labels):
    return -shared.right(shared.log_softmax(scores), labels)


def _floored(scores, labels, floor):
    return -np.log(np.maximum(_chance(scores, labels), floor)).mean()


@mistake(
    of="cross_entropy",
    hint={
        "en": "Your loss breaks down when the right class trails far behind, "
        "where its probability rounds to 0. Simplify ln p on paper, so that p is never needed.",
        "zh-TW": "正確類別大幅落後時，它的機率會被捨入成 0，你的損失就算不出來了。"
        "請先在紙上化簡 ln p，就完全不必算出 p。",
    },
)
def entropy_log_of_softmax(scores, labels):
    return -np.log(_chance(scores, labels)).mean()


@mistake(of="cross_entropy", hint=shared.NO_SHIFT)
def entropy_no_shift(scores, labels):
    return (np.log(np.exp(scores).sum(axis=1)) - shared.right(scores, labels)).mean()


@mistake(
    of="cross_entropy",
    hint={
        "en": "You compute probabilities from the scores as they are, "
        "so `exp` overflows or vanishes far from zero. Shift each row, and simplify ln p on paper.",
        "zh-TW": "你直接用原本的分數計算機率，分數遠離零時 `exp` 就會溢位或變成 0。"
        "請平移每一列，並先在紙上化簡 ln p。",
    },
)
def entropy_log_of_unshifted_softmax(scores, labels):
    return -np.log(shared.right(shared.shares(np.exp(scores)), labels)).mean()


@mistake(of="cross_entropy", hint=shared.ONE_SHIFT)
def entropy_one_shift(scores, labels):
    shifted = scores - scores.max()
    return (np.log(np.exp(shifted).sum(axis=1)) - shared.right(shifted, labels)).mean()


@mistake(of="cross_entropy", hint=FLOOR)
def entropy_floor_1e_12(scores, labels):
    return _floored(scores, labels, 1e-12)


@mistake(of="cross_entropy", hint=shared.SUMS_ROWS)
def entropy_sums_rows(scores, labels):
    return _entropies(scores, labels).sum()


@mistake(
    of="cross_entropy",
    hint={
        "en": "Your logarithm has base 2. The loss uses the natural logarithm.",
        "zh-TW": "你的對數以 2 為底。這個損失用的是自然對數。",
    },
)
def entropy_in_bits(scores, labels):
    return reference.cross_entropy(scores, labels) / np.log(2)


@mistake(
    of="cross_entropy",
    hint={
        "en": "You take the logarithm of the raw scores. They are not probabilities yet.",
        "zh-TW": "你直接對原始分數取對數。它們還不是機率。",
    },
)
def entropy_scores_as_probabilities(scores, labels):
    return -np.log(shared.right(scores, labels)).mean()


@mistake(of="cross_entropy", hint=shared.COLUMNS)
def entropy_columns(scores, labels):
    return -shared.right(shared.log_softmax(scores.T).T, labels).mean()


@mistake(of="cross_entropy", hint=shared.WHOLE_MATRIX)
def entropy_whole_matrix(scores, labels):
    return -shared.right(shared.log_softmax(scores.ravel()).reshape(scores.shape), labels).mean()


@mistake(of="cross_entropy", hint=shared.LOST_AXIS)
def entropy_max_loses_axis(scores, labels):
    return reference.cross_entropy(scores - scores.max(axis=1), labels)


@mistake(
    of="cross_entropy",
    hint={
        "en": "You pick every label's column from every row. "
        "Each row needs only its own label, so pair the row indices with the labels.",
        "zh-TW": "你從每一列都取出了所有標籤對應的行。每一列只需要自己的標籤，所以要把列索引和標籤配成對。",
    },
)
def entropy_every_label(scores, labels):
    return -shared.log_softmax(scores)[:, labels].mean()


@mistake(of="cross_entropy", hint=shared.PREDICTED_CLASS)
def entropy_predicted_class(scores, labels):
    return reference.cross_entropy(scores, scores.argmax(axis=1))
