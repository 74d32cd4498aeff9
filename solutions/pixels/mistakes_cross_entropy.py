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
HALF_SHIFTED = {
    "en": "You shift the scores in only one of the loss's two terms. The shift cancels only if both have it.",
    "zh-TW": "損失的兩項之中，你只平移了其中一項的分數。兩項都平移才會抵消。",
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


@mistake(of="cross_entropy", hint=shared.WEAK_SHIFT)
def entropy_shifts_by_mean(scores, labels):
    shifted = scores - scores.mean(axis=1, keepdims=True)
    return (np.log(np.exp(shifted).sum(axis=1)) - shared.right(shifted, labels)).mean()


@mistake(
    of="cross_entropy",
    hint={
        "en": "A step of your calculation overflows or vanishes when the right class trails far behind. "
        "Stay with logarithms, and shift so that no exponent is positive.",
        "zh-TW": "正確類別大幅落後時，你的某一步計算會溢位或變成 0。"
        "請全程使用對數，並且平移到沒有任何指數是正的。",
    },
)
def entropy_shifts_by_right_class(scores, labels):
    return np.log(np.exp(shared.leads(scores, labels)).sum(axis=1)).mean()


@mistake(
    of="cross_entropy",
    hint={
        "en": "Your probabilities round to 0 when a row lies far below another, "
        "or the right class trails far behind. Shift each row by itself, and simplify ln p on paper.",
        "zh-TW": "某一列遠低於其他列，或正確類別大幅落後時，你的機率會被捨入成 0。"
        "請各自平移每一列，並先在紙上化簡 ln p。",
    },
)
def entropy_log_of_softmax_after_one_shift(scores, labels):
    return -np.log(shared.right(shared.shares(np.exp(scores - scores.max())), labels)).mean()


@mistake(
    of="cross_entropy",
    hint={
        "en": "You return one loss per row. The question asks for their mean, a single number.",
        "zh-TW": "你每一列各回傳了一個損失。題目要的是它們的平均，只有一個數字。",
    },
)
def entropy_no_mean(scores, labels):
    return -np.log(_chance(scores, labels))


@mistake(
    of="cross_entropy",
    hint={
        "en": "You use the labels to pick rows. A label names a column within its own row.",
        "zh-TW": "你用標籤來挑選列。標籤指的是它那一列裡的某一行。",
    },
)
def entropy_labels_as_rows(scores, labels):
    return -shared.log_softmax(scores)[labels].mean()


@mistake(of="cross_entropy", hint=shared.LAST_ROW)
def entropy_last_row(scores, labels):
    return _entropies(scores, labels)[-1] / len(scores)


@mistake(of="cross_entropy", hint=FLOOR)
def entropy_adds_1e_5(scores, labels):
    return -np.log(_chance(scores, labels) + 1e-5).mean()


@mistake(of="cross_entropy", hint=FLOOR)
def entropy_adds_1e_6(scores, labels):
    return -np.log(_chance(scores, labels) + 1e-6).mean()


@mistake(of="cross_entropy", hint=FLOOR)
def entropy_adds_1e_7(scores, labels):
    return -np.log(_chance(scores, labels) + 1e-7).mean()


@mistake(of="cross_entropy", hint=FLOOR)
def entropy_floor_1e_7(scores, labels):
    return _floored(scores, labels, 1e-7)


@mistake(of="cross_entropy", hint=FLOOR)
def entropy_adds_1e_8(scores, labels):
    return -np.log(_chance(scores, labels) + 1e-8).mean()


@mistake(of="cross_entropy", hint=FLOOR)
def entropy_floor_1e_8(scores, labels):
    return _floored(scores, labels, 1e-8)


@mistake(of="cross_entropy", hint=FLOOR)
def entropy_floor_1e_9(scores, labels):
    return _floored(scores, labels, 1e-9)


@mistake(of="cross_entropy", hint=FLOOR)
def entropy_floor_1e_10(scores, labels):
    return _floored(scores, labels, 1e-10)


@mistake(of="cross_entropy", hint=FLOOR)
def entropy_floor_1e_12(scores, labels):
    return _floored(scores, labels, 1e-12)


@mistake(of="cross_entropy", hint=FLOOR)
def entropy_floor_1e_15(scores, labels):
    return _floored(scores, labels, 1e-15)


@mistake(of="cross_entropy", hint=FLOOR)
def entropy_floor_1e_16(scores, labels):
    return _floored(scores, labels, 1e-16)


@mistake(of="cross_entropy", hint=FLOOR)
def entropy_floor_1e_20(scores, labels):
    return _floored(scores, labels, 1e-20)


@mistake(of="cross_entropy", hint=FLOOR)
def entropy_floor_1e_30(scores, labels):
    return _floored(scores, labels, 1e-30)


@mistake(of="cross_entropy", hint=FLOOR)
def entropy_floor_1e_300(scores, labels):
    return _floored(scores, labels, 1e-300)


@mistake(of="cross_entropy", hint=FLOOR)
def entropy_floor_machine_epsilon(scores, labels):
    return _floored(scores, labels, np.finfo(float).eps)


@mistake(of="cross_entropy", hint=FLOOR)
def entropy_floor_smallest_float(scores, labels):
    return _floored(scores, labels, np.finfo(float).tiny)


@mistake(of="cross_entropy", hint=shared.CLIPS)
def entropy_clips_scores(scores, labels):
    return reference.cross_entropy(np.clip(scores, -500, 500), labels)


@mistake(of="cross_entropy", hint=HALF_SHIFTED)
def entropy_shifts_sum_only(scores, labels):
    return (np.log(np.exp(shared.shifted(scores)).sum(axis=1)) - shared.right(scores, labels)).mean()


@mistake(of="cross_entropy", hint=HALF_SHIFTED)
def entropy_shifts_right_score_only(scores, labels):
    return reference.cross_entropy(scores, labels) + scores.max(axis=1).mean()


@mistake(of="cross_entropy", hint=shared.SUMS_ROWS)
def entropy_sums_rows(scores, labels):
    return _entropies(scores, labels).sum()


@mistake(of="cross_entropy", hint=shared.DIVIDES_BY_ALL)
def entropy_divides_by_all(scores, labels):
    return _entropies(scores, labels).sum() / scores.size


@mistake(of="cross_entropy", hint=shared.DIVIDES_BY_CLASSES)
def entropy_divides_by_classes(scores, labels):
    return _entropies(scores, labels).sum() / scores.shape[1]


@mistake(of="cross_entropy", hint=shared.FIRST_ROW)
def entropy_first_row(scores, labels):
    return _entropies(scores, labels)[0]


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
        "en": "Your logarithm has base 2, where the loss uses the natural one. "
        "Mind too that a probability can round to 0.",
        "zh-TW": "你的對數以 2 為底，但這個損失用的是自然對數。另外要注意，機率可能被捨入成 0。",
    },
)
def entropy_log2_of_softmax(scores, labels):
    return -np.log2(_chance(scores, labels)).mean()


@mistake(
    of="cross_entropy",
    hint={
        "en": "Your logarithm has base 10. The loss uses the natural logarithm.",
        "zh-TW": "你的對數以 10 為底。這個損失用的是自然對數。",
    },
)
def entropy_base_ten(scores, labels):
    return reference.cross_entropy(scores, labels) / np.log(10)


@mistake(
    of="cross_entropy",
    hint={
        "en": "You return the mean of ln p, which is never positive. A loss must grow as p falls.",
        "zh-TW": "你回傳的是 ln p 的平均，它永遠不是正數。p 越小，損失應該越大。",
    },
)
def entropy_no_minus(scores, labels):
    return -reference.cross_entropy(scores, labels)


@mistake(
    of="cross_entropy",
    hint={
        "en": "You take the logarithm of the raw scores. They are not probabilities yet.",
        "zh-TW": "你直接對原始分數取對數。它們還不是機率。",
    },
)
def entropy_scores_as_probabilities(scores, labels):
    return -np.log(shared.right(scores, labels)).mean()


@mistake(
    of="cross_entropy",
    hint={
        "en": "You apply softmax twice, so the loss sees scores between 0 and 1. "
        "The raw scores go through it only once.",
        "zh-TW": "你套用了兩次 softmax，損失看到的分數都在 0 到 1 之間。原始分數只需要經過一次。",
    },
)
def entropy_softmax_twice(scores, labels):
    return reference.cross_entropy(reference.softmax(scores), labels)


@mistake(of="cross_entropy", hint=shared.COLUMNS)
def entropy_columns(scores, labels):
    return -shared.right(shared.log_softmax(scores.T).T, labels).mean()


@mistake(of="cross_entropy", hint=shared.WHOLE_MATRIX)
def entropy_whole_matrix(scores, labels):
    return -shared.right(shared.log_softmax(scores.ravel()).reshape(scores.shape), labels).mean()


@mistake(of="cross_entropy", hint=shared.WHOLE_MATRIX)
def entropy_whole_matrix_after_row_shift(scores, labels):
    return np.log(np.exp(shared.shifted(scores)).sum()) - shared.right(shared.shifted(scores), labels).mean()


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


@mistake(of="cross_entropy", hint=shared.LABELS_FROM_ONE)
def entropy_labels_from_one(scores, labels):
    return reference.cross_entropy(scores, labels - 1)


@mistake(of="cross_entropy", hint=shared.PREDICTED_CLASS)
def entropy_predicted_class(scores, labels):
    return reference.cross_entropy(scores, scores.argmax(axis=1))


@mistake(
    of="cross_entropy",
    hint={
        "en": "You average -ln p over all the classes. Only the right class's probability counts.",
        "zh-TW": "你對所有類別的 -ln p 取平均。只有正確類別的機率才算數。",
    },
)
def entropy_all_classes(scores, labels):
    return -shared.log_softmax(scores).mean()


@mistake(
    of="cross_entropy",
    hint={
        "en": "You average the probabilities and then take the logarithm. "
        "Each row has its own loss, and the mean comes last.",
        "zh-TW": "你先平均機率才取對數。每一列有自己的損失，最後才取平均。",
    },
)
def entropy_log_of_mean(scores, labels):
    return -np.log(_chance(scores, labels).mean())


@mistake(
    of="cross_entropy",
    hint={
        "en": "You return minus the right class's probability, with no logarithm. "
        "The loss should be 0 when that probability is 1.",
        "zh-TW": "你回傳的是正確類別機率的相反數，沒有取對數。機率為 1 時，損失應該是 0。",
    },
)
def entropy_no_log(scores, labels):
    return -_chance(scores, labels).mean()


@mistake(
    of="cross_entropy",
    hint={
        "en": "You use the sum of the powers without its logarithm. "
        "Write out ln p as the logarithm of a quotient.",
        "zh-TW": "你用了指數的總和，卻沒有對它取對數。請把 ln p 寫成商的對數再展開。",
    },
)
def entropy_sum_without_log(scores, labels):
    return (np.exp(shared.shifted(scores)).sum(axis=1) - shared.right(shared.shifted(scores), labels)).mean()


@mistake(
    of="cross_entropy",
    hint={
        "en": "You return minus the right class's score and ignore the other classes. "
        "They count through softmax's denominator.",
        "zh-TW": "你回傳的是正確類別分數的相反數，忽略了其他類別。它們會透過 softmax 的分母產生影響。",
    },
)
def entropy_right_score_only(scores, labels):
    return -shared.right(scores, labels).mean()


@mistake(
    of="cross_entropy",
    hint={
        "en": "You take the logarithm of every class's probability, "
        "and one that rounds to 0 gives 0 × infinity. Simplify ln p on paper, so that p is never needed.",
        "zh-TW": "你對每個類別的機率都取對數，只要有一個被捨入成 0，就會出現 0 × 無限大。"
        "請先在紙上化簡 ln p，就完全不必算出 p。",
    },
)
def entropy_one_hot_times_log(scores, labels):
    return -(np.eye(scores.shape[1])[labels] * np.log(reference.softmax(scores))).sum(axis=1).mean()


@mistake(of="cross_entropy", hint=shared.INTEGER_BUFFER)
def entropy_integer_buffer(scores, labels):
    return _entropies(scores, labels).astype(scores.dtype).mean()


@mistake(of="cross_entropy", hint=shared.FLOAT32)
def entropy_in_float32(scores, labels):
    return reference.cross_entropy(scores.astype(np.float32), labels)


@mistake(of="cross_entropy", hint=shared.SHIFTS_IN_PLACE)
def entropy_shifts_in_place(scores, labels):
    scores -= scores.max(axis=1, keepdims=True)
    return reference.cross_entropy(scores, labels)
