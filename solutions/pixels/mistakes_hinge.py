"""Known mistakes in `hinge_loss`."""

import mistakes as shared
import numpy as np
import reference

from fenshu.course import mistake


def _terms(scores, labels, margin):
    return (shared.leads(scores, labels) + margin) * (np.arange(scores.shape[1]) != labels[:, None])


def _shortfalls(scores, labels, margin):
    return np.maximum(0, _terms(scores, labels, margin))


@mistake(
    of="hinge_loss",
    hint={
        "en": "You include the right class in the sum, which adds the margin to every row. "
        "Only the wrong classes count.",
        "zh-TW": "你把正確類別也算進總和，每一列都多了一個 margin。只有錯誤的類別才算數。",
    },
)
def hinge_counts_right_class(scores, labels, margin=1.0):
    return reference.hinge_loss(scores, labels, margin) + margin


@mistake(
    of="hinge_loss",
    hint={
        "en": "You always use a margin of 1. Use the `margin` argument.",
        "zh-TW": "你一律使用 1 當作 margin。請使用參數 `margin`。",
    },
)
def hinge_ignores_margin(scores, labels, margin=1.0):
    return reference.hinge_loss(scores, labels)


@mistake(
    of="hinge_loss",
    hint={
        "en": "You remove the right class's term by subtracting 1. "
        "That term is 1 only for the default margin.",
        "zh-TW": "你用減 1 來去掉正確類別那一項。只有在預設的 margin 下，那一項才是 1。",
    },
)
def hinge_subtracts_one(scores, labels, margin=1.0):
    return reference.hinge_loss(scores, labels, margin) + margin - 1


@mistake(
    of="hinge_loss",
    hint={
        "en": "You subtract the scores the wrong way round, so a leading right class is punished. "
        "Which score should raise the loss?",
        "zh-TW": "你把分數減反了，正確類別領先反而受罰。哪一個分數變大時，損失才應該增加？",
    },
)
def hinge_reversed(scores, labels, margin=1.0):
    return reference.hinge_loss(-scores, labels, margin)


@mistake(
    of="hinge_loss",
    hint={
        "en": "You keep negative terms, so a class far behind lowers the loss. "
        "A margin that is met costs exactly nothing.",
        "zh-TW": "你保留了負的項，遠遠落後的類別反而降低了損失。達到 margin 的類別，代價應該恰好是 0。",
    },
)
def hinge_not_clamped(scores, labels, margin=1.0):
    return _terms(scores, labels, margin).sum(axis=1).mean()


@mistake(
    of="hinge_loss",
    hint={
        "en": "You charge only the worst wrong class of each row. Every wrong class adds its shortfall.",
        "zh-TW": "每一列你只計算最嚴重的那個錯誤類別。每個錯誤類別不足的量都要加進來。",
    },
)
def hinge_worst_class_only(scores, labels, margin=1.0):
    return _shortfalls(scores, labels, margin).max(axis=1).mean()


@mistake(of="hinge_loss", hint=shared.SUMS_ROWS)
def hinge_sums_rows(scores, labels, margin=1.0):
    return _shortfalls(scores, labels, margin).sum()


@mistake(of="hinge_loss", hint=shared.DIVIDES_BY_ALL)
def hinge_divides_by_all(scores, labels, margin=1.0):
    return _shortfalls(scores, labels, margin).mean()


@mistake(of="hinge_loss", hint=shared.LOST_AXIS)
def hinge_loses_axis(scores, labels, margin=1.0):
    shortfalls = np.maximum(0, scores - shared.right(scores, labels) + margin)
    shortfalls[np.arange(len(scores)), labels] = 0
    return shortfalls.sum() / len(scores)


@mistake(of="hinge_loss", hint=shared.INTEGER_BUFFER)
def hinge_integer_buffer(scores, labels, margin=1.0):
    return _shortfalls(scores, labels, margin).astype(scores.dtype).sum(axis=1).mean()
