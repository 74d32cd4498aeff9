"""Known mistakes in `softmax`."""

import mistakes as shared
import numpy as np
import reference

from fenshu.course import mistake


@mistake(of="softmax", hint=shared.NO_SHIFT)
def softmax_no_shift(scores):
    return shared.shares(np.exp(scores))


@mistake(
    of="softmax",
    hint={
        "en": "You exponentiate the scores as they are, and guard the division with an epsilon. "
        "Shift each row instead, so that its sum can be neither 0 nor infinite.",
        "zh-TW": "你直接對分數取指數，再用一個極小值保護除法。"
        "請改為平移每一列，讓總和既不會是 0，也不會是無限大。",
    },
)
def softmax_no_shift_with_epsilon(scores):
    powers = np.exp(scores)
    return powers / (powers.sum(axis=-1, keepdims=True) + 1e-12)


@mistake(of="softmax", hint=shared.ONE_SHIFT)
def softmax_one_shift(scores):
    return shared.shares(np.exp(scores - scores.max()))


@mistake(of="softmax", hint=shared.WEAK_SHIFT)
def softmax_shifts_by_mean(scores):
    return shared.shares(np.exp(scores - scores.mean(axis=-1, keepdims=True)))


@mistake(of="softmax", hint=shared.WEAK_SHIFT)
def softmax_shifts_by_min(scores):
    return shared.shares(np.exp(scores - scores.min(axis=-1, keepdims=True)))


@mistake(of="softmax", hint=shared.WEAK_SHIFT)
def softmax_shifts_by_first(scores):
    return shared.shares(np.exp(scores - scores[..., :1]))


@mistake(
    of="softmax",
    hint={
        "en": "Your shift moves the scores away from zero instead of towards it. Check its sign.",
        "zh-TW": "你的平移讓分數離零更遠，而不是更近。檢查正負號。",
    },
)
def softmax_adds_max(scores):
    return shared.shares(np.exp(scores + scores.max(axis=-1, keepdims=True)))


@mistake(
    of="softmax",
    hint={
        "en": "You do not shift a row whose scores are all very negative, so every power becomes 0. "
        "A row's maximum may be below zero.",
        "zh-TW": "整列分數都是很大的負數時，你沒有平移它，每個指數都變成 0。一列的最大值可能小於零。",
    },
)
def softmax_shifts_only_down(scores):
    return shared.shares(np.exp(scores - scores.max(axis=-1, keepdims=True, initial=0)))


@mistake(
    of="softmax",
    hint={
        "en": "Your shift pushes very negative scores farther down, so every power becomes 0. "
        "The largest score is not the largest magnitude.",
        "zh-TW": "你的平移把很大的負分數推得更低，每個指數都變成 0。最大的分數不等於最大的絕對值。",
    },
)
def softmax_shifts_by_magnitude(scores):
    return shared.shares(np.exp(scores - np.abs(scores).max(axis=-1, keepdims=True)))


@mistake(
    of="softmax",
    hint={
        "en": "You shift each column by its own maximum, which changes the gaps within a row. "
        "A row has to move as a whole.",
        "zh-TW": "你把每一行各自減去最大值，同一列裡的差距就變了。一列必須整體一起平移。",
    },
)
def softmax_shifts_columns(scores):
    return shared.shares(np.exp(scores - scores.max(axis=0)))


@mistake(
    of="softmax",
    hint={
        "en": "You shift the scores in the numerator but not in the denominator. "
        "The shift cancels only if both have it.",
        "zh-TW": "你平移了分子的分數，卻沒有平移分母的。兩邊都平移才會抵消。",
    },
)
def softmax_shifts_numerator_only(scores):
    return np.exp(shared.shifted(scores)) / np.exp(scores).sum(axis=-1, keepdims=True)


@mistake(
    of="softmax",
    hint={
        "en": "You shift the scores in the denominator but not in the numerator. "
        "The shift cancels only if both have it.",
        "zh-TW": "你平移了分母的分數，卻沒有平移分子的。兩邊都平移才會抵消。",
    },
)
def softmax_shifts_denominator_only(scores):
    return np.exp(scores) / np.exp(shared.shifted(scores)).sum(axis=-1, keepdims=True)


@mistake(
    of="softmax",
    hint={
        "en": "You divide the scores by their maximum, which changes the probabilities. "
        "They stay the same under a shift, not under scaling.",
        "zh-TW": "你把分數除以最大值，機率就變了。平移不會改變機率，縮放卻會。",
    },
)
def softmax_divides_by_max(scores):
    return shared.shares(np.exp(scores / scores.max(axis=-1, keepdims=True)))


@mistake(of="softmax", hint=shared.CLIPS)
def softmax_clips_at_700(scores):
    return shared.shares(np.exp(np.clip(scores, -700, 700)))


@mistake(of="softmax", hint=shared.CLIPS)
def softmax_clips_at_500(scores):
    return shared.shares(np.exp(np.clip(scores, -500, 500)))


@mistake(of="softmax", hint=shared.CLIPS)
def softmax_clips_at_50(scores):
    return shared.shares(np.exp(np.clip(scores, -50, 50)))


@mistake(of="softmax", hint=shared.COLUMNS)
def softmax_columns(scores):
    return reference.softmax(scores.T).T


@mistake(of="softmax", hint=shared.COLUMNS)
def softmax_columns_unshifted(scores):
    return np.exp(scores) / np.exp(scores).sum(axis=0)


@mistake(of="softmax", hint=shared.WHOLE_MATRIX)
def softmax_whole_matrix_unshifted(scores):
    return np.exp(scores) / np.exp(scores).sum()


@mistake(of="softmax", hint=shared.LOST_AXIS)
def softmax_loses_axis_unshifted(scores):
    return np.exp(scores) / np.exp(scores).sum(axis=-1)


@mistake(of="softmax", hint=shared.LOST_AXIS)
def softmax_loses_axis_after_one_shift(scores):
    powers = np.exp(scores - scores.max())
    return powers / powers.sum(axis=-1)


@mistake(of="softmax", hint=shared.COLUMNS)
def softmax_columns_after_row_shift(scores):
    powers = np.exp(shared.shifted(scores))
    return powers / powers.sum(axis=0)


@mistake(of="softmax", hint=shared.WHOLE_MATRIX)
def softmax_whole_matrix(scores):
    return reference.softmax(scores.ravel()).reshape(scores.shape)


@mistake(of="softmax", hint=shared.WHOLE_MATRIX)
def softmax_whole_matrix_after_row_shift(scores):
    powers = np.exp(shared.shifted(scores))
    return powers / powers.sum()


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


@mistake(
    of="softmax",
    hint={
        "en": "Your code fails on a single image of shape (C,). "
        "The classes lie along the last axis, whether there is one axis or two.",
        "zh-TW": "你的程式無法處理形狀為 (C,) 的單張影像。不論有一個軸還是兩個軸，類別都在最後一個軸上。",
    },
)
def softmax_batches_only(scores):
    return shared.shares(np.exp(scores - scores.max(axis=1, keepdims=True)))


@mistake(
    of="softmax",
    hint={
        "en": "Your code fails on a single image of shape (C,), and overflows on large scores. "
        "Work along the last axis, and shift each row first.",
        "zh-TW": "你的程式無法處理形狀為 (C,) 的單張影像，分數很大時也會溢位。"
        "請沿著最後一個軸計算，並先平移每一列。",
    },
)
def softmax_batches_only_unshifted(scores):
    return np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True)


@mistake(
    of="softmax",
    hint={
        "en": "Your code fails on a single image of shape (C,), and on rows that lie far apart. "
        "Both the shift and the sum belong on the last axis.",
        "zh-TW": "你的程式無法處理形狀為 (C,) 的單張影像，也無法處理相距很遠的列。"
        "平移和加總都應該沿著最後一個軸。",
    },
)
def softmax_batches_only_one_shift(scores):
    powers = np.exp(scores - scores.max())
    return powers / powers.sum(axis=1, keepdims=True)


@mistake(
    of="softmax",
    hint={
        "en": "You return the powers without dividing by their sum. Probabilities add up to 1.",
        "zh-TW": "你回傳了指數，卻沒有除以它們的總和。機率加起來要等於 1。",
    },
)
def softmax_powers_only(scores):
    return np.exp(scores)


@mistake(of="softmax", hint=shared.INTEGER_BUFFER)
def softmax_integer_powers(scores):
    return shared.shares(np.exp(shared.shifted(scores)).astype(scores.dtype))


@mistake(of="softmax", hint=shared.CLIPS)
def softmax_caps_scores(scores):
    return shared.shares(np.exp(np.minimum(scores, 700)))


@mistake(
    of="softmax",
    hint={
        "en": "For one image of shape (C,) you return shape (1, C). The result has the shape of the input.",
        "zh-TW": "輸入形狀為 (C,) 的單張影像時，你回傳的形狀是 (1, C)。結果的形狀要和輸入相同。",
    },
)
def softmax_vector_becomes_row(scores):
    return reference.softmax(np.atleast_2d(scores))


@mistake(
    of="softmax",
    hint={
        "en": "You divide the scores by their sum without exponentiating them. "
        "What makes every share positive?",
        "zh-TW": "你沒有取指數，就把分數除以總和。是什麼讓每一份都成為正數？",
    },
)
def softmax_no_exp(scores):
    return shared.shares(scores)


@mistake(
    of="softmax",
    hint={
        "en": "You shift and normalise the scores, but never exponentiate them. "
        "What makes every share positive?",
        "zh-TW": "你平移並正規化了分數，卻沒有取指數。是什麼讓每一份都成為正數？",
    },
)
def softmax_no_exp_after_shift(scores):
    return shared.shares(shared.shifted(scores))


@mistake(
    of="softmax",
    hint={
        "en": "You return the powers without dividing by their sum. Probabilities add up to 1.",
        "zh-TW": "你回傳了指數，卻沒有除以它們的總和。機率加起來要等於 1。",
    },
)
def softmax_not_normalised(scores):
    return np.exp(shared.shifted(scores))


@mistake(
    of="softmax",
    hint={
        "en": "You divide by the sum of the scores. It is the powers that must add up to 1.",
        "zh-TW": "你除以的是分數的總和。加起來要等於 1 的是取指數之後的值。",
    },
)
def softmax_divides_by_scores(scores):
    return np.exp(shared.shifted(scores)) / scores.sum(axis=-1, keepdims=True)


@mistake(
    of="softmax",
    hint={
        "en": "You divide by the sum of the shifted scores. It is the powers that must add up to 1.",
        "zh-TW": "你除以的是平移後分數的總和。加起來要等於 1 的是取指數之後的值。",
    },
)
def softmax_divides_by_shifted_scores(scores):
    return np.exp(shared.shifted(scores)) / shared.shifted(scores).sum(axis=-1, keepdims=True)


@mistake(
    of="softmax",
    hint={
        "en": "You return the logarithms of the probabilities. "
        "The question asks for the probabilities themselves.",
        "zh-TW": "你回傳的是機率的對數。題目要的是機率本身。",
    },
)
def softmax_logarithms(scores):
    return shared.log_softmax(scores)


@mistake(
    of="softmax",
    hint={
        "en": "You give the lowest score the highest probability. Check the sign inside `exp`.",
        "zh-TW": "你讓最低的分數得到最高的機率。檢查 `exp` 裡面的正負號。",
    },
)
def softmax_negated(scores):
    return reference.softmax(-scores)


@mistake(
    of="softmax",
    hint={
        "en": "You subtract the scores from their maximum, which reverses their order. "
        "Check the sign inside `exp`.",
        "zh-TW": "你用最大值去減分數，順序就顛倒了。檢查 `exp` 裡面的正負號。",
    },
)
def softmax_subtracts_from_max(scores):
    return shared.shares(np.exp(-shared.shifted(scores)))


@mistake(
    of="softmax",
    hint={
        "en": "You raise 2 to the scores. One point of lead should be a factor of e.",
        "zh-TW": "你用 2 當作底數。每領先 1 分，機率應該是 e 倍。",
    },
)
def softmax_base_two(scores):
    return shared.shares(2.0 ** shared.shifted(scores))


@mistake(
    of="softmax",
    hint={
        "en": "You apply a sigmoid to each score separately. "
        "In softmax the classes compete for a total of 1.",
        "zh-TW": "你對每個分數各自套用 sigmoid。在 softmax 裡，各類別要分配總和 1。",
    },
)
def softmax_sigmoid(scores):
    return 1 / (1 + np.exp(-scores))


@mistake(
    of="softmax",
    hint={
        "en": "You apply softmax twice, which flattens the probabilities. Once is enough.",
        "zh-TW": "你套用了兩次 softmax，機率就被壓平了。一次就夠了。",
    },
)
def softmax_applied_twice(scores):
    return reference.softmax(reference.softmax(scores))


@mistake(of="softmax", hint=shared.INTEGER_BUFFER)
def softmax_integer_buffer(scores):
    return reference.softmax(scores).astype(scores.dtype)


@mistake(of="softmax", hint=shared.INTEGER_IN_PLACE)
def softmax_integer_in_place(scores):
    powers = shared.shifted(scores)
    return shared.shares(np.exp(powers, out=powers))


@mistake(of="softmax", hint=shared.FLOAT32)
def softmax_in_float32(scores):
    return reference.softmax(scores.astype(np.float32))


@mistake(of="softmax", hint=shared.SHIFTS_IN_PLACE)
def softmax_shifts_in_place(scores):
    scores -= scores.max(axis=-1, keepdims=True)
    return shared.shares(np.exp(scores))
