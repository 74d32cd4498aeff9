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


def _first_mistake(Z, y, updates):
    w = np.zeros(Z.shape[1])
    for _ in range(updates):
        wrong = _not_positive(Z @ w, y)
        if not wrong.any():
            break
        w += y[wrong.argmax()] * Z[wrong.argmax()]
    return w


def _ridge(Z, y, strength):
    return np.linalg.solve(Z.T @ Z + strength * np.eye(Z.shape[1]), Z.T @ y)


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
    of="predict_in_z",
    hint={
        "en": "Your labels are 1 and 0, and a score of exactly 0 counts as positive. Read again what every "
        "other row gets.",
        "zh-TW": "你的標籤是 1 和 0，而且把 0 分當成正的。請再讀一次其餘各列該得到什麼。",
    },
)
def labels_zero_and_one_from_zero(Z, w):
    return Z @ w >= 0


@mistake(
    of="predict_in_z",
    hint={
        "en": "You return the scores themselves. One step remains: turn each into a label.",
        "zh-TW": "你回傳的是分數本身。還差一步：把每個分數變成標籤。",
    },
)
def returns_scores(Z, w):
    return Z @ w


@mistake(
    of="predict_in_z",
    hint={
        "en": "The two labels have changed places. Which one belongs to a positive score?",
        "zh-TW": "兩種標籤對調了。正的分數該得到哪一個？",
    },
)
def labels_swapped(Z, w):
    return np.where(Z @ w > 0, -1, 1)


@mistake(
    of="predict_in_z",
    hint={
        "en": "Every term gets a label of its own. A row's terms must first be added into one score.",
        "zh-TW": "每一項都各自得到一個標籤。同一列的各項要先加成一個分數。",
    },
)
def terms_not_summed(Z, w):
    return np.where(Z * w > 0, 1, -1)


@mistake(
    of="predict_in_z",
    hint={
        "en": "The terms are added down the columns. Each row is one point, and needs one score.",
        "zh-TW": "各項是沿著行加總的。每一列是一個點，各需要一個分數。",
    },
)
def terms_summed_down_columns(Z, w):
    return np.where((Z * w).sum(axis=0) > 0, 1, -1)


@mistake(
    of="predict_in_z",
    hint={
        "en": "The first column and its weight are left out. The constant counts towards the score too.",
        "zh-TW": "第一行和它的權重被略過了。常數項也要算進分數。",
    },
)
def first_weight_ignored(Z, w):
    return np.where(Z[:, 1:] @ w[1:] > 0, 1, -1)


@mistake(
    of="predict_in_z",
    hint={
        "en": "The first weight is added as it is, whatever the first column holds. Treat every column of "
        "`Z` alike.",
        "zh-TW": "不論第一行的值是多少，第一個權重都被直接加上去。請對 `Z` 的每一行一視同仁。",
    },
)
def first_column_assumed_one(Z, w):
    return np.where(w[0] + Z[:, 1:] @ w[1:] > 0, 1, -1)


@mistake(
    of="predict_in_z",
    hint={
        "en": "The first weight is added once more, on top of the inner product. `Z` already has its "
        "constant column.",
        "zh-TW": "內積之外又多加了一次第一個權重。`Z` 已經含有常數行了。",
    },
)
def bias_counted_twice(Z, w):
    return np.where(Z @ w + w[0] > 0, 1, -1)


@mistake(
    of="predict_in_z",
    hint={
        "en": "Scores between 0 and about 0.5 get -1. A score is not a probability: only its sign matters.",
        "zh-TW": "介於 0 和大約 0.5 之間的分數得到了 -1。分數不是機率，只看正負號。",
    },
)
def threshold_one_half(Z, w):
    return np.where(Z @ w > 0.5, 1, -1)


@mistake(
    of="predict_in_z",
    hint={
        "en": "Positive scores below 1 get -1. Are they cut to integers, or compared with the wrong number?",
        "zh-TW": "小於 1 的正分數得到了 -1。它們是被截成整數了，還是和錯的數比較？",
    },
)
def threshold_one(Z, w):
    return np.where(Z @ w >= 1, 1, -1)


@mistake(
    of="predict_in_z",
    hint={
        "en": "Tiny positive scores get -1. However small, a positive score is positive: no tolerance is "
        "needed.",
        "zh-TW": "極小的正分數得到了 -1。正數再小也是正數，不需要容許誤差。",
    },
)
def tiny_scores_are_zero(Z, w):
    return np.where(Z @ w > 1e-12, 1, -1)


@mistake(
    of="predict_in_z",
    hint={
        "en": "The weights are multiplied along the wrong axis of `Z`. Which of its axes is as long as `w`?",
        "zh-TW": "權重乘到 `Z` 錯的那個軸上了。它的哪個軸和 `w` 一樣長？",
    },
)
def product_in_wrong_order(Z, w):
    return np.where(w @ Z > 0, 1, -1)


@mistake(
    of="predict_in_z",
    hint={
        "en": "A whole array is used as one condition. Each row needs a decision of its own.",
        "zh-TW": "整個陣列被當成一個條件了。每一列都需要各自判斷。",
    },
)
def one_decision_for_all(Z, w):
    return 1 if Z @ w > 0 else -1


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
    of="error_rate",
    hint={
        "en": "You return the number of errors. A rate compares that with the number of points.",
        "zh-TW": "你回傳的是錯誤的個數。錯誤率還要和點的總數相比。",
    },
)
def returns_count(predicted, y):
    return np.sum(predicted != y)


@mistake(
    of="error_rate",
    hint={
        "en": "You return the number of labels that agree. The question asks for the share that differ.",
        "zh-TW": "你回傳的是標籤相同的個數。題目要的是標籤不同的比例。",
    },
)
def returns_agreements(predicted, y):
    return np.sum(predicted == y)


@mistake(
    of="error_rate",
    hint={
        "en": "You return a percentage. The share should lie between 0 and 1.",
        "zh-TW": "你回傳的是百分比。比例應該介於 0 和 1 之間。",
    },
)
def returns_percentage(predicted, y):
    return 100 * np.mean(predicted != y)


@mistake(
    of="error_rate",
    hint={
        "en": "Each error counts twice. How far apart are +1 and -1?",
        "zh-TW": "每個錯誤被算了兩次。+1 和 -1 相差多少？",
    },
)
def errors_count_double(predicted, y):
    return np.mean(np.abs(predicted - y))


@mistake(
    of="error_rate",
    hint={
        "en": "Each error counts four times, as in a mean squared error. Here a label is just right or "
        "wrong.",
        "zh-TW": "每個錯誤被算了四次，就像均方誤差那樣。這裡的標籤只分對與錯。",
    },
)
def errors_count_fourfold(predicted, y):
    return np.mean((predicted - y) ** 2)


@mistake(
    of="error_rate",
    hint={
        "en": "Errors in opposite directions cancel each other. Both kinds should add to the rate.",
        "zh-TW": "方向相反的錯誤互相抵消了。兩種錯誤都應該讓錯誤率增加。",
    },
)
def errors_cancel(predicted, y):
    return np.mean(predicted - y)


@mistake(
    of="error_rate",
    hint={
        "en": "Errors in opposite directions cancel each other. Compare the labels position by position "
        "before you add.",
        "zh-TW": "方向相反的錯誤互相抵消了。請先逐一比較每個位置的標籤，再加總。",
    },
)
def errors_cancel_in_size(predicted, y):
    return abs(np.mean(predicted - y)) / 2


@mistake(
    of="error_rate",
    hint={
        "en": "Only a wrong +1 counts as an error. A wrong -1 is one too.",
        "zh-TW": "只有誤判成 +1 才被算成錯誤。誤判成 -1 也是錯誤。",
    },
)
def only_false_positives(predicted, y):
    return np.mean(predicted > y)


@mistake(
    of="error_rate",
    hint={
        "en": "Only a wrong -1 counts as an error. A wrong +1 is one too.",
        "zh-TW": "只有誤判成 -1 才被算成錯誤。誤判成 +1 也是錯誤。",
    },
)
def only_false_negatives(predicted, y):
    return np.mean(predicted < y)


@mistake(
    of="error_rate",
    hint={
        "en": "The rate is rounded down to a whole number. Check which kind of division you use.",
        "zh-TW": "錯誤率被無條件捨去成整數了。請檢查你用的是哪一種除法。",
    },
)
def rate_rounded_down(predicted, y):
    return np.sum(predicted != y) // len(y)


@mistake(
    of="error_rate",
    hint={
        "en": "The last position is never compared. Check where your loop or slice ends.",
        "zh-TW": "最後一個位置沒有被比較到。請檢查迴圈或切片在哪裡結束。",
    },
)
def last_label_skipped(predicted, y):
    return np.sum(predicted[:-1] != y[:-1]) / len(y)


@mistake(
    of="error_rate",
    hint={
        "en": "The first position is never compared. Check where your loop or slice starts.",
        "zh-TW": "第一個位置沒有被比較到。請檢查迴圈或切片從哪裡開始。",
    },
)
def first_label_skipped(predicted, y):
    return np.sum(predicted[1:] != y[1:]) / len(y)


@mistake(
    of="error_rate",
    hint={
        "en": "Your rate is 1 even when every label agrees. Compare the values position by position.",
        "zh-TW": "即使標籤全部相同，你的錯誤率仍然是 1。請逐一比較每個位置的值。",
    },
)
def always_all_wrong(predicted, y):
    return np.mean(predicted is not y)


@mistake(
    of="error_rate",
    hint={
        "en": "You divide by one fewer than the number of points. Every point counts.",
        "zh-TW": "你的除數比點的個數少 1。每個點都要算進去。",
    },
)
def divided_by_one_fewer(predicted, y):
    return np.sum(predicted != y) / (len(y) - 1)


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
    of="pla",
    hint={
        "en": "You go through the data only once. An update can spoil a row that was right before, and "
        "smaller steps do not prevent that.",
        "zh-TW": "你只把資料走過一遍。一次更新可能弄錯原本分對的列，把步伐縮小也避免不了。",
    },
)
def one_pass_with_small_steps(Z, y):
    return _cyclic(Z, y, passes=1) / 10


@mistake(
    of="pla",
    hint={
        "en": "You stop after the first update. Keep going for as long as any row is a mistake.",
        "zh-TW": "你在第一次更新之後就停了。只要還有任何一列分錯，就要繼續。",
    },
)
def one_update(Z, y):
    return y[0] * Z[0]


@mistake(
    of="pla",
    hint={
        "en": "You stop after ten passes, while mistakes remain. How many updates may these data need?",
        "zh-TW": "還有錯誤，你卻在走完十遍之後就停了。這些資料最多可能需要幾次更新？",
    },
)
def ten_passes(Z, y):
    return _cyclic(Z, y, passes=10)


@mistake(
    of="pla",
    hint={
        "en": "You stop after ten updates, while mistakes remain. How many may these data need?",
        "zh-TW": "還有錯誤，你卻在十次更新之後就停了。這些資料最多可能需要幾次更新？",
    },
)
def ten_updates(Z, y):
    return _first_mistake(Z, y, updates=10)


@mistake(
    of="pla",
    hint={
        "en": "You stop after twenty updates, while mistakes remain. How many may these data need?",
        "zh-TW": "還有錯誤，你卻在二十次更新之後就停了。這些資料最多可能需要幾次更新？",
    },
)
def twenty_updates(Z, y):
    return _first_mistake(Z, y, updates=20)


@mistake(
    of="pla",
    hint={
        "en": "You stop after fifty updates, while mistakes remain. How many may these data need?",
        "zh-TW": "還有錯誤，你卻在五十次更新之後就停了。這些資料最多可能需要幾次更新？",
    },
)
def fifty_updates(Z, y):
    return _first_mistake(Z, y, updates=50)


@mistake(
    of="pla",
    hint={
        "en": "You allow only as many updates as there are rows. One row may need correcting many times.",
        "zh-TW": "你允許的更新次數只和列數一樣多。同一列可能需要修正很多次。",
    },
)
def one_update_per_row(Z, y):
    return _first_mistake(Z, y, updates=len(Z))


@mistake(
    of="pla",
    hint={
        "en": "A score of exactly 0 passes as right for the label -1. In training, it is a mistake for "
        "either label.",
        "zh-TW": "標籤為 -1 時，恰好 0 分被當成分對了。訓練時，不論哪種標籤，0 分都算錯誤。",
    },
)
def zero_right_for_crosses(Z, y):
    return _cyclic(Z, y, is_mistake=lambda score, label: (score > 0) != (label > 0))


@mistake(
    of="pla",
    hint={
        "en": "A score of exactly 0 passes as right for the label +1. In training, it is a mistake for "
        "either label.",
        "zh-TW": "標籤為 +1 時，恰好 0 分被當成分對了。訓練時，不論哪種標籤，0 分都算錯誤。",
    },
)
def zero_right_for_circles(Z, y):
    return _cyclic(Z, y, is_mistake=lambda score, label: (score >= 0) != (label > 0))


@mistake(
    of="pla",
    hint={
        "en": "These are the least-squares weights. They bring the scores near the labels on the whole, but "
        "may leave a row on the wrong side.",
        "zh-TW": "這是最小平方法的權重。它讓分數整體上接近標籤，卻可能把某一列留在錯的一側。",
    },
)
def regression_for_pla(Z, y):
    return reference.least_squares(Z, y)


@mistake(
    of="pla",
    hint={
        "en": "Your weights add up every row once, right or wrong. PLA corrects only mistakes, and looks "
        "again after each.",
        "zh-TW": "你的權重是把每一列不論對錯各加一次。PLA 只修正錯誤，而且每次修正後都會重新檢查。",
    },
)
def every_row_added_once(Z, y):
    return y @ Z


@mistake(
    of="pla",
    hint={
        "en": "Your weights are the mean of the rows, each times its label. PLA corrects only mistakes, and "
        "looks again after each.",
        "zh-TW": "你的權重是各列乘上標籤後的平均。PLA 只修正錯誤，而且每次修正後都會重新檢查。",
    },
)
def mean_of_rows(Z, y):
    return y @ Z / len(Z)


@mistake(
    of="pla",
    hint={
        "en": "You return one weight too many, as if a constant column had been added. Use the columns of "
        "`Z` as they are.",
        "zh-TW": "你多回傳了一個權重，像是另外加了常數行。請直接使用 `Z` 原有的各行。",
    },
)
def extra_constant_column(Z, y):
    return _cyclic(np.column_stack([np.ones(len(Z)), Z]), y)


@mistake(
    of="pla",
    hint={
        "en": "The weights were learned beside a separate bias, which is then left out. Use the columns of "
        "`Z` as they are.",
        "zh-TW": "權重是和另一個偏差項一起學出來的，回傳時卻少了它。請直接使用 `Z` 原有的各行。",
    },
)
def separate_bias(Z, y):
    return _cyclic(np.column_stack([np.ones(len(Z)), Z]), y)[1:]


@mistake(
    of="pla",
    hint={
        "en": "The weights are an array of integers, which cannot take a fractional update. Check the dtype "
        "that they start with.",
        "zh-TW": "權重是整數陣列，加不進帶小數的更新。請檢查它一開始的 dtype。",
    },
)
def integer_weights(Z, y):
    w = np.zeros(Z.shape[1], dtype=int)
    w += y[0] * Z[0]
    return w


@mistake(
    of="pla",
    hint={
        "en": "Your function changes `Z`. A row of `Z` is a view, so an operator such as `+=` or `*=` "
        "writes into the caller's array.",
        "zh-TW": "你的函式改動了 `Z`。`Z` 的一列只是視圖（view），"
        "所以 `+=`、`*=` 這類運算子會直接寫入呼叫者的陣列。",
    },
)
def changes_rows(Z, y):
    Z *= y[:, None]
    return _cyclic(Z, np.ones(len(Z)))


@mistake(
    of="pla",
    hint={
        "en": "You stop after twenty passes, while mistakes remain. How many updates may these data need?",
        "zh-TW": "還有錯誤，你卻在走完二十遍之後就停了。這些資料最多可能需要幾次更新？",
    },
)
def twenty_passes(Z, y):
    return _cyclic(Z, y, passes=20)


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
        "en": "You return the fitted scores, one for each row. The question asks for the weights that give "
        "them.",
        "zh-TW": "你回傳的是每一列擬合出的分數。題目要的是算出這些分數的權重。",
    },
)
def returns_fitted_scores(Z, y):
    return Z @ reference.least_squares(Z, y)


@mistake(
    of="least_squares",
    hint={
        "en": "Your method needs a square matrix, and `Z` may have more rows than columns. Which matrix in "
        "the normal equations is square?",
        "zh-TW": "你的方法需要方陣，但 `Z` 的列數可以比行數多。正規方程式裡的哪個矩陣是方陣？",
    },
)
def solves_as_if_square(Z, y):
    return np.linalg.solve(Z, y)


@mistake(
    of="least_squares",
    hint={
        "en": "You return the right-hand side of the normal equations. They still have to be solved.",
        "zh-TW": "你回傳的是正規方程式的右邊。這個方程式還沒有解。",
    },
)
def inverse_left_out(Z, y):
    return Z.T @ y


@mistake(
    of="least_squares",
    hint={
        "en": "You multiply by ZᵀZ where the normal equations need it undone. How do you move a matrix to "
        "the other side?",
        "zh-TW": "你乘上了 ZᵀZ，但正規方程式需要的是消去它。矩陣要怎麼移到等號的另一邊？",
    },
)
def multiplied_instead_of_solved(Z, y):
    return Z.T @ Z @ Z.T @ y


@mistake(
    of="least_squares",
    hint={
        "en": "ZᵀZ is inverted entry by entry. The inverse of a matrix is not the reciprocal of each entry.",
        "zh-TW": "ZᵀZ 是逐個元素取倒數的。反矩陣並不是每個元素的倒數。",
    },
)
def elementwise_inverse(Z, y):
    return (Z.T @ Z) ** -1 @ Z.T @ y


@mistake(
    of="least_squares",
    hint={
        "en": "Each weight is fitted as if its column were the only one. The columns overlap, so they must "
        "be fitted together.",
        "zh-TW": "每個權重都是單獨擬合的，彷彿只有它那一行。各行彼此相關，必須一起擬合。",
    },
)
def columns_fitted_separately(Z, y):
    return Z.T @ y / (Z**2).sum(axis=0)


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


@mistake(
    of="least_squares",
    hint={
        "en": "The weights are fitted with a separate intercept, as happens when the data are centred. Use "
        "the columns of `Z` as they are.",
        "zh-TW": "權重是連同另一個截距一起擬合的，就像先把資料置中那樣。請直接使用 `Z` 原有的各行。",
    },
)
def data_centred(Z, y):
    return reference.least_squares(Z - Z.mean(axis=0), y - y.mean())


@mistake(
    of="least_squares",
    hint={
        "en": "The targets are replaced by their signs. `y` may hold any numbers, not only labels.",
        "zh-TW": "目標值被換成它們的正負號了。`y` 可以是任何數，不只是標籤。",
    },
)
def targets_made_labels(Z, y):
    return reference.least_squares(Z, np.sign(y))


@mistake(
    of="least_squares",
    hint={
        "en": "You return only the signs of the weights. Signs are for classifying, which comes later.",
        "zh-TW": "你只回傳了權重的正負號。取正負號是之後分類時才做的事。",
    },
)
def returns_signs_of_weights(Z, y):
    return np.sign(reference.least_squares(Z, y))


@mistake(
    of="least_squares",
    hint={
        "en": "Your weights are shrunk by a penalty on their size. The question minimises the squared error "
        "alone.",
        "zh-TW": "你的權重被懲罰項縮小了。題目只要求最小化平方誤差。",
    },
)
def ridge_penalty(Z, y):
    return _ridge(Z, y, 1)


@mistake(
    of="least_squares",
    hint={
        "en": "A small number added to the diagonal shrinks your weights. It is not small beside small "
        "data, and these equations are safe without it.",
        "zh-TW": "加在對角線上的小數字讓權重縮小了。資料很小時它就不算小，而且這裡的方程式不加也很穩定。",
    },
)
def small_ridge_penalty(Z, y):
    return _ridge(Z, y, 1e-6)


@mistake(
    of="least_squares",
    hint={
        "en": "A tiny number added to the diagonal shrinks your weights. It is not tiny beside tiny data, "
        "and these equations are safe without it.",
        "zh-TW": "加在對角線上的極小數字讓權重縮小了。資料極小時它就不算小，而且這裡的方程式不加也很穩定。",
    },
)
def tiny_ridge_penalty(Z, y):
    return _ridge(Z, y, 1e-8)
