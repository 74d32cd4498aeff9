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
NARROW_DTYPE = {
    "en": "You compute in an integer type that is too small, so large values overflow. "
    "Look again at how large the inputs may be.",
    "zh-TW": "你用來計算的整數型別太小，數值一大就溢位。再看一次輸入最大可以到多少。",
}
ONE_AXIS = {
    "en": "You add up along one axis only, so an image gives several numbers. "
    "The distance runs over every value.",
    "zh-TW": "你只沿著一個軸加總，所以一張影像會得到好幾個數字。距離要涵蓋所有的值。",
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


@mistake(
    of="l1_distance",
    hint={
        "en": "Both your differences and your total stay in `uint8`, which wraps round outside 0..255. "
        "Convert the values before you compute with them.",
        "zh-TW": "你的差值和總和都停留在 `uint8`，一超出 0..255 就會繞回。請先轉換型別再計算。",
    },
)
def l1_all_in_uint8(a, b):
    return np.abs(a - b).sum(dtype=a.dtype)


@mistake(
    of="l1_distance",
    hint={
        "en": "Your differences are right, but their total stays in `uint8` and wraps round after 255. "
        "The sum needs a wider dtype too.",
        "zh-TW": "你的差值是對的，但總和停留在 `uint8`，超過 255 就繞回。總和也需要更寬的型別。",
    },
)
def l1_total_in_uint8(a, b):
    return (np.maximum(a, b) - np.minimum(a, b)).sum(dtype=a.dtype)


@mistake(of="l1_distance", hint=DROPS_FRACTIONS)
def l1_drops_fractions(a, b):
    return np.abs(a.astype(int) - b.astype(int)).sum()


@mistake(of="l1_distance", hint=NARROW_DTYPE)
def l1_in_int16(a, b):
    return np.abs(a.astype(np.int16) - b.astype(np.int16)).sum()


@mistake(of="l1_distance", hint=NARROW_DTYPE)
def l1_in_int8(a, b):
    return np.abs(a.astype(np.int8) - b.astype(np.int8)).sum()


@mistake(of="l1_distance", hint=shared.FLOAT32)
def l1_in_float32(a, b):
    return np.abs(a.astype(np.float32) - b.astype(np.float32)).sum()


@mistake(
    of="l1_distance",
    hint={
        "en": "You cut the distance down to an integer. Float images can be a fraction apart.",
        "zh-TW": "你把距離截成整數了。浮點數影像的距離可以有小數。",
    },
)
def l1_whole_result(a, b):
    return int(np.abs(shared.gaps(a, b)).sum())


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
        "en": "You take the absolute values of the images and then subtract. "
        "It is the differences that must not be negative.",
        "zh-TW": "你先對影像取絕對值才相減。不能是負數的應該是差值。",
    },
)
def l1_abs_of_each_image(a, b):
    return shared.gaps(np.abs(a), np.abs(b)).sum()


@mistake(
    of="l1_distance",
    hint={
        "en": "You drop the values' signs before subtracting, so -2 and 2 count as equal. "
        "How far apart are they really?",
        "zh-TW": "你在相減之前就去掉了正負號，-2 和 2 被當成相同。它們實際上差多少？",
    },
)
def l1_ignores_signs(a, b):
    return np.abs(shared.gaps(np.abs(a), np.abs(b))).sum()


@mistake(
    of="l1_distance",
    hint={
        "en": "You count only the places where `a` is larger than `b`. "
        "A distance is the same in both directions.",
        "zh-TW": "你只計算了 `a` 比 `b` 大的位置。距離從兩個方向看都應該一樣。",
    },
)
def l1_one_direction(a, b):
    return np.maximum(shared.gaps(a, b), 0).sum()


@mistake(
    of="l1_distance",
    hint={
        "en": "You add the two images instead of subtracting them. "
        "What should the distance from an image to itself be?",
        "zh-TW": "你把兩張影像相加，而不是相減。影像與自己的距離應該是多少？",
    },
)
def l1_adds_images(a, b):
    return np.abs(1.0 * a + b).sum()


@mistake(
    of="l1_distance",
    hint={
        "en": "You compute the Euclidean (L2) distance. L1 has no squares and no root.",
        "zh-TW": "你算的是歐氏（L2）距離。L1 沒有平方，也沒有開根號。",
    },
)
def l1_is_euclidean(a, b):
    return reference.l2_distance(a, b)


@mistake(
    of="l1_distance",
    hint={
        "en": "You add up squared differences. L1 removes the sign without changing the size.",
        "zh-TW": "你加總的是差值的平方。L1 只去掉正負號，不改變大小。",
    },
)
def l1_squares(a, b):
    return np.square(shared.gaps(a, b)).sum()


@mistake(
    of="l1_distance",
    hint={
        "en": "You take a square root of the total. Only L2 needs one, to undo its squares.",
        "zh-TW": "你對總和開了根號。只有 L2 需要開根號，用來抵消平方。",
    },
)
def l1_takes_root(a, b):
    return np.sqrt(np.abs(shared.gaps(a, b)).sum())


@mistake(
    of="l1_distance",
    hint={
        "en": "You return the average difference. The distance is their total.",
        "zh-TW": "你回傳的是差值的平均。距離是它們的總和。",
    },
)
def l1_averages(a, b):
    return np.abs(shared.gaps(a, b)).mean()


@mistake(
    of="l1_distance",
    hint={
        "en": "You return only the largest difference. Every value contributes to the distance.",
        "zh-TW": "你只回傳了最大的差值。每一個值都要算進距離。",
    },
)
def l1_largest_gap(a, b):
    return np.abs(shared.gaps(a, b)).max()


@mistake(
    of="l1_distance",
    hint={
        "en": "You count how many values differ. The distance also depends on by how much.",
        "zh-TW": "你數的是有幾個值不同。距離還要看差了多少。",
    },
)
def l1_counts_changes(a, b):
    return np.count_nonzero(a != b)


@mistake(of="l1_distance", hint=ONE_AXIS)
def l1_first_axis_only(a, b):
    return np.abs(shared.gaps(a, b)).sum(axis=0)


@mistake(of="l1_distance", hint=ONE_AXIS)
def l1_last_axis_only(a, b):
    return np.abs(shared.gaps(a, b)).sum(axis=-1)


@mistake(of="l1_distance", hint=ONE_AXIS)
def l1_second_axis_only(a, b):
    return np.abs(shared.gaps(a, b)).sum(axis=1)


@mistake(of="l1_distance", hint=MATRIX_NORM)
def l1_matrix_norm_in_uint8(a, b):
    return np.linalg.norm(a - b, 1)


@mistake(of="l1_distance", hint=MATRIX_NORM)
def l1_matrix_norm(a, b):
    return np.linalg.norm(shared.gaps(a, b), 1)


@mistake(
    of="l1_distance",
    hint={
        "en": "Your code fails on arrays with more than one dimension. Images may have up to four.",
        "zh-TW": "你的程式無法處理超過一維的陣列。影像最多可以有四個維度。",
    },
)
def l1_vectors_only(a, b):
    return sum(abs(float(x) - float(y)) for x, y in zip(a, b))


@mistake(
    of="l1_distance",
    hint={
        "en": "Your code expects exactly two dimensions. Images may have one to four.",
        "zh-TW": "你的程式假設陣列恰好是二維。影像可以有一到四個維度。",
    },
)
def l1_matrices_only(a, b):
    height, width = a.shape
    return np.abs(shared.gaps(a, b))[:height, :width].sum()


@mistake(
    of="l1_distance",
    hint={
        "en": "You return the differences one by one. The distance is their total, a single number.",
        "zh-TW": "你逐一回傳了各個差值。距離是它們的總和，只有一個數字。",
    },
)
def l1_no_sum(a, b):
    return np.abs(a - b)


@mistake(
    of="l1_distance",
    hint={
        "en": "You measure only the first row or value. Is your `return` inside the loop?",
        "zh-TW": "你只計算了第一列或第一個值。你的 `return` 是不是寫在迴圈裡？",
    },
)
def l1_first_row(a, b):
    return np.abs(shared.gaps(a, b))[0].sum()


@mistake(
    of="l1_distance",
    hint={
        "en": "You subtract in `uint8` whatever the input, so negative differences wrap round. "
        "Which dtype can hold every allowed input?",
        "zh-TW": "不論輸入是什麼型別，你都用 `uint8` 相減，負的差值就繞回了。"
        "哪一種型別裝得下所有合法的輸入？",
    },
)
def l1_casts_to_uint8(a, b):
    return (a.astype(np.uint8) - b.astype(np.uint8)).sum()


@mistake(
    of="l1_distance",
    hint={
        "en": "You leave out the last value. Check where your loop or slice ends.",
        "zh-TW": "你漏掉了最後一個值。檢查迴圈或切片在哪裡結束。",
    },
)
def l1_skips_last(a, b):
    return np.abs(shared.gaps(a, b)).ravel()[:-1].sum()


@mistake(
    of="l1_distance",
    hint={
        "en": "You leave out the first value. Indices start at 0.",
        "zh-TW": "你漏掉了第一個值。索引從 0 開始。",
    },
)
def l1_skips_first(a, b):
    return np.abs(shared.gaps(a, b)).ravel()[1:].sum()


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


@mistake(of="l2_distance", hint=DROPS_FRACTIONS)
def l2_drops_fractions(a, b):
    return reference.l2_distance(a.astype(int), b.astype(int))


@mistake(of="l2_distance", hint=NARROW_DTYPE)
def l2_in_int32(a, b):
    return np.sqrt(np.square(a.astype(np.int32) - b.astype(np.int32)).sum())


@mistake(of="l2_distance", hint=NARROW_DTYPE)
def l2_in_int16(a, b):
    return np.sqrt(np.square(a.astype(np.int16) - b.astype(np.int16)).sum())


@mistake(of="l2_distance", hint=shared.FLOAT32)
def l2_in_float32(a, b):
    return np.sqrt(np.square(a.astype(np.float32) - b.astype(np.float32)).sum())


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


@mistake(
    of="l2_distance",
    hint={
        "en": "You average the squares instead of adding them up. "
        "The distance does not divide by the number of values.",
        "zh-TW": "你對平方取了平均，而不是加總。距離不需要除以值的個數。",
    },
)
def l2_averages(a, b):
    return np.sqrt(np.square(shared.gaps(a, b)).mean())


@mistake(
    of="l2_distance",
    hint={
        "en": "You add up the differences before squaring, so they cancel. Which step has to come first?",
        "zh-TW": "你先加總差值才平方，它們會互相抵消。哪一步應該先做？",
    },
)
def l2_squares_the_sum(a, b):
    return abs(shared.gaps(a, b).sum())


@mistake(
    of="l2_distance",
    hint={
        "en": "You take the root of the absolute differences' total. The root is there to undo squares.",
        "zh-TW": "你是對差值絕對值的總和開根號。根號是用來抵消平方的。",
    },
)
def l2_no_squares(a, b):
    return np.sqrt(np.abs(shared.gaps(a, b)).sum())


@mistake(
    of="l2_distance",
    hint={
        "en": "For a 2-D image you compute the matrix 2-norm, which is its largest singular value. "
        "Treat the image as one long vector.",
        "zh-TW": "對二維影像，你算的是矩陣的 2-範數，也就是最大的奇異值。請把影像當成一條長向量。",
    },
)
def l2_matrix_norm(a, b):
    return np.linalg.norm(shared.gaps(a, b), 2)


@mistake(of="l2_distance", hint=ONE_AXIS)
def l2_first_axis_only(a, b):
    return np.sqrt(np.square(shared.gaps(a, b)).sum(axis=0))


@mistake(of="l2_distance", hint=ONE_AXIS)
def l2_last_axis_only(a, b):
    return np.sqrt(np.square(shared.gaps(a, b)).sum(axis=-1))
