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
        "en": "You include the right class, and add the rows up. "
        "Only wrong classes count, and the rows are averaged.",
        "zh-TW": "你把正確類別也算進去，又把各列加總。只有錯誤的類別才算數，而且各列要取平均。",
    },
)
def hinge_counts_right_class_and_sums(scores, labels, margin=1.0):
    return np.maximum(0, shared.leads(scores, labels) + margin).sum()


@mistake(
    of="hinge_loss",
    hint={
        "en": "You average over every score, the right class's included. "
        "Add up a row's wrong classes first, and then average the rows.",
        "zh-TW": "你對所有分數取平均，連正確類別也算在內。請先加總一列中的錯誤類別，再對各列取平均。",
    },
)
def hinge_mean_of_everything(scores, labels, margin=1.0):
    return np.maximum(0, shared.leads(scores, labels) + margin).mean()


@mistake(
    of="hinge_loss",
    hint={
        "en": "You take the right class's term away only once for the whole batch. Every row has one.",
        "zh-TW": "整個批次你只扣掉了一次正確類別那一項。每一列都有一項。",
    },
)
def hinge_subtracts_margin_once(scores, labels, margin=1.0):
    return (np.maximum(0, shared.leads(scores, labels) + margin).sum() - margin) / len(scores)


@mistake(
    of="hinge_loss",
    hint={
        "en": "You skip the class whose index equals the row's. The class to skip is the row's label.",
        "zh-TW": "你跳過的是索引與列號相同的類別。該跳過的是那一列的標籤。",
    },
)
def hinge_skips_diagonal(scores, labels, margin=1.0):
    return (
        (np.maximum(0, shared.leads(scores, labels) + margin) * (1 - np.eye(*scores.shape)))
        .sum(axis=1)
        .mean()
    )


@mistake(
    of="hinge_loss",
    hint={
        "en": "You set the right class's score to 0, but it still enters the sum. "
        "It is the term that has to go.",
        "zh-TW": "你把正確類別的分數設成 0，但它仍然被算進總和。該去掉的是那一項本身。",
    },
)
def hinge_clears_score(scores, labels, margin=1.0):
    others = scores * (np.arange(scores.shape[1]) != labels[:, None])
    return np.maximum(0, others - shared.right(scores, labels)[:, None] + margin).sum(axis=1).mean()


@mistake(
    of="hinge_loss",
    hint={
        "en": "With integer scores, you store a value that an integer array cannot hold, such as infinity. "
        "Decide on the dtype first.",
        "zh-TW": "分數是整數時，你存入了整數陣列裝不下的值，例如無限大。請先決定型別。",
    },
)
def hinge_infinity_in_integers(scores, labels, margin=1.0):
    leads = shared.leads(scores, labels)
    leads[np.arange(len(scores)), labels] = -np.inf
    return np.maximum(0, leads + margin).sum(axis=1).mean()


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
        "en": "You remove the right class's term twice, so the loss is too low by the margin. "
        "Either skip it or subtract it.",
        "zh-TW": "你把正確類別那一項去掉了兩次，損失就少了一個 margin。跳過它或減掉它，擇一即可。",
    },
)
def hinge_removes_right_class_twice(scores, labels, margin=1.0):
    return reference.hinge_loss(scores, labels, margin) - margin


@mistake(
    of="hinge_loss",
    hint={
        "en": "You replace a margin of 0 with the default. In Python 0 is falsy, but it is a valid margin.",
        "zh-TW": "你把 0 這個 margin 換成了預設值。0 在 Python 裡被視為假，但它是合法的 margin。",
    },
)
def hinge_zero_margin_means_default(scores, labels, margin=1.0):
    return reference.hinge_loss(scores, labels, margin or 1.0)


@mistake(
    of="hinge_loss",
    hint={
        "en": "Your margin is 0 when the caller leaves it out. Compare your signature with the question's.",
        "zh-TW": "呼叫者沒有給 margin 時，你用的是 0。請對照題目的函式簽名。",
    },
)
def hinge_wrong_default(scores, labels, margin=0.0):
    return reference.hinge_loss(scores, labels, margin)


@mistake(
    of="hinge_loss",
    hint={
        "en": "Your function fails when `margin` is left out. Compare your signature with the question's.",
        "zh-TW": "沒有給 `margin` 時，你的函式會出錯。請對照題目的函式簽名。",
    },
)
def hinge_no_default(scores, labels, margin):
    return reference.hinge_loss(scores, labels, margin)


@mistake(
    of="hinge_loss",
    hint={
        "en": "You never add the margin. The right class has to win by that much, not merely win.",
        "zh-TW": "你沒有加上 margin。正確類別不只要贏，還要贏那麼多。",
    },
)
def hinge_no_margin(scores, labels, margin=1.0):
    return reference.hinge_loss(scores, labels, 0.0)


@mistake(
    of="hinge_loss",
    hint={
        "en": "You subtract the margin, which forgives a wrong class for leading. "
        "It should make the demand stricter.",
        "zh-TW": "你減去了 margin，等於容許錯誤的類別領先。它應該讓要求更嚴格才對。",
    },
)
def hinge_subtracts_margin(scores, labels, margin=1.0):
    return reference.hinge_loss(scores, labels, -margin)


@mistake(
    of="hinge_loss",
    hint={
        "en": "You cut the margin down to an integer. It may be a fraction.",
        "zh-TW": "你把 margin 截成整數了。它可以有小數。",
    },
)
def hinge_whole_margin(scores, labels, margin=1.0):
    return reference.hinge_loss(scores, labels, int(margin))


@mistake(
    of="hinge_loss",
    hint={
        "en": "You add the margin after taking max(0, ...), so even a class far behind costs something. "
        "It belongs inside.",
        "zh-TW": "你在取 max(0, ...) 之後才加上 margin，連遠遠落後的類別也有代價。它應該放在裡面。",
    },
)
def hinge_margin_outside(scores, labels, margin=1.0):
    return reference.hinge_loss(scores, labels, 0.0) + margin * (scores.shape[1] - 1)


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
        "en": "You take max(0, ...) of a row's total, after its terms have cancelled. "
        "Each wrong class is clamped on its own.",
        "zh-TW": "你對一列的總和取 max(0, ...)，那時各項早已互相抵消。每個錯誤類別都要各自處理。",
    },
)
def hinge_clamps_the_sum(scores, labels, margin=1.0):
    return np.maximum(0, _terms(scores, labels, margin).sum(axis=1)).mean()


@mistake(
    of="hinge_loss",
    hint={
        "en": "You keep the negative terms and drop the positive ones. Check which of min and max you need.",
        "zh-TW": "你保留了負的項，卻丟掉正的項。檢查你需要的是 min 還是 max。",
    },
)
def hinge_keeps_negative_terms(scores, labels, margin=1.0):
    return np.minimum(0, _terms(scores, labels, margin)).sum(axis=1).mean()


@mistake(
    of="hinge_loss",
    hint={
        "en": "You take absolute values, so a class far behind is charged too. "
        "A margin that is met costs nothing.",
        "zh-TW": "你取了絕對值，遠遠落後的類別也被計入代價。達到 margin 的類別不該有代價。",
    },
)
def hinge_absolute(scores, labels, margin=1.0):
    return np.abs(_terms(scores, labels, margin)).sum(axis=1).mean()


@mistake(
    of="hinge_loss",
    hint={
        "en": "You square each shortfall. This loss grows in a straight line.",
        "zh-TW": "你把每個不足的量平方了。這個損失是線性增加的。",
    },
)
def hinge_squared(scores, labels, margin=1.0):
    return np.square(_shortfalls(scores, labels, margin)).sum(axis=1).mean()


@mistake(
    of="hinge_loss",
    hint={
        "en": "You charge only the worst wrong class of each row. Every wrong class adds its shortfall.",
        "zh-TW": "每一列你只計算最嚴重的那個錯誤類別。每個錯誤類別不足的量都要加進來。",
    },
)
def hinge_worst_class_only(scores, labels, margin=1.0):
    return _shortfalls(scores, labels, margin).max(axis=1).mean()


@mistake(
    of="hinge_loss",
    hint={
        "en": "You count the classes that miss the margin. The loss adds up by how much they miss it.",
        "zh-TW": "你數的是有幾個類別沒達到 margin。損失要加總的是它們差了多少。",
    },
)
def hinge_counts_violations(scores, labels, margin=1.0):
    return (_shortfalls(scores, labels, margin) > 0).sum(axis=1).mean()


@mistake(
    of="hinge_loss",
    hint={
        "en": "You charge only the classes that beat the right one. "
        "A class that trails by less than the margin costs something too.",
        "zh-TW": "你只計算分數超過正確類別的那些類別。落後不到一個 margin 的類別也有代價。",
    },
)
def hinge_only_higher_scores(scores, labels, margin=1.0):
    return (_shortfalls(scores, labels, margin) * (shared.leads(scores, labels) > 0)).sum(axis=1).mean()


@mistake(
    of="hinge_loss",
    hint={
        "en": "You recognise the right class by its value, "
        "so a wrong class with an equal score is skipped too. Go by the index.",
        "zh-TW": "你用數值來辨認正確類別，分數相同的錯誤類別也就被跳過了。請改用索引。",
    },
)
def hinge_skips_equal_scores(scores, labels, margin=1.0):
    return (_shortfalls(scores, labels, margin) * (shared.leads(scores, labels) != 0)).sum(axis=1).mean()


@mistake(of="hinge_loss", hint=shared.SUMS_ROWS)
def hinge_sums_rows(scores, labels, margin=1.0):
    return _shortfalls(scores, labels, margin).sum()


@mistake(of="hinge_loss", hint=shared.DIVIDES_BY_ALL)
def hinge_divides_by_all(scores, labels, margin=1.0):
    return _shortfalls(scores, labels, margin).mean()


@mistake(of="hinge_loss", hint=shared.DIVIDES_BY_CLASSES)
def hinge_divides_by_classes(scores, labels, margin=1.0):
    return _shortfalls(scores, labels, margin).sum(axis=0).mean()


@mistake(
    of="hinge_loss",
    hint={
        "en": "You average over the wrong classes. "
        "Within a row they are added up; only the rows are averaged.",
        "zh-TW": "你對錯誤的類別取了平均。同一列裡要加總，只有列與列之間才取平均。",
    },
)
def hinge_averages_wrong_classes(scores, labels, margin=1.0):
    return reference.hinge_loss(scores, labels, margin) / max(scores.shape[1] - 1, 1)


@mistake(of="hinge_loss", hint=shared.FIRST_ROW)
def hinge_first_row(scores, labels, margin=1.0):
    return _shortfalls(scores, labels, margin)[0].sum()


@mistake(of="hinge_loss", hint=shared.LAST_ROW)
def hinge_last_row(scores, labels, margin=1.0):
    return _shortfalls(scores, labels, margin)[-1].sum() / len(scores)


@mistake(of="hinge_loss", hint=shared.LOST_AXIS)
def hinge_loses_axis(scores, labels, margin=1.0):
    shortfalls = np.maximum(0, scores - shared.right(scores, labels) + margin)
    shortfalls[np.arange(len(scores)), labels] = 0
    return shortfalls.sum() / len(scores)


@mistake(
    of="hinge_loss",
    hint={
        "en": "You clear every label's column in every row. "
        "Each row skips only its own label, so pair the row indices with the labels.",
        "zh-TW": "你在每一列都清掉了所有標籤對應的行。每一列只該跳過自己的標籤，所以要把列索引和標籤配成對。",
    },
)
def hinge_clears_columns(scores, labels, margin=1.0):
    shortfalls = _shortfalls(scores, labels, margin)
    shortfalls[:, labels] = 0
    return shortfalls.sum(axis=1).mean()


@mistake(of="hinge_loss", hint=shared.LABELS_FROM_ONE)
def hinge_labels_from_one(scores, labels, margin=1.0):
    return reference.hinge_loss(scores, labels - 1, margin)


@mistake(of="hinge_loss", hint=shared.PREDICTED_CLASS)
def hinge_predicted_class(scores, labels, margin=1.0):
    return reference.hinge_loss(scores, scores.argmax(axis=1), margin)


@mistake(
    of="hinge_loss",
    hint={
        "en": "You apply softmax first. The hinge loss works on the raw scores.",
        "zh-TW": "你先套用了 softmax。hinge 損失直接使用原始分數。",
    },
)
def hinge_on_probabilities(scores, labels, margin=1.0):
    return reference.hinge_loss(reference.softmax(scores), labels, margin)


@mistake(of="hinge_loss", hint=shared.INTEGER_BUFFER)
def hinge_integer_buffer(scores, labels, margin=1.0):
    return _shortfalls(scores, labels, margin).astype(scores.dtype).sum(axis=1).mean()


@mistake(of="hinge_loss", hint=shared.INTEGER_IN_PLACE)
def hinge_integer_in_place(scores, labels, margin=1.0):
    terms = shared.leads(scores, labels)
    terms += margin
    return np.maximum(0, terms).sum(axis=1).mean() - margin


@mistake(of="hinge_loss", hint=shared.FLOAT32)
def hinge_in_float32(scores, labels, margin=1.0):
    return reference.hinge_loss(scores.astype(np.float32), labels, margin)


@mistake(of="hinge_loss", hint=shared.SHIFTS_IN_PLACE)
def hinge_shifts_in_place(scores, labels, margin=1.0):
    scores -= shared.right(scores, labels)[:, None]
    return reference.hinge_loss(scores, labels, margin)
