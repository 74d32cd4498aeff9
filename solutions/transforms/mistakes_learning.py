"""Known mistakes in `predict_in_z`, `error_rate`, `pla`, `least_squares`."""

import numpy as np
import reference

from fenshu.course import mistake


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
    of="error_rate",
    hint={
        "en": "You return the share of labels that agree. The error rate counts the others.",
        "zh-TW": "你回傳的是標籤相同的比例。錯誤率要算的是其餘那些。",
    },
)
def returns_accuracy(predicted, y):
    return np.mean(predicted == y)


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
        "en": "You return one weight too many, as if a constant column had been added. Use the columns of "
        "`Z` as they are.",
        "zh-TW": "你多回傳了一個權重，像是另外加了常數行。請直接使用 `Z` 原有的各行。",
    },
)
def constant_column_added(Z, y):
    return reference.least_squares(np.column_stack([np.ones(len(Z)), Z]), y)
