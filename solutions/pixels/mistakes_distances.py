"""Known mistakes in `l1_distance`, `l2_distance`."""

import mistakes as shared
import numpy as np
import reference

from fenshu.course import mistake

DROPS_FRACTIONS = {
    "en": "You cut the values down to integers, so float images lose their fractions. "
    "Which dtype can hold every allowed input?",
    "zh-TW": "你把數值截成整數，浮點數影像的小數部分就不見了。哪一種型別裝得下所有合法的輸入？",
}
MATRIX_NORM = {
    "en": "For a 2-D image you compute the matrix 1-norm, which is the largest column total. "
    "Treat the image as one long vector.",
    "zh-TW": "對二維影像，你算的是矩陣的 1-範數，也就是各行總和的最大值。請把影像當成一條長向量。",
}


@mistake(of="l1_distance", hint=shared.UINT8_WRAPS)
def l1_wraps_in_uint8(a, b):
    return np.abs(a - b).sum()


@mistake(of="l1_distance", hint=shared.UINT8_WRAPS)
def l1_wraps_the_other_way(a, b):
    return np.abs(b - a).sum()


@mistake(of="l1_distance", hint=DROPS_FRACTIONS)
def l1_drops_fractions(a, b):
    return np.abs(a.astype(int) - b.astype(int)).sum()


@mistake(
    of="l1_distance",
    hint={
        "en": "You add up signed differences, so they cancel each other. "
        "A distance counts a gap in either direction.",
        "zh-TW": "你加總的是帶正負號的差，它們會互相抵消。不論差距朝哪個方向，距離都要算進去。",
    },
)
def l1_signed(a, b):
    return shared.gaps(a, b).sum()


@mistake(
    of="l1_distance",
    hint={
        "en": "You take the absolute value of the total, after the differences have cancelled. "
        "Which step has to come first?",
        "zh-TW": "你是對總和取絕對值，那時差值早已互相抵消。哪一步應該先做？",
    },
)
def l1_abs_of_sum(a, b):
    return abs(shared.gaps(a, b).sum())


@mistake(
    of="l1_distance",
    hint={
        "en": "You compute the Euclidean (L2) distance. L1 has no squares and no root.",
        "zh-TW": "你算的是歐氏（L2）距離。L1 沒有平方，也沒有開根號。",
    },
)
def l1_is_euclidean(a, b):
    return reference.l2_distance(a, b)


@mistake(of="l1_distance", hint=MATRIX_NORM)
def l1_matrix_norm(a, b):
    return np.linalg.norm(shared.gaps(a, b), 1)


@mistake(
    of="l2_distance",
    hint={
        "en": "You subtract and square in `uint8`, which wraps round outside 0..255. "
        "Think about when the dtype has to change.",
        "zh-TW": "你用 `uint8` 相減和平方，一超出 0..255 就會繞回。想想看應該在哪一步之前轉換型別。",
    },
)
def l2_all_in_uint8(a, b):
    return np.sqrt(np.square(a - b).sum())


@mistake(of="l2_distance", hint=shared.UINT8_WRAPS)
def l2_wraps_in_uint8(a, b):
    return np.linalg.norm((a - b).ravel())


@mistake(
    of="l2_distance",
    hint={
        "en": "You return the squared distance. One step is missing at the end.",
        "zh-TW": "你回傳的是距離的平方。最後還少了一步。",
    },
)
def l2_no_root(a, b):
    return np.square(shared.gaps(a, b)).sum()


@mistake(
    of="l2_distance",
    hint={
        "en": "Your result is the L1 distance, as when each square gets its own root. "
        "The root belongs outside the sum.",
        "zh-TW": "你的結果是 L1 距離，就像每個平方各自開了根號。根號應該在加總的外面。",
    },
)
def l2_is_l1(a, b):
    return reference.l1_distance(a, b)
