"""Known mistakes in `softmax`."""

import mistakes as shared
import numpy as np
import reference

from fenshu.course import mistake


@mistake(of="softmax", hint=shared.NO_SHIFT)
def softmax_no_shift(scores):
    return shared.shares(np.exp(scores))


@mistake(of="softmax", hint=shared.ONE_SHIFT)
def softmax_one_shift(scores):
    return shared.shares(np.exp(scores - scores.max()))


@mistake(of="softmax", hint=shared.WEAK_SHIFT)
def softmax_shifts_by_mean(scores):
    return shared.shares(np.exp(scores - scores.mean(axis=-1, keepdims=True)))


@mistake(of="softmax", hint=shared.CLIPS)
def softmax_clips_at_700(scores):
    return shared.shares(np.exp(np.clip(scores, -700, 700)))


@mistake(of="softmax", hint=shared.COLUMNS)
def softmax_columns(scores):
    return reference.softmax(scores.T).T


@mistake(of="softmax", hint=shared.WHOLE_MATRIX)
def softmax_whole_matrix(scores):
    return reference.softmax(scores.ravel()).reshape(scores.shape)


@mistake(of="softmax", hint=shared.LOST_AXIS)
def softmax_both_lose_axis(scores):
    powers = np.exp(scores - scores.max(axis=-1))
    return powers / powers.sum(axis=-1)


@mistake(of="softmax", hint=shared.LOST_AXIS)
def softmax_sum_loses_axis(scores):
    powers = np.exp(shared.shifted(scores))
    return powers / powers.sum(axis=-1)


@mistake(of="softmax", hint=shared.LOST_AXIS)
def softmax_max_loses_axis(scores):
    return shared.shares(np.exp(scores - scores.max(axis=-1)))


@mistake(of="softmax", hint=shared.INTEGER_BUFFER)
def softmax_integer_buffer(scores):
    return reference.softmax(scores).astype(scores.dtype)


@mistake(of="softmax", hint=shared.SHIFTS_IN_PLACE)
def softmax_shifts_in_place(scores):
    scores -= scores.max(axis=-1, keepdims=True)
    return shared.shares(np.exp(scores))
