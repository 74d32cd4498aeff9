"""Known mistakes: wrong answers, each with the hint for a student whose answer behaves the same."""

from collections import Counter
from functools import reduce

import numpy as np
import reference

from fenshu.course import mistake

UINT8_WRAPS = {
    "en": "Your subtraction happens in `uint8`, where 3 - 5 wraps round to 254. "
    "Think about when the dtype has to change.",
    "zh-TW": "你的減法是用 `uint8` 算的，3 - 5 會繞回成 254。想想看應該在哪一步之前轉換型別。",
}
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
FLOAT32 = {
    "en": "You compute in `float32`, which keeps only about seven digits. "
    "Large values that lie close together need more.",
    "zh-TW": "你用 `float32` 計算，它只有大約七位有效數字。很大又很接近的數值需要更高的精度。",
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
TIE_TO_NEAREST = {
    "en": "When votes are tied, you pick the label with the nearest neighbour. "
    "Read the rule for tied votes again.",
    "zh-TW": "票數平手時，你選了擁有最近鄰居的標籤。請再讀一次票數平手的規則。",
}
TIE_TO_LARGEST = {
    "en": "When votes are tied, you pick the largest label. Read the rule for tied votes again.",
    "zh-TW": "票數平手時，你選了最大的標籤。請再讀一次票數平手的規則。",
}
UNSTABLE = {
    "en": "Of equal distances, you do not always take the lower index first. "
    "NumPy's default sort and its partition may reorder equal values: look up what a stable sort is.",
    "zh-TW": "距離相同時，你不一定先取索引較小的。"
    "NumPy 預設的排序和 partition 可能打亂相等的值，查查看什麼是穩定排序。",
}
UNSTABLE_AND_NEAREST = {
    "en": "You miss both rules for ties: equal distances are not always taken by lower index, "
    "and a tied vote does not always go to the smallest label. Mend them one at a time.",
    "zh-TW": "兩條平手規則你都沒有遵守：距離相同時不一定先取索引較小的，票數平手時也不一定選最小的標籤。"
    "請一次修正一條。",
}
TIE_BY_LABEL = {
    "en": "Of equal distances, you take the smaller label first. There it is the index that decides.",
    "zh-TW": "距離相同時，你先取標籤較小的。這時該看的是索引。",
}
FARTHEST = {
    "en": "You let far neighbours vote instead of the nearest. A small distance means similar.",
    "zh-TW": "你讓遠的鄰居投票，而不是最近的。距離小才代表相似。",
}
NEAREST_ONLY = {
    "en": "You return the nearest neighbour's label, whatever `k` is. All k neighbours have a vote.",
    "zh-TW": "不論 `k` 是多少，你都回傳最近那個鄰居的標籤。k 個鄰居每個都有一票。",
}
AVERAGES_LABELS = {
    "en": "You average the labels. They are names, not amounts, so count them.",
    "zh-TW": "你對標籤取了平均。標籤是名稱而不是數量，應該計票。",
}
NOT_TRANSPOSED = {
    "en": "You multiply by `W` as it stands, but each of its rows holds the weights of one output. "
    "Write down the shapes: which axes have to meet?",
    "zh-TW": "你直接乘上 `W`，但它的每一列才是一個輸出的權重。把形狀寫下來：哪兩個軸必須對上？",
}
COLUMN_FORMULA = {
    "en": "You use the formula for one input as a column, but `X` holds one input per row. "
    "Write down the shapes: which axes have to meet?",
    "zh-TW": "你套用了把單一輸入當成一行的公式，但 `X` 是每一列一個輸入。把形狀寫下來：哪兩個軸必須對上？",
}
GUESSES_LAYOUT = {
    "en": "You guess from its shape which way round `W` is, and guess wrong when it is square. "
    "Its rows are always the outputs.",
    "zh-TW": "你從形狀去猜 `W` 的方向，遇到方陣就猜錯了。它的列永遠對應輸出。",
}
BIAS_PER_ROW = {
    "en": "You add the biases down the rows, one to each input. "
    "Each belongs to one output, which is a column.",
    "zh-TW": "你把偏差逐列加到每個輸入上。每個偏差屬於一個輸出，也就是一行。",
}
NO_SHIFT = {
    "en": "You exponentiate the scores as they are, which overflows or vanishes far from zero. "
    "What can you do to a row without changing its probabilities?",
    "zh-TW": "你直接對分數取指數，分數遠離零時就會溢位或變成 0。對一列分數做什麼事，不會改變它的機率？",
}
ONE_SHIFT = {
    "en": "You shift all rows by the same amount, so a row far below the others vanishes. "
    "Each row needs its own shift.",
    "zh-TW": "你把所有列平移同樣的量，遠低於其他列的那一列就全變成 0。每一列都需要自己的平移量。",
}
WEAK_SHIFT = {
    "en": "Your shift can leave scores far above zero, where `exp` overflows. "
    "Which shift makes sure that none is positive?",
    "zh-TW": "你平移之後仍可能有遠大於零的分數，`exp` 就會溢位。怎樣平移才能保證沒有任何分數是正的？",
}
COLUMNS = {
    "en": "You normalise down the columns, across images. "
    "Each row is one image, and its classes share a total of 1.",
    "zh-TW": "你沿著行做正規化，跨越了不同的影像。每一列是一張影像，它的各類別總和才是 1。",
}
WHOLE_MATRIX = {
    "en": "You normalise over the whole matrix. Each row is one image, and needs a total of 1 to itself.",
    "zh-TW": "你對整個矩陣做正規化。每一列是一張影像，各自的總和都要是 1。",
}
LOST_AXIS = {
    "en": "Your value for each row is broadcast along the wrong axis. "
    "A reduction drops its axis unless you keep it: compare the shapes (N,) and (N, 1).",
    "zh-TW": "你每一列的值沿著錯誤的軸廣播了。"
    "歸約運算會去掉那個軸，除非你特別保留；比較一下 (N,) 和 (N, 1) 這兩種形狀。",
}
CLIPS = {
    "en": "You clip the scores, which changes the gaps between them. "
    "Only the gaps matter, so keep them and move the whole row.",
    "zh-TW": "你截斷了分數，它們之間的差距就變了。重要的只有差距，所以請保留差距，平移整列。",
}
SHIFTS_IN_PLACE = {
    "en": "You change `scores`, which belongs to the caller. "
    "Operators such as `-=` write into the array itself.",
    "zh-TW": "你改動了 `scores`，而它屬於呼叫者。`-=` 這類運算子會直接寫入原本的陣列。",
}
INTEGER_BUFFER = {
    "en": "With integer scores you store fractions in an integer array, which cuts them off. "
    "An array made like `scores` takes its dtype too.",
    "zh-TW": "分數是整數時，你把小數存進整數陣列，小數部分就被截掉了。"
    "仿照 `scores` 建立的陣列也會沿用它的型別。",
}
INTEGER_IN_PLACE = {
    "en": "With integer scores, an in-place step has to write floats into an integer array, and fails. "
    "Decide on the dtype first.",
    "zh-TW": "分數是整數時，某個就地運算必須把浮點數寫進整數陣列，因而失敗。請先決定型別。",
}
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
SUMS_ROWS = {
    "en": "You add up the rows' losses. "
    "The question asks for their mean, which does not grow with the batch.",
    "zh-TW": "你把各列的損失加總了。題目要的是平均，它不會隨批次大小而增加。",
}
DIVIDES_BY_ALL = {
    "en": "You divide by N × C, the number of scores. The mean runs over the N rows only.",
    "zh-TW": "你除以的是 N × C，也就是分數的個數。平均只針對 N 列。",
}
DIVIDES_BY_CLASSES = {
    "en": "You divide by the number of classes. The mean runs over the rows.",
    "zh-TW": "你除以的是類別數。平均是針對各列來取。",
}
LABELS_FROM_ONE = {
    "en": "You look one column to the left of the right class. Labels start at 0.",
    "zh-TW": "你取的是正確類別左邊的那一行。標籤從 0 開始。",
}
FIRST_ROW = {
    "en": "You return the loss of the first row alone. Is your `return` inside the loop?",
    "zh-TW": "你只回傳了第一列的損失。你的 `return` 是不是寫在迴圈裡？",
}
PREDICTED_CLASS = {
    "en": "You use the highest score in place of the right class's. The loss has to look at `labels`.",
    "zh-TW": "你用最高的分數取代了正確類別的分數。損失必須參考 `labels`。",
}
LAST_ROW = {
    "en": "Only the last row's loss reaches your total. Do you reset or overwrite it inside the loop?",
    "zh-TW": "只有最後一列的損失進入你的總和。你是不是在迴圈裡把它歸零或覆蓋了？",
}
VECTORIZE = {
    "en": "Your ReLU cuts its results down to integers when the first value is negative. "
    "`np.vectorize` takes its dtype from the first result.",
    "zh-TW": "第一個值是負數時，你的 ReLU 會把結果截成整數。`np.vectorize` 是依第一個結果來決定型別的。",
}
RETURNS_EARLY = {
    "en": "You stop after the first layer. Is your `return` inside the loop?",
    "zh-TW": "你在第一層之後就停止了。你的 `return` 是不是寫在迴圈裡？",
}
ZERO_AND_ONE = {
    "en": "Your network gives exactly 0 on (0, 0) and (1, 1), and 0 is not negative. "
    "Which parameter moves all four outputs together?",
    "zh-TW": "你的網路在 (0, 0) 和 (1, 1) 的輸出恰好是 0，而 0 不是負數。哪一個參數可以同時移動四個輸出？",
}


def _gaps(a, b):
    return a.astype(float) - b.astype(float)


def _totals(images):
    return images.reshape(len(images), -1).sum(axis=1, dtype=float)


def _l1_table(train_x, queries):
    return [_totals(np.abs(_gaps(train_x, query))) for query in queries]


def _order(distances):
    return np.argsort(distances, kind="stable")


def _voters(distances, labels, k):
    return labels[_order(distances)[:k]]


def _winner(voters):
    return np.bincount(voters).argmax()


def _first_of_tied(voters):
    return Counter(voters.tolist()).most_common(1)[0][0]


def _count_in_table(voters, length):
    votes = np.zeros(length)
    for label in voters:
        votes[label] += 1
    return votes.argmax()


def _shares(values):
    return values / values.sum(axis=-1, keepdims=True)


def _shifted(scores):
    return scores - scores.max(axis=-1, keepdims=True)


def _log_softmax(scores):
    return _shifted(scores) - np.log(np.exp(_shifted(scores)).sum(axis=-1, keepdims=True))


def _right(table, labels):
    return table[np.arange(len(labels)), labels]


def _chance(scores, labels):
    return _right(reference.softmax(scores), labels)


def _entropies(scores, labels):
    return -_right(_log_softmax(scores), labels)


def _floored(scores, labels, floor):
    return -np.log(np.maximum(_chance(scores, labels), floor)).mean()


def _leads(scores, labels):
    return scores - _right(scores, labels)[:, None]


def _terms(scores, labels, margin):
    return (_leads(scores, labels) + margin) * (np.arange(scores.shape[1]) != labels[:, None])


def _shortfalls(scores, labels, margin):
    return np.maximum(0, _terms(scores, labels, margin))


def _run(X, layers, activation=reference.relu, linear=reference.linear_scores):
    for W, b in layers[:-1]:
        X = activation(linear(X, W, b))
    return linear(X, *layers[-1])


def _relu_after(X, layers, positions):
    for position, (W, b) in enumerate(layers):
        X = reference.relu(X @ W.T + b) if position in positions else X @ W.T + b
    return X


def _two_units(hidden_weights, hidden_biases, weights, bias):
    return [(np.array(hidden_weights), np.array(hidden_biases)), (np.array([weights]), np.array([bias]))]


@mistake(of="l1_distance", hint=UINT8_WRAPS)
def l1_wraps_in_uint8(a, b):
    return np.abs(a - b).sum()


@mistake(of="l1_distance", hint=UINT8_WRAPS)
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


@mistake(of="l1_distance", hint=FLOAT32)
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
    return int(np.abs(_gaps(a, b)).sum())


@mistake(
    of="l1_distance",
    hint={
        "en": "You add up signed differences, so they cancel each other. "
        "A distance counts a gap in either direction.",
        "zh-TW": "你加總的是帶正負號的差，它們會互相抵消。不論差距朝哪個方向，距離都要算進去。",
    },
)
def l1_signed(a, b):
    return _gaps(a, b).sum()


@mistake(
    of="l1_distance",
    hint={
        "en": "You take the absolute value of the total, after the differences have cancelled. "
        "Which step has to come first?",
        "zh-TW": "你是對總和取絕對值，那時差值早已互相抵消。哪一步應該先做？",
    },
)
def l1_abs_of_sum(a, b):
    return abs(_gaps(a, b).sum())


@mistake(
    of="l1_distance",
    hint={
        "en": "You take the absolute values of the images and then subtract. "
        "It is the differences that must not be negative.",
        "zh-TW": "你先對影像取絕對值才相減。不能是負數的應該是差值。",
    },
)
def l1_abs_of_each_image(a, b):
    return _gaps(np.abs(a), np.abs(b)).sum()


@mistake(
    of="l1_distance",
    hint={
        "en": "You drop the values' signs before subtracting, so -2 and 2 count as equal. "
        "How far apart are they really?",
        "zh-TW": "你在相減之前就去掉了正負號，-2 和 2 被當成相同。它們實際上差多少？",
    },
)
def l1_ignores_signs(a, b):
    return np.abs(_gaps(np.abs(a), np.abs(b))).sum()


@mistake(
    of="l1_distance",
    hint={
        "en": "You count only the places where `a` is larger than `b`. "
        "A distance is the same in both directions.",
        "zh-TW": "你只計算了 `a` 比 `b` 大的位置。距離從兩個方向看都應該一樣。",
    },
)
def l1_one_direction(a, b):
    return np.maximum(_gaps(a, b), 0).sum()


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
    return np.square(_gaps(a, b)).sum()


@mistake(
    of="l1_distance",
    hint={
        "en": "You take a square root of the total. Only L2 needs one, to undo its squares.",
        "zh-TW": "你對總和開了根號。只有 L2 需要開根號，用來抵消平方。",
    },
)
def l1_takes_root(a, b):
    return np.sqrt(np.abs(_gaps(a, b)).sum())


@mistake(
    of="l1_distance",
    hint={
        "en": "You return the average difference. The distance is their total.",
        "zh-TW": "你回傳的是差值的平均。距離是它們的總和。",
    },
)
def l1_averages(a, b):
    return np.abs(_gaps(a, b)).mean()


@mistake(
    of="l1_distance",
    hint={
        "en": "You return only the largest difference. Every value contributes to the distance.",
        "zh-TW": "你只回傳了最大的差值。每一個值都要算進距離。",
    },
)
def l1_largest_gap(a, b):
    return np.abs(_gaps(a, b)).max()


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
    return np.abs(_gaps(a, b)).sum(axis=0)


@mistake(of="l1_distance", hint=ONE_AXIS)
def l1_last_axis_only(a, b):
    return np.abs(_gaps(a, b)).sum(axis=-1)


@mistake(of="l1_distance", hint=ONE_AXIS)
def l1_second_axis_only(a, b):
    return np.abs(_gaps(a, b)).sum(axis=1)


@mistake(of="l1_distance", hint=MATRIX_NORM)
def l1_matrix_norm_in_uint8(a, b):
    return np.linalg.norm(a - b, 1)


@mistake(of="l1_distance", hint=MATRIX_NORM)
def l1_matrix_norm(a, b):
    return np.linalg.norm(_gaps(a, b), 1)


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
    return np.abs(_gaps(a, b))[:height, :width].sum()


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
    return np.abs(_gaps(a, b))[0].sum()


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
    return np.abs(_gaps(a, b)).ravel()[:-1].sum()


@mistake(
    of="l1_distance",
    hint={
        "en": "You leave out the first value. Indices start at 0.",
        "zh-TW": "你漏掉了第一個值。索引從 0 開始。",
    },
)
def l1_skips_first(a, b):
    return np.abs(_gaps(a, b)).ravel()[1:].sum()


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


@mistake(of="l2_distance", hint=UINT8_WRAPS)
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


@mistake(of="l2_distance", hint=FLOAT32)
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
    return np.square(_gaps(a, b)).sum()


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
    return np.sqrt(np.square(_gaps(a, b)).mean())


@mistake(
    of="l2_distance",
    hint={
        "en": "You add up the differences before squaring, so they cancel. Which step has to come first?",
        "zh-TW": "你先加總差值才平方，它們會互相抵消。哪一步應該先做？",
    },
)
def l2_squares_the_sum(a, b):
    return abs(_gaps(a, b).sum())


@mistake(
    of="l2_distance",
    hint={
        "en": "You take the root of the absolute differences' total. The root is there to undo squares.",
        "zh-TW": "你是對差值絕對值的總和開根號。根號是用來抵消平方的。",
    },
)
def l2_no_squares(a, b):
    return np.sqrt(np.abs(_gaps(a, b)).sum())


@mistake(
    of="l2_distance",
    hint={
        "en": "For a 2-D image you compute the matrix 2-norm, which is its largest singular value. "
        "Treat the image as one long vector.",
        "zh-TW": "對二維影像，你算的是矩陣的 2-範數，也就是最大的奇異值。請把影像當成一條長向量。",
    },
)
def l2_matrix_norm(a, b):
    return np.linalg.norm(_gaps(a, b), 2)


@mistake(of="l2_distance", hint=ONE_AXIS)
def l2_first_axis_only(a, b):
    return np.sqrt(np.square(_gaps(a, b)).sum(axis=0))


@mistake(of="l2_distance", hint=ONE_AXIS)
def l2_last_axis_only(a, b):
    return np.sqrt(np.square(_gaps(a, b)).sum(axis=-1))


@mistake(of="knn_vote", hint=FARTHEST)
def vote_farthest(distances, labels, k):
    return _winner(labels[_order(distances)[::-1][:k]])


@mistake(of="knn_vote", hint=NEAREST_ONLY)
def vote_nearest_only(distances, labels, k):
    return labels[distances.argmin()]


@mistake(
    of="knn_vote",
    hint={
        "en": "You let the first k labels vote, whatever their distances. "
        "The labels have to follow the order of the distances.",
        "zh-TW": "你不管距離，直接讓前 k 個標籤投票。標籤必須跟著距離的順序排。",
    },
)
def vote_unsorted(distances, labels, k):
    return _winner(labels[:k])


@mistake(
    of="knn_vote",
    hint={
        "en": "You sort the labels by their own values, which parts them from their distances. "
        "They have to follow the order of the distances.",
        "zh-TW": "你依照標籤本身的大小來排序，它們就和距離對不上了。標籤必須跟著距離的順序排。",
    },
)
def vote_sorts_labels(distances, labels, k):
    return _winner(np.sort(labels)[:k])


@mistake(
    of="knn_vote",
    hint={
        "en": "You let three neighbours vote, whatever `k` is. Use the argument.",
        "zh-TW": "不論 `k` 是多少，你都讓三個鄰居投票。請使用這個參數。",
    },
)
def vote_always_three(distances, labels, k):
    return _winner(_voters(distances, labels, 3))


@mistake(
    of="knn_vote",
    hint={
        "en": "You lower an even `k` to an odd one. Exactly k neighbours vote, and there is a rule for ties.",
        "zh-TW": "你把偶數的 `k` 減成奇數了。必須恰好 k 個鄰居投票，平手另有規則。",
    },
)
def vote_odd_k(distances, labels, k):
    return _winner(_voters(distances, labels, k - 1 + k % 2))


@mistake(
    of="knn_vote",
    hint={
        "en": "You fall back on the nearest neighbour unless a label has over half of the votes. "
        "The most votes are enough.",
        "zh-TW": "只要沒有標籤過半，你就改用最近的鄰居。其實票數最多就夠了。",
    },
)
def vote_needs_majority(distances, labels, k):
    voters = _voters(distances, labels, k)
    return _winner(voters) if np.bincount(voters).max() > k / 2 else voters[0]


@mistake(
    of="knn_vote",
    hint={
        "en": "You return the label together with its count. The result is the label alone.",
        "zh-TW": "你把標籤和票數一起回傳了。結果只需要標籤。",
    },
)
def vote_returns_pair(distances, labels, k):
    return Counter(_voters(distances, labels, k).tolist()).most_common(1)[0]


@mistake(
    of="knn_vote",
    hint={
        "en": "Your table of votes has one place per distinct label, but labels have gaps. "
        "A label can be larger than their number.",
        "zh-TW": "你的計票表只替每種出現過的標籤留一格，但標籤並不連續。標籤的值可能比種類數還大。",
    },
)
def vote_table_sized_by_labels(distances, labels, k):
    return _count_in_table(_voters(distances, labels, k), len(set(labels)))


@mistake(
    of="knn_vote",
    hint={
        "en": "Neighbours far beyond the k nearest get a vote too. Only the k nearest have a say.",
        "zh-TW": "遠在最近 k 個之外的鄰居也投到票了。只有最近的 k 個才有投票權。",
    },
)
def vote_everyone(distances, labels, k):
    return _winner(labels)


@mistake(
    of="knn_vote",
    hint={
        "en": "A neighbour beyond the k nearest gets a vote. Check where your slice or loop ends.",
        "zh-TW": "最近的 k 個以外的鄰居也投到票了。檢查切片或迴圈在哪裡結束。",
    },
)
def vote_one_too_many(distances, labels, k):
    return _winner(_voters(distances, labels, k + 1))


@mistake(
    of="knn_vote",
    hint={
        "en": "You leave the k-th nearest out of the vote. A slice stops before its end index.",
        "zh-TW": "你沒有讓第 k 近的鄰居投票。切片不包含結尾的索引。",
    },
)
def vote_one_too_few(distances, labels, k):
    return _winner(_voters(distances, labels, max(k - 1, 1)))


@mistake(
    of="knn_vote",
    hint={
        "en": "You skip the nearest neighbour. "
        "The query is not among the training images, so there is nothing to leave out.",
        "zh-TW": "你跳過了最近的鄰居。查詢影像並不在訓練影像之中，不需要排除任何一個。",
    },
)
def vote_skips_nearest(distances, labels, k):
    return _winner(_voters(distances, labels, k + 1)[1:])


@mistake(
    of="knn_vote",
    hint={
        "en": "You leave out neighbours at distance 0. An identical image is the nearest there can be.",
        "zh-TW": "你排除了距離為 0 的鄰居。一模一樣的影像正是最近的鄰居。",
    },
)
def vote_skips_zero_distance(distances, labels, k):
    return _winner(_voters(distances[distances > 0], labels[distances > 0], k))


@mistake(
    of="knn_vote",
    hint={
        "en": "You return the label of the k-th nearest alone. All k neighbours have a vote.",
        "zh-TW": "你只回傳第 k 近的那個標籤。k 個鄰居每個都有一票。",
    },
)
def vote_kth_only(distances, labels, k):
    return _voters(distances, labels, k)[-1]


@mistake(
    of="knn_vote",
    hint={
        "en": "You use the distances' ranks as indices, or the indices as ranks. "
        "`argsort` tells you where the smallest is, then the next.",
        "zh-TW": "你把距離的名次當成索引，或把索引當成名次。"
        "`argsort` 給的是最小的在哪裡、次小的在哪裡，依此類推。",
    },
)
def vote_ranks_as_indices(distances, labels, k):
    return _winner(labels[_order(distances) < k])


@mistake(
    of="knn_vote",
    hint={
        "en": "You return the winner's number of votes. The question asks which label got them.",
        "zh-TW": "你回傳的是獲勝者的票數。題目要的是得到這些票的標籤。",
    },
)
def vote_returns_count(distances, labels, k):
    return np.bincount(_voters(distances, labels, k)).max()


@mistake(
    of="knn_vote",
    hint={
        "en": "You return the winner's position among the distinct labels. "
        "Labels have gaps, so a position is not a label.",
        "zh-TW": "你回傳的是獲勝者在相異標籤中的位置。標籤並不連續，位置不等於標籤。",
    },
)
def vote_returns_position(distances, labels, k):
    return np.unique(_voters(distances, labels, k), return_counts=True)[1].argmax()


@mistake(
    of="knn_vote",
    hint={
        "en": "You find the winner's position among the distinct labels, "
        "but look it up among the neighbours. Those are two different arrays.",
        "zh-TW": "你找出獲勝者在相異標籤中的位置，卻拿它到鄰居裡去查。這是兩個不同的陣列。",
    },
)
def vote_position_in_voters(distances, labels, k):
    voters = _voters(distances, labels, k)
    return voters[np.unique(voters, return_counts=True)[1].argmax()]


@mistake(
    of="knn_vote",
    hint={
        "en": "You return a training image's index. The vote is among the neighbours' labels.",
        "zh-TW": "你回傳的是訓練影像的索引。投票的對象是鄰居的標籤。",
    },
)
def vote_on_indices(distances, labels, k):
    return _winner(_order(distances)[:k])


@mistake(
    of="knn_vote",
    hint={
        "en": "You return the neighbours' labels without counting them. "
        "The result is the one label that wins.",
        "zh-TW": "你回傳了鄰居的標籤，卻沒有計票。結果應該是獲勝的那一個標籤。",
    },
)
def vote_returns_voters(distances, labels, k):
    return _voters(distances, labels, k)


@mistake(of="knn_vote", hint=AVERAGES_LABELS)
def vote_rounded_mean(distances, labels, k):
    return round(_voters(distances, labels, k).mean())


@mistake(of="knn_vote", hint=AVERAGES_LABELS)
def vote_truncated_mean(distances, labels, k):
    return int(_voters(distances, labels, k).mean())


@mistake(
    of="knn_vote",
    hint={
        "en": "You take the median of the labels. Labels are names with no order, so count them.",
        "zh-TW": "你取了標籤的中位數。標籤只是名稱，沒有大小之分，應該計票。",
    },
)
def vote_median(distances, labels, k):
    return int(np.median(_voters(distances, labels, k)))


@mistake(
    of="knn_vote",
    hint={
        "en": "You return the largest label, however few votes it has. Compare the counts, not the labels.",
        "zh-TW": "不論票數多寡，你都回傳最大的標籤。要比較的是票數，不是標籤。",
    },
)
def vote_largest_label(distances, labels, k):
    return _voters(distances, labels, k).max()


@mistake(
    of="knn_vote",
    hint={
        "en": "You return the smallest label, however few votes it has. That rule is only for ties.",
        "zh-TW": "不論票數多寡，你都回傳最小的標籤。這條規則只用於平手。",
    },
)
def vote_smallest_label(distances, labels, k):
    return _voters(distances, labels, k).min()


@mistake(
    of="knn_vote",
    hint={
        "en": "You return a label that was outvoted. Check the direction of your comparison.",
        "zh-TW": "你回傳的是票數較少的標籤。檢查比較的方向。",
    },
)
def vote_least_frequent(distances, labels, k):
    candidates, votes = np.unique(_voters(distances, labels, k), return_counts=True)
    return candidates[votes.argmin()]


@mistake(
    of="knn_vote",
    hint={
        "en": "You give nearer neighbours heavier votes. Here each of the k counts the same.",
        "zh-TW": "你讓較近的鄰居擁有較重的票。這裡 k 個鄰居的票一樣重。",
    },
)
def vote_weighted(distances, labels, k):
    nearest = _order(distances)[:k]
    return np.bincount(labels[nearest], 1 / (distances[nearest] + 1e-8)).argmax()


@mistake(of="knn_vote", hint=TIE_TO_NEAREST)
def vote_tie_to_nearest(distances, labels, k):
    return _first_of_tied(_voters(distances, labels, k))


@mistake(of="knn_vote", hint=TIE_TO_LARGEST)
def vote_tie_to_largest(distances, labels, k):
    return _first_of_tied(np.sort(_voters(distances, labels, k))[::-1])


@mistake(
    of="knn_vote",
    hint={
        "en": "When votes are tied, your winner depends on the order of a `set`, which is not sorted. "
        "The smallest label must win.",
        "zh-TW": "票數平手時，你的結果取決於 `set` 的順序，而它並沒有排序。應該由最小的標籤獲勝。",
    },
)
def vote_tie_by_set(distances, labels, k):
    voters = _voters(distances, labels, k).tolist()
    return max(set(voters), key=voters.count)


@mistake(
    of="knn_vote",
    hint={
        "en": "When votes are tied, you pick the label that you met last. "
        "Read the rule for tied votes again.",
        "zh-TW": "票數平手時，你選了最後才遇到的標籤。請再讀一次票數平手的規則。",
    },
)
def vote_tie_to_last_seen(distances, labels, k):
    votes = Counter(_voters(distances, labels, k).tolist())
    return max(reversed(votes), key=votes.get)


@mistake(
    of="knn_vote",
    hint={
        "en": "When votes are tied, you pick the label that reached that count first. "
        "Finish counting before you apply the rule for ties.",
        "zh-TW": "票數平手時，你選了最先達到該票數的標籤。請先計完票，再套用平手規則。",
    },
)
def vote_tie_to_first_there(distances, labels, k):
    votes = Counter(_voters(distances, labels, k)[::-1].tolist())
    return max(reversed(votes), key=votes.get)


@mistake(
    of="knn_vote",
    hint={
        "en": "When votes are tied, you pick the label that comes first in `labels`. "
        "The index settles equal distances, not tied votes.",
        "zh-TW": "票數平手時，你選了在 `labels` 中最先出現的標籤。索引是用來處理距離相同，不是票數平手。",
    },
)
def vote_tie_to_lowest_index(distances, labels, k):
    return _first_of_tied(labels[np.sort(_order(distances)[:k])])


@mistake(
    of="knn_vote",
    hint={
        "en": "When votes are tied, you pick the label whose neighbours are nearer in total. "
        "Read the rule for tied votes again.",
        "zh-TW": "票數平手時，你選了鄰居距離總和較小的標籤。請再讀一次票數平手的規則。",
    },
)
def vote_tie_by_total_distance(distances, labels, k):
    nearest = _order(distances)[:k]
    votes, totals = np.bincount(labels[nearest]), np.bincount(labels[nearest], distances[nearest])
    return np.lexsort((totals, -votes))[0]


@mistake(of="knn_vote", hint=UNSTABLE)
def vote_unstable_sort(distances, labels, k):
    return _winner(labels[np.argsort(distances)[:k]])


@mistake(of="knn_vote", hint=UNSTABLE_AND_NEAREST)
def vote_unstable_and_tie_to_nearest(distances, labels, k):
    return _first_of_tied(labels[np.argsort(distances)[:k]])


@mistake(
    of="knn_vote",
    hint={
        "en": "Of equal distances, you take the higher index first. Read the rule for equal distances again.",
        "zh-TW": "距離相同時，你先取索引較大的。請再讀一次距離相同時的規則。",
    },
)
def vote_higher_index_first(distances, labels, k):
    return _winner(_voters(distances[::-1], labels[::-1], k))


@mistake(of="knn_vote", hint=TIE_BY_LABEL)
def vote_smaller_label_first(distances, labels, k):
    return _winner(labels[np.lexsort((labels, distances))[:k]])


@mistake(
    of="knn_vote",
    hint={
        "en": "You miss both rules for ties: equal distances go by label, "
        "and a tied vote goes to the nearest neighbour. Read which rule settles which tie.",
        "zh-TW": "兩條平手規則你都沒有遵守：距離相同時你看標籤，票數平手時你選最近的鄰居。"
        "請看清楚哪條規則處理哪種平手。",
    },
)
def vote_tie_rules_swapped(distances, labels, k):
    return _first_of_tied(labels[np.lexsort((labels, distances))[:k]])


@mistake(
    of="knn_vote",
    hint={
        "en": "You let everyone who ties with the k-th neighbour vote. "
        "Exactly k may vote, and the index decides who.",
        "zh-TW": "你讓所有與第 k 個鄰居等距的都投票。只能恰好 k 個投票，由索引決定是誰。",
    },
)
def vote_keeps_all_tied(distances, labels, k):
    return _winner(labels[distances <= np.sort(distances)[k - 1]])


@mistake(
    of="knn_vote",
    hint={
        "en": "When distances are equal, you count the first of those neighbours again and again. "
        "Keep track of indices instead of searching for a value.",
        "zh-TW": "距離相同時，你重複計算了其中的第一個鄰居。請記住索引，不要用數值去搜尋。",
    },
)
def vote_finds_index_by_value(distances, labels, k):
    return _winner(labels[[distances.tolist().index(value) for value in np.sort(distances)[:k]]])


@mistake(
    of="knn_vote",
    hint={
        "en": "Neighbours at equal distances overwrite one another, as the keys of a dict do. "
        "Each of them needs its own vote.",
        "zh-TW": "距離相同的鄰居互相覆蓋了，就像 dict 的鍵一樣。每個鄰居都要有自己的一票。",
    },
)
def vote_distances_as_keys(distances, labels, k):
    label_at = dict(zip(distances, labels))
    return _winner([label_at[value] for value in sorted(label_at)[:k]])


@mistake(
    of="knn_vote",
    hint={
        "en": "Your partition index is out of range when k equals N. "
        "Mind too that a partition does not keep equal distances in order.",
        "zh-TW": "k 等於 N 時，你的 partition 索引超出範圍。另外要注意，partition 不會保持等距鄰居的順序。",
    },
)
def vote_partition_at_k(distances, labels, k):
    return _winner(labels[np.argpartition(distances, k)[:k]])


@mistake(
    of="knn_vote",
    hint={
        "en": "You treat `k` as a distance. It is the number of neighbours.",
        "zh-TW": "你把 `k` 當成距離了。它是鄰居的個數。",
    },
)
def vote_k_as_radius(distances, labels, k):
    return _winner(labels[distances <= k])


@mistake(
    of="knn_vote",
    hint={
        "en": "You round or nudge the distances, so very close ones change places. Compare them as they are.",
        "zh-TW": "你把距離捨入或微調了，非常接近的距離就換了順序。請直接比較原本的值。",
    },
)
def vote_rounds_distances(distances, labels, k):
    return _winner(_voters(distances.round(6), labels, k))


@mistake(
    of="knn_vote",
    hint={
        "en": "You cut the distances down to integers, so different ones look equal. "
        "Compare them as they are.",
        "zh-TW": "你把距離截成整數，不同的距離就變得一樣了。請直接比較原本的值。",
    },
)
def vote_whole_distances(distances, labels, k):
    return _winner(_voters(distances.astype(int), labels, k))


@mistake(
    of="knn_vote",
    hint={
        "en": "You compare the distances with too little precision, so close ones look equal. "
        "Compare them as they are.",
        "zh-TW": "你比較距離時的精度不夠，相近的距離就變得一樣了。請直接比較原本的值。",
    },
)
def vote_in_float32(distances, labels, k):
    return _winner(_voters(distances.astype(np.float32), labels, k))


@mistake(
    of="knn_vote",
    hint={
        "en": "Your table of votes is too short for large labels. "
        "They go up to 999, however few of them occur.",
        "zh-TW": "你的計票表太短，放不下較大的標籤。不論出現幾種，標籤最大可以到 999。",
    },
)
def vote_ten_classes(distances, labels, k):
    return _count_in_table(_voters(distances, labels, k), 10)


@mistake(
    of="knn_vote",
    hint={
        "en": "You keep labels in `uint8`, so those above 255 wrap round. They go up to 999.",
        "zh-TW": "你用 `uint8` 存放標籤，超過 255 的就繞回了。標籤最大可以到 999。",
    },
)
def vote_labels_in_uint8(distances, labels, k):
    return _winner(_voters(distances, labels.astype(np.uint8), k))


@mistake(
    of="knn_vote",
    hint={
        "en": "You never count votes for label 0. It is a label like any other.",
        "zh-TW": "你沒有計算標籤 0 的票。它和其他標籤一樣。",
    },
)
def vote_ignores_label_zero(distances, labels, k):
    votes = np.bincount(_voters(distances, labels, k))
    votes[0] = 0
    return votes.argmax()


@mistake(
    of="knn_vote",
    hint={
        "en": "You change `distances`, which belongs to the caller. Work on a copy, or on indices.",
        "zh-TW": "你改動了 `distances`，而它屬於呼叫者。請改用複本或索引來處理。",
    },
)
def vote_overwrites_distances(distances, labels, k):
    nearest = _order(distances)[:k]
    distances[nearest] = np.inf
    return _winner(labels[nearest])


@mistake(of="knn_predict", hint=UINT8_WRAPS)
def predict_wraps_in_uint8(train_x, train_y, queries, k):
    return [_winner(_voters(_totals(np.abs(train_x - query)), train_y, k)) for query in queries]


@mistake(of="knn_predict", hint=UINT8_WRAPS)
def predict_wraps_the_other_way(train_x, train_y, queries, k):
    return [_winner(_voters(_totals(np.abs(query - train_x)), train_y, k)) for query in queries]


@mistake(
    of="knn_predict",
    hint={
        "en": "You rank the training images by L2 distance. This question uses L1.",
        "zh-TW": "你用 L2 距離來排列訓練影像。這一題用的是 L1。",
    },
)
def predict_by_l2(train_x, train_y, queries, k):
    return [_winner(_voters(_totals(_gaps(train_x, query) ** 2), train_y, k)) for query in queries]


@mistake(
    of="knn_predict",
    hint={
        "en": "You add up signed differences, so they cancel each other. "
        "A distance counts a gap in either direction.",
        "zh-TW": "你加總的是帶正負號的差，它們會互相抵消。不論差距朝哪個方向，距離都要算進去。",
    },
)
def predict_signed(train_x, train_y, queries, k):
    return [_winner(_voters(_totals(_gaps(train_x, query)), train_y, k)) for query in queries]


@mistake(
    of="knn_predict",
    hint={
        "en": "Your code works only for flat images. A distance must add up over every axis but the first.",
        "zh-TW": "你的程式只能處理已攤平的影像。距離必須沿著第一個軸以外的所有軸加總。",
    },
)
def predict_flat_images_only(train_x, train_y, queries, k):
    return [_winner(_voters(np.abs(_gaps(train_x, query)).sum(axis=1), train_y, k)) for query in queries]


@mistake(of="knn_predict", hint=NEAREST_ONLY)
def predict_nearest_only(train_x, train_y, queries, k):
    return reference.knn_predict(train_x, train_y, queries, 1)


@mistake(of="knn_predict", hint=FARTHEST)
def predict_farthest(train_x, train_y, queries, k):
    return [_winner(_voters(-row, train_y, k)) for row in _l1_table(train_x, queries)]


@mistake(
    of="knn_predict",
    hint={
        "en": "A neighbour beyond the k nearest gets a vote. Check where your slice or loop ends.",
        "zh-TW": "最近的 k 個以外的鄰居也投到票了。檢查切片或迴圈在哪裡結束。",
    },
)
def predict_one_too_many(train_x, train_y, queries, k):
    return reference.knn_predict(train_x, train_y, queries, k + 1)


@mistake(
    of="knn_predict",
    hint={
        "en": "You return after the first query. Every query needs a label.",
        "zh-TW": "你處理完第一張查詢影像就回傳了。每一張都需要一個標籤。",
    },
)
def predict_first_query_only(train_x, train_y, queries, k):
    return reference.knn_predict(train_x, train_y, queries[:1], k)


@mistake(of="knn_predict", hint=UNSTABLE)
def predict_unstable_sort(train_x, train_y, queries, k):
    return [_winner(train_y[np.argsort(row)[:k]]) for row in _l1_table(train_x, queries)]


@mistake(of="knn_predict", hint=UNSTABLE_AND_NEAREST)
def predict_unstable_and_tie_to_nearest(train_x, train_y, queries, k):
    return [_first_of_tied(train_y[np.argsort(row)[:k]]) for row in _l1_table(train_x, queries)]


@mistake(of="knn_predict", hint=TIE_BY_LABEL)
def predict_smaller_label_first(train_x, train_y, queries, k):
    return [_winner(train_y[np.lexsort((train_y, row))[:k]]) for row in _l1_table(train_x, queries)]


@mistake(of="knn_predict", hint=TIE_TO_NEAREST)
def predict_tie_to_nearest(train_x, train_y, queries, k):
    return [_first_of_tied(_voters(row, train_y, k)) for row in _l1_table(train_x, queries)]


@mistake(of="knn_predict", hint=TIE_TO_LARGEST)
def predict_tie_to_largest(train_x, train_y, queries, k):
    return [_first_of_tied(np.sort(_voters(row, train_y, k))[::-1]) for row in _l1_table(train_x, queries)]


@mistake(
    of="knn_predict",
    hint={
        "en": "You store the labels in the images' dtype, so those above 255 wrap round in `uint8`. "
        "Labels go up to 999.",
        "zh-TW": "你用影像的型別存放標籤，超過 255 的標籤在 `uint8` 裡就繞回了。標籤最大可以到 999。",
    },
)
def predict_labels_in_image_dtype(train_x, train_y, queries, k):
    return reference.knn_predict(train_x, train_y, queries, k).astype(queries.dtype)


@mistake(
    of="linear_scores",
    hint={
        "en": "You leave out the bias. Each class adds its own to its score.",
        "zh-TW": "你漏掉了偏差。每個類別都要在分數上加上自己的偏差。",
    },
)
def scores_without_bias(X, W, b):
    return X @ W.T


@mistake(
    of="linear_scores",
    hint={
        "en": "You subtract the bias. A larger bias should raise its class's score.",
        "zh-TW": "你減去了偏差。偏差越大，該類別的分數應該越高。",
    },
)
def scores_subtract_bias(X, W, b):
    return X @ W.T - b


@mistake(of="linear_scores", hint=NOT_TRANSPOSED)
def scores_w_not_transposed(X, W, b):
    return X @ W + b


@mistake(of="linear_scores", hint=COLUMN_FORMULA)
def scores_column_formula(X, W, b):
    return W @ X + b


@mistake(of="linear_scores", hint=GUESSES_LAYOUT)
def scores_guess_layout(X, W, b):
    return X @ (W if len(W) == X.shape[1] else W.T) + b


@mistake(of="linear_scores", hint=BIAS_PER_ROW)
def scores_bias_per_row(X, W, b):
    return X @ W.T + b[:, None]


@mistake(
    of="linear_scores",
    hint={
        "en": "You add the bias once for every pixel. It belongs outside the sum.",
        "zh-TW": "你每個像素都加了一次偏差。它應該在加總的外面。",
    },
)
def scores_bias_per_pixel(X, W, b):
    return X @ W.T + X.shape[1] * b


@mistake(
    of="linear_scores",
    hint={
        "en": "You multiply element by element. "
        "A score also adds those products up, as a matrix product does.",
        "zh-TW": "你做的是逐元素相乘。分數還要把這些乘積加總，就像矩陣乘法那樣。",
    },
)
def scores_elementwise(X, W, b):
    return X * W.T + b


@mistake(
    of="bias_trick",
    hint={
        "en": "You put the new column first. The scores agree, but this question wants it last.",
        "zh-TW": "你把新的一行放在最前面。分數雖然相同，但這一題要求放在最後。",
    },
)
def trick_constant_first(X, W, b):
    return np.c_[np.ones(len(X)), X], np.c_[b, W]


@mistake(
    of="bias_trick",
    hint={
        "en": "Your 1 comes first but your biases come last, so they never meet. Both go in the last column.",
        "zh-TW": "你的 1 在最前面，偏差卻在最後面，兩者乘不到一起。它們都應該放在最後一行。",
    },
)
def trick_ones_first_bias_last(X, W, b):
    return np.c_[np.ones(len(X)), X], np.c_[W, b]


@mistake(
    of="bias_trick",
    hint={
        "en": "You append zeros to `X`, which wipes out the biases. "
        "What must a bias be multiplied by to stay as it is?",
        "zh-TW": "你在 `X` 後面補的是 0，偏差就被消掉了。偏差要乘上多少才會維持原值？",
    },
)
def trick_appends_zeros(X, W, b):
    return np.c_[X, np.zeros(len(X))], np.c_[W, b]


@mistake(
    of="bias_trick",
    hint={
        "en": "You append ones to `W` too, so the biases are lost. They are the new input's weights.",
        "zh-TW": "你在 `W` 後面也補了 1，偏差就不見了。偏差正是新輸入的權重。",
    },
)
def trick_ones_for_biases(X, W, b):
    return np.c_[X, np.ones(len(X))], np.c_[W, np.ones(len(W))]


@mistake(
    of="bias_trick",
    hint={
        "en": "Your `W1` is transposed. Like `W`, it has one row per class.",
        "zh-TW": "你的 `W1` 被轉置了。它和 `W` 一樣，每個類別一列。",
    },
)
def trick_w1_transposed(X, W, b):
    return np.c_[X, np.ones(len(X))], np.c_[W, b].T


@mistake(
    of="bias_trick",
    hint={
        "en": "You return the scores. The question asks for the two arrays whose product gives them.",
        "zh-TW": "你回傳的是分數。題目要的是相乘後會得到分數的那兩個陣列。",
    },
)
def trick_returns_scores(X, W, b):
    return X @ W.T + b


@mistake(of="softmax", hint=NO_SHIFT)
def softmax_no_shift(scores):
    return _shares(np.exp(scores))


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


@mistake(of="softmax", hint=ONE_SHIFT)
def softmax_one_shift(scores):
    return _shares(np.exp(scores - scores.max()))


@mistake(of="softmax", hint=WEAK_SHIFT)
def softmax_shifts_by_mean(scores):
    return _shares(np.exp(scores - scores.mean(axis=-1, keepdims=True)))


@mistake(of="softmax", hint=WEAK_SHIFT)
def softmax_shifts_by_min(scores):
    return _shares(np.exp(scores - scores.min(axis=-1, keepdims=True)))


@mistake(of="softmax", hint=WEAK_SHIFT)
def softmax_shifts_by_first(scores):
    return _shares(np.exp(scores - scores[..., :1]))


@mistake(
    of="softmax",
    hint={
        "en": "Your shift moves the scores away from zero instead of towards it. Check its sign.",
        "zh-TW": "你的平移讓分數離零更遠，而不是更近。檢查正負號。",
    },
)
def softmax_adds_max(scores):
    return _shares(np.exp(scores + scores.max(axis=-1, keepdims=True)))


@mistake(
    of="softmax",
    hint={
        "en": "You do not shift a row whose scores are all very negative, so every power becomes 0. "
        "A row's maximum may be below zero.",
        "zh-TW": "整列分數都是很大的負數時，你沒有平移它，每個指數都變成 0。一列的最大值可能小於零。",
    },
)
def softmax_shifts_only_down(scores):
    return _shares(np.exp(scores - scores.max(axis=-1, keepdims=True, initial=0)))


@mistake(
    of="softmax",
    hint={
        "en": "Your shift pushes very negative scores farther down, so every power becomes 0. "
        "The largest score is not the largest magnitude.",
        "zh-TW": "你的平移把很大的負分數推得更低，每個指數都變成 0。最大的分數不等於最大的絕對值。",
    },
)
def softmax_shifts_by_magnitude(scores):
    return _shares(np.exp(scores - np.abs(scores).max(axis=-1, keepdims=True)))


@mistake(
    of="softmax",
    hint={
        "en": "You shift each column by its own maximum, which changes the gaps within a row. "
        "A row has to move as a whole.",
        "zh-TW": "你把每一行各自減去最大值，同一列裡的差距就變了。一列必須整體一起平移。",
    },
)
def softmax_shifts_columns(scores):
    return _shares(np.exp(scores - scores.max(axis=0)))


@mistake(
    of="softmax",
    hint={
        "en": "You shift the scores in the numerator but not in the denominator. "
        "The shift cancels only if both have it.",
        "zh-TW": "你平移了分子的分數，卻沒有平移分母的。兩邊都平移才會抵消。",
    },
)
def softmax_shifts_numerator_only(scores):
    return np.exp(_shifted(scores)) / np.exp(scores).sum(axis=-1, keepdims=True)


@mistake(
    of="softmax",
    hint={
        "en": "You shift the scores in the denominator but not in the numerator. "
        "The shift cancels only if both have it.",
        "zh-TW": "你平移了分母的分數，卻沒有平移分子的。兩邊都平移才會抵消。",
    },
)
def softmax_shifts_denominator_only(scores):
    return np.exp(scores) / np.exp(_shifted(scores)).sum(axis=-1, keepdims=True)


@mistake(
    of="softmax",
    hint={
        "en": "You divide the scores by their maximum, which changes the probabilities. "
        "They stay the same under a shift, not under scaling.",
        "zh-TW": "你把分數除以最大值，機率就變了。平移不會改變機率，縮放卻會。",
    },
)
def softmax_divides_by_max(scores):
    return _shares(np.exp(scores / scores.max(axis=-1, keepdims=True)))


@mistake(of="softmax", hint=CLIPS)
def softmax_clips_at_700(scores):
    return _shares(np.exp(np.clip(scores, -700, 700)))


@mistake(of="softmax", hint=CLIPS)
def softmax_clips_at_500(scores):
    return _shares(np.exp(np.clip(scores, -500, 500)))


@mistake(of="softmax", hint=CLIPS)
def softmax_clips_at_50(scores):
    return _shares(np.exp(np.clip(scores, -50, 50)))


@mistake(of="softmax", hint=COLUMNS)
def softmax_columns(scores):
    return reference.softmax(scores.T).T


@mistake(of="softmax", hint=COLUMNS)
def softmax_columns_unshifted(scores):
    return np.exp(scores) / np.exp(scores).sum(axis=0)


@mistake(of="softmax", hint=WHOLE_MATRIX)
def softmax_whole_matrix_unshifted(scores):
    return np.exp(scores) / np.exp(scores).sum()


@mistake(of="softmax", hint=LOST_AXIS)
def softmax_loses_axis_unshifted(scores):
    return np.exp(scores) / np.exp(scores).sum(axis=-1)


@mistake(of="softmax", hint=LOST_AXIS)
def softmax_loses_axis_after_one_shift(scores):
    powers = np.exp(scores - scores.max())
    return powers / powers.sum(axis=-1)


@mistake(of="softmax", hint=COLUMNS)
def softmax_columns_after_row_shift(scores):
    powers = np.exp(_shifted(scores))
    return powers / powers.sum(axis=0)


@mistake(of="softmax", hint=WHOLE_MATRIX)
def softmax_whole_matrix(scores):
    return reference.softmax(scores.ravel()).reshape(scores.shape)


@mistake(of="softmax", hint=WHOLE_MATRIX)
def softmax_whole_matrix_after_row_shift(scores):
    powers = np.exp(_shifted(scores))
    return powers / powers.sum()


@mistake(of="softmax", hint=LOST_AXIS)
def softmax_both_lose_axis(scores):
    powers = np.exp(scores - scores.max(axis=-1))
    return powers / powers.sum(axis=-1)


@mistake(of="softmax", hint=LOST_AXIS)
def softmax_sum_loses_axis(scores):
    powers = np.exp(_shifted(scores))
    return powers / powers.sum(axis=-1)


@mistake(of="softmax", hint=LOST_AXIS)
def softmax_max_loses_axis(scores):
    return _shares(np.exp(scores - scores.max(axis=-1)))


@mistake(
    of="softmax",
    hint={
        "en": "Your code fails on a single image of shape (C,). "
        "The classes lie along the last axis, whether there is one axis or two.",
        "zh-TW": "你的程式無法處理形狀為 (C,) 的單張影像。不論有一個軸還是兩個軸，類別都在最後一個軸上。",
    },
)
def softmax_batches_only(scores):
    return _shares(np.exp(scores - scores.max(axis=1, keepdims=True)))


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


@mistake(of="softmax", hint=INTEGER_BUFFER)
def softmax_integer_powers(scores):
    return _shares(np.exp(_shifted(scores)).astype(scores.dtype))


@mistake(of="softmax", hint=CLIPS)
def softmax_caps_scores(scores):
    return _shares(np.exp(np.minimum(scores, 700)))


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
    return _shares(scores)


@mistake(
    of="softmax",
    hint={
        "en": "You shift and normalise the scores, but never exponentiate them. "
        "What makes every share positive?",
        "zh-TW": "你平移並正規化了分數，卻沒有取指數。是什麼讓每一份都成為正數？",
    },
)
def softmax_no_exp_after_shift(scores):
    return _shares(_shifted(scores))


@mistake(
    of="softmax",
    hint={
        "en": "You return the powers without dividing by their sum. Probabilities add up to 1.",
        "zh-TW": "你回傳了指數，卻沒有除以它們的總和。機率加起來要等於 1。",
    },
)
def softmax_not_normalised(scores):
    return np.exp(_shifted(scores))


@mistake(
    of="softmax",
    hint={
        "en": "You divide by the sum of the scores. It is the powers that must add up to 1.",
        "zh-TW": "你除以的是分數的總和。加起來要等於 1 的是取指數之後的值。",
    },
)
def softmax_divides_by_scores(scores):
    return np.exp(_shifted(scores)) / scores.sum(axis=-1, keepdims=True)


@mistake(
    of="softmax",
    hint={
        "en": "You divide by the sum of the shifted scores. It is the powers that must add up to 1.",
        "zh-TW": "你除以的是平移後分數的總和。加起來要等於 1 的是取指數之後的值。",
    },
)
def softmax_divides_by_shifted_scores(scores):
    return np.exp(_shifted(scores)) / _shifted(scores).sum(axis=-1, keepdims=True)


@mistake(
    of="softmax",
    hint={
        "en": "You return the logarithms of the probabilities. "
        "The question asks for the probabilities themselves.",
        "zh-TW": "你回傳的是機率的對數。題目要的是機率本身。",
    },
)
def softmax_logarithms(scores):
    return _log_softmax(scores)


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
    return _shares(np.exp(-_shifted(scores)))


@mistake(
    of="softmax",
    hint={
        "en": "You raise 2 to the scores. One point of lead should be a factor of e.",
        "zh-TW": "你用 2 當作底數。每領先 1 分，機率應該是 e 倍。",
    },
)
def softmax_base_two(scores):
    return _shares(2.0 ** _shifted(scores))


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


@mistake(of="softmax", hint=INTEGER_BUFFER)
def softmax_integer_buffer(scores):
    return reference.softmax(scores).astype(scores.dtype)


@mistake(of="softmax", hint=INTEGER_IN_PLACE)
def softmax_integer_in_place(scores):
    powers = _shifted(scores)
    return _shares(np.exp(powers, out=powers))


@mistake(of="softmax", hint=FLOAT32)
def softmax_in_float32(scores):
    return reference.softmax(scores.astype(np.float32))


@mistake(of="softmax", hint=SHIFTS_IN_PLACE)
def softmax_shifts_in_place(scores):
    scores -= scores.max(axis=-1, keepdims=True)
    return _shares(np.exp(scores))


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


@mistake(of="cross_entropy", hint=NO_SHIFT)
def entropy_no_shift(scores, labels):
    return (np.log(np.exp(scores).sum(axis=1)) - _right(scores, labels)).mean()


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
    return -np.log(_right(_shares(np.exp(scores)), labels)).mean()


@mistake(of="cross_entropy", hint=ONE_SHIFT)
def entropy_one_shift(scores, labels):
    shifted = scores - scores.max()
    return (np.log(np.exp(shifted).sum(axis=1)) - _right(shifted, labels)).mean()


@mistake(of="cross_entropy", hint=WEAK_SHIFT)
def entropy_shifts_by_mean(scores, labels):
    shifted = scores - scores.mean(axis=1, keepdims=True)
    return (np.log(np.exp(shifted).sum(axis=1)) - _right(shifted, labels)).mean()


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
    return np.log(np.exp(_leads(scores, labels)).sum(axis=1)).mean()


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
    return -np.log(_right(_shares(np.exp(scores - scores.max())), labels)).mean()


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
    return -_log_softmax(scores)[labels].mean()


@mistake(of="cross_entropy", hint=LAST_ROW)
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


@mistake(of="cross_entropy", hint=CLIPS)
def entropy_clips_scores(scores, labels):
    return reference.cross_entropy(np.clip(scores, -500, 500), labels)


@mistake(of="cross_entropy", hint=HALF_SHIFTED)
def entropy_shifts_sum_only(scores, labels):
    return (np.log(np.exp(_shifted(scores)).sum(axis=1)) - _right(scores, labels)).mean()


@mistake(of="cross_entropy", hint=HALF_SHIFTED)
def entropy_shifts_right_score_only(scores, labels):
    return reference.cross_entropy(scores, labels) + scores.max(axis=1).mean()


@mistake(of="cross_entropy", hint=SUMS_ROWS)
def entropy_sums_rows(scores, labels):
    return _entropies(scores, labels).sum()


@mistake(of="cross_entropy", hint=DIVIDES_BY_ALL)
def entropy_divides_by_all(scores, labels):
    return _entropies(scores, labels).sum() / scores.size


@mistake(of="cross_entropy", hint=DIVIDES_BY_CLASSES)
def entropy_divides_by_classes(scores, labels):
    return _entropies(scores, labels).sum() / scores.shape[1]


@mistake(of="cross_entropy", hint=FIRST_ROW)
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
    return -np.log(_right(scores, labels)).mean()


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


@mistake(of="cross_entropy", hint=COLUMNS)
def entropy_columns(scores, labels):
    return -_right(_log_softmax(scores.T).T, labels).mean()


@mistake(of="cross_entropy", hint=WHOLE_MATRIX)
def entropy_whole_matrix(scores, labels):
    return -_right(_log_softmax(scores.ravel()).reshape(scores.shape), labels).mean()


@mistake(of="cross_entropy", hint=WHOLE_MATRIX)
def entropy_whole_matrix_after_row_shift(scores, labels):
    return np.log(np.exp(_shifted(scores)).sum()) - _right(_shifted(scores), labels).mean()


@mistake(of="cross_entropy", hint=LOST_AXIS)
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
    return -_log_softmax(scores)[:, labels].mean()


@mistake(of="cross_entropy", hint=LABELS_FROM_ONE)
def entropy_labels_from_one(scores, labels):
    return reference.cross_entropy(scores, labels - 1)


@mistake(of="cross_entropy", hint=PREDICTED_CLASS)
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
    return -_log_softmax(scores).mean()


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
    return (np.exp(_shifted(scores)).sum(axis=1) - _right(_shifted(scores), labels)).mean()


@mistake(
    of="cross_entropy",
    hint={
        "en": "You return minus the right class's score and ignore the other classes. "
        "They count through softmax's denominator.",
        "zh-TW": "你回傳的是正確類別分數的相反數，忽略了其他類別。它們會透過 softmax 的分母產生影響。",
    },
)
def entropy_right_score_only(scores, labels):
    return -_right(scores, labels).mean()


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


@mistake(of="cross_entropy", hint=INTEGER_BUFFER)
def entropy_integer_buffer(scores, labels):
    return _entropies(scores, labels).astype(scores.dtype).mean()


@mistake(of="cross_entropy", hint=FLOAT32)
def entropy_in_float32(scores, labels):
    return reference.cross_entropy(scores.astype(np.float32), labels)


@mistake(of="cross_entropy", hint=SHIFTS_IN_PLACE)
def entropy_shifts_in_place(scores, labels):
    scores -= scores.max(axis=1, keepdims=True)
    return reference.cross_entropy(scores, labels)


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
    return np.maximum(0, _leads(scores, labels) + margin).sum()


@mistake(
    of="hinge_loss",
    hint={
        "en": "You average over every score, the right class's included. "
        "Add up a row's wrong classes first, and then average the rows.",
        "zh-TW": "你對所有分數取平均，連正確類別也算在內。請先加總一列中的錯誤類別，再對各列取平均。",
    },
)
def hinge_mean_of_everything(scores, labels, margin=1.0):
    return np.maximum(0, _leads(scores, labels) + margin).mean()


@mistake(
    of="hinge_loss",
    hint={
        "en": "You take the right class's term away only once for the whole batch. Every row has one.",
        "zh-TW": "整個批次你只扣掉了一次正確類別那一項。每一列都有一項。",
    },
)
def hinge_subtracts_margin_once(scores, labels, margin=1.0):
    return (np.maximum(0, _leads(scores, labels) + margin).sum() - margin) / len(scores)


@mistake(
    of="hinge_loss",
    hint={
        "en": "You skip the class whose index equals the row's. The class to skip is the row's label.",
        "zh-TW": "你跳過的是索引與列號相同的類別。該跳過的是那一列的標籤。",
    },
)
def hinge_skips_diagonal(scores, labels, margin=1.0):
    return (np.maximum(0, _leads(scores, labels) + margin) * (1 - np.eye(*scores.shape))).sum(axis=1).mean()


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
    return np.maximum(0, others - _right(scores, labels)[:, None] + margin).sum(axis=1).mean()


@mistake(
    of="hinge_loss",
    hint={
        "en": "With integer scores, you store a value that an integer array cannot hold, such as infinity. "
        "Decide on the dtype first.",
        "zh-TW": "分數是整數時，你存入了整數陣列裝不下的值，例如無限大。請先決定型別。",
    },
)
def hinge_infinity_in_integers(scores, labels, margin=1.0):
    leads = _leads(scores, labels)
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
    return (_shortfalls(scores, labels, margin) * (_leads(scores, labels) > 0)).sum(axis=1).mean()


@mistake(
    of="hinge_loss",
    hint={
        "en": "You recognise the right class by its value, "
        "so a wrong class with an equal score is skipped too. Go by the index.",
        "zh-TW": "你用數值來辨認正確類別，分數相同的錯誤類別也就被跳過了。請改用索引。",
    },
)
def hinge_skips_equal_scores(scores, labels, margin=1.0):
    return (_shortfalls(scores, labels, margin) * (_leads(scores, labels) != 0)).sum(axis=1).mean()


@mistake(of="hinge_loss", hint=SUMS_ROWS)
def hinge_sums_rows(scores, labels, margin=1.0):
    return _shortfalls(scores, labels, margin).sum()


@mistake(of="hinge_loss", hint=DIVIDES_BY_ALL)
def hinge_divides_by_all(scores, labels, margin=1.0):
    return _shortfalls(scores, labels, margin).mean()


@mistake(of="hinge_loss", hint=DIVIDES_BY_CLASSES)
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


@mistake(of="hinge_loss", hint=FIRST_ROW)
def hinge_first_row(scores, labels, margin=1.0):
    return _shortfalls(scores, labels, margin)[0].sum()


@mistake(of="hinge_loss", hint=LAST_ROW)
def hinge_last_row(scores, labels, margin=1.0):
    return _shortfalls(scores, labels, margin)[-1].sum() / len(scores)


@mistake(of="hinge_loss", hint=LOST_AXIS)
def hinge_loses_axis(scores, labels, margin=1.0):
    shortfalls = np.maximum(0, scores - _right(scores, labels) + margin)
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


@mistake(of="hinge_loss", hint=LABELS_FROM_ONE)
def hinge_labels_from_one(scores, labels, margin=1.0):
    return reference.hinge_loss(scores, labels - 1, margin)


@mistake(of="hinge_loss", hint=PREDICTED_CLASS)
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


@mistake(of="hinge_loss", hint=INTEGER_BUFFER)
def hinge_integer_buffer(scores, labels, margin=1.0):
    return _shortfalls(scores, labels, margin).astype(scores.dtype).sum(axis=1).mean()


@mistake(of="hinge_loss", hint=INTEGER_IN_PLACE)
def hinge_integer_in_place(scores, labels, margin=1.0):
    terms = _leads(scores, labels)
    terms += margin
    return np.maximum(0, terms).sum(axis=1).mean() - margin


@mistake(of="hinge_loss", hint=FLOAT32)
def hinge_in_float32(scores, labels, margin=1.0):
    return reference.hinge_loss(scores.astype(np.float32), labels, margin)


@mistake(of="hinge_loss", hint=SHIFTS_IN_PLACE)
def hinge_shifts_in_place(scores, labels, margin=1.0):
    scores -= _right(scores, labels)[:, None]
    return reference.hinge_loss(scores, labels, margin)


@mistake(
    of="l2_penalty",
    hint={
        "en": "Your penalty has a factor of one half. Some books use one, but this question does not.",
        "zh-TW": "你的結果多乘了二分之一。有些書會這樣寫，但這一題沒有。",
    },
)
def penalty_halved(W, strength):
    return 0.5 * reference.l2_penalty(W, strength)


@mistake(
    of="l2_penalty",
    hint={
        "en": "You use the norm of `W`, which has a square root. The penalty is the sum of squares itself.",
        "zh-TW": "你用的是 `W` 的範數，它開了根號。這裡要的就是平方和本身。",
    },
)
def penalty_takes_root(W, strength):
    return strength * np.linalg.norm(W)


@mistake(
    of="l2_penalty",
    hint={
        "en": "You add up absolute values, which is the L1 penalty. L2 charges large weights more steeply.",
        "zh-TW": "你加總的是絕對值，那是 L1 正則化。L2 對大權重的代價增加得更快。",
    },
)
def penalty_absolute(W, strength):
    return strength * np.abs(W).sum()


@mistake(
    of="l2_penalty",
    hint={
        "en": "You average the squared weights. The penalty is their total.",
        "zh-TW": "你對權重的平方取了平均。這裡要的是總和。",
    },
)
def penalty_averages(W, strength):
    return strength * np.square(W).mean()


@mistake(
    of="l2_penalty",
    hint={
        "en": "You add up the weights and then square, so they cancel. Which step has to come first?",
        "zh-TW": "你先加總權重才平方，它們會互相抵消。哪一步應該先做？",
    },
)
def penalty_squares_the_sum(W, strength):
    return strength * W.sum() ** 2


@mistake(
    of="l2_penalty",
    hint={
        "en": "You never use `strength`. It sets the price of the weights.",
        "zh-TW": "你沒有用到 `strength`。它決定權重的代價有多高。",
    },
)
def penalty_ignores_strength(W, strength):
    return np.square(W).sum()


@mistake(
    of="l2_penalty",
    hint={
        "en": "You square `strength` along with the weights. It multiplies the finished sum.",
        "zh-TW": "你把 `strength` 連同權重一起平方了。它應該乘在算好的總和上。",
    },
)
def penalty_squares_strength(W, strength):
    return np.square(strength * W).sum()


@mistake(
    of="relu",
    hint={
        "en": "You change `x`, which belongs to the caller. Build a new array.",
        "zh-TW": "你改動了 `x`，而它屬於呼叫者。請建立新的陣列。",
    },
)
def relu_in_place(x):
    x[x < 0] = 0
    return x


@mistake(
    of="relu",
    hint={
        "en": "You take the maximum along an axis. `np.max` reduces an array, "
        "and reads a 0 after it as the axis; you need to compare element by element.",
        "zh-TW": "你沿著某個軸取了最大值。`np.max` 會縮減陣列，並把後面的 0 當成軸；你需要的是逐元素比較。",
    },
)
def relu_reduces(x):
    return np.max(x, 0)


@mistake(
    of="relu",
    hint={
        "en": "You test the whole array as if it were one number. "
        "Python's `max` and `if` cannot decide element by element.",
        "zh-TW": "你把整個陣列當成一個數字來判斷。Python 的 `max` 和 `if` 無法逐元素處理。",
    },
)
def relu_one_number_only(x):
    return x if x > 0 else np.zeros_like(x)


@mistake(
    of="relu",
    hint={
        "en": "You flip negative values to positive. They should become 0.",
        "zh-TW": "你把負數變成正數了。它們應該變成 0。",
    },
)
def relu_absolute(x):
    return np.abs(x)


@mistake(
    of="relu",
    hint={
        "en": "You return 1 for every positive value. Those should pass through unchanged.",
        "zh-TW": "你對每個正數都回傳 1。正數應該原樣通過。",
    },
)
def relu_step(x):
    return x > 0


@mistake(
    of="relu",
    hint={
        "en": "You keep the negative values and clear the positive ones. It should be the other way round.",
        "zh-TW": "你保留了負數，卻把正數歸零。應該反過來。",
    },
)
def relu_keeps_negatives(x):
    return np.minimum(x, 0)


@mistake(
    of="relu",
    hint={
        "en": "You remove values instead of replacing them. The result has the shape of `x`.",
        "zh-TW": "你把一些值移除了，而不是取代它們。結果的形狀要和 `x` 相同。",
    },
)
def relu_drops_negatives(x):
    return x[x > 0]


@mistake(of="relu", hint=VECTORIZE)
def relu_vectorize_guesses_dtype(x):
    return np.vectorize(lambda value: max(0, value))(x)


@mistake(
    of="relu",
    hint={
        "en": "You cap the values at 1. ReLU has no upper limit.",
        "zh-TW": "你把數值的上限設為 1。ReLU 沒有上限。",
    },
)
def relu_capped(x):
    return np.clip(x, 0, 1)


@mistake(
    of="mlp_forward",
    hint={
        "en": "You apply ReLU after the last layer too. Scores must be free to go negative.",
        "zh-TW": "你在最後一層之後也套用了 ReLU。分數必須可以是負的。",
    },
)
def mlp_relu_after_last(X, layers):
    return reference.relu(reference.mlp_forward(X, layers))


@mistake(
    of="mlp_forward",
    hint={
        "en": "No ReLU takes effect between your layers, so they collapse into one linear map. "
        "Is it missing, or is its result thrown away?",
        "zh-TW": "你的各層之間沒有任何 ReLU 生效，整個網路就等於一個線性映射。是漏寫了，還是結果沒有被用到？",
    },
)
def mlp_no_relu(X, layers):
    return _run(X, layers, activation=lambda h: h)


@mistake(
    of="mlp_forward",
    hint={
        "en": "You apply ReLU only after the last layer. That is the one layer that has none.",
        "zh-TW": "你只在最後一層之後套用 ReLU。偏偏只有那一層不需要。",
    },
)
def mlp_relu_only_at_end(X, layers):
    return reference.relu(_run(X, layers, activation=lambda h: h))


@mistake(
    of="mlp_forward",
    hint={
        "en": "You apply ReLU to the input too. The first layer has to see negative inputs as they are.",
        "zh-TW": "你對輸入也套用了 ReLU。第一層必須看到原本的負數輸入。",
    },
)
def mlp_relu_on_input(X, layers):
    return reference.mlp_forward(reference.relu(X), layers)


@mistake(
    of="mlp_forward",
    hint={
        "en": "You apply ReLU after the first layer only. Every layer but the last needs one.",
        "zh-TW": "你只在第一層之後套用 ReLU。除了最後一層，每一層都需要。",
    },
)
def mlp_relu_after_first_only(X, layers):
    return _relu_after(X, layers, range(min(1, len(layers) - 1)))


@mistake(
    of="mlp_forward",
    hint={
        "en": "You apply ReLU only just before the last layer. Every layer but the last needs one.",
        "zh-TW": "你只在最後一層之前套用一次 ReLU。除了最後一層，每一層都需要。",
    },
)
def mlp_relu_before_last_only(X, layers):
    return _relu_after(X, layers, [len(layers) - 2])


@mistake(
    of="mlp_forward",
    hint={
        "en": "You leave out the ReLU before the last layer. Check your condition for an off-by-one.",
        "zh-TW": "你漏掉了最後一層之前的 ReLU。檢查條件是不是差了 1。",
    },
)
def mlp_relu_stops_early(X, layers):
    return _relu_after(X, layers, range(len(layers) - 2))


@mistake(
    of="mlp_forward",
    hint={
        "en": "You leave out the ReLU after the first layer. Indices start at 0.",
        "zh-TW": "你漏掉了第一層之後的 ReLU。索引從 0 開始。",
    },
)
def mlp_relu_starts_late(X, layers):
    return _relu_after(X, layers, range(1, len(layers) - 1))


@mistake(
    of="mlp_forward",
    hint={
        "en": "You skip the ReLU after the first layer instead of the last. It is the scores that have none.",
        "zh-TW": "你省略的是第一層之後的 ReLU，而不是最後一層之後的。不需要 ReLU 的是最後的分數。",
    },
)
def mlp_relu_skips_first_not_last(X, layers):
    return _relu_after(X, layers, range(1, len(layers)))


@mistake(
    of="mlp_forward",
    hint={
        "en": "With a single layer you apply ReLU to its result. That layer is also the last.",
        "zh-TW": "只有一層時，你對它的結果套用了 ReLU。那一層同時也是最後一層。",
    },
)
def mlp_relu_on_single_layer(X, layers):
    return _relu_after(X, layers, range(max(1, len(layers) - 1)))


@mistake(
    of="mlp_forward",
    hint={
        "en": "You recognise the last layer by its values, "
        "so an earlier layer that equals it loses its ReLU. Go by the position.",
        "zh-TW": "你用數值來辨認最後一層，與它相同的前面某層就少了 ReLU。請改用位置來判斷。",
    },
)
def mlp_last_layer_by_value(X, layers):
    differing = [i for i, (W, _) in enumerate(layers) if not np.array_equal(W, layers[-1][0])]
    return _relu_after(X, layers, differing)


@mistake(
    of="mlp_forward",
    hint={
        "en": "You recognise the last layer by its width, so a hidden layer of that width loses its ReLU. "
        "Go by the position.",
        "zh-TW": "你用寬度來辨認最後一層，寬度相同的隱藏層就少了 ReLU。請改用位置來判斷。",
    },
)
def mlp_last_layer_by_shape(X, layers):
    return _relu_after(X, layers, [i for i, (W, _) in enumerate(layers) if len(W) != len(layers[-1][0])])


@mistake(
    of="mlp_forward",
    hint={
        "en": "You add the bias after the ReLU. "
        "It is part of the linear step, and decides where the unit switches on.",
        "zh-TW": "你在 ReLU 之後才加上偏差。偏差屬於線性的那一步，它決定單元從哪裡開始啟動。",
    },
)
def mlp_bias_after_relu(X, layers):
    for W, b in layers[:-1]:
        X = reference.relu(X @ W.T) + b
    return reference.linear_scores(X, *layers[-1])


@mistake(
    of="mlp_forward",
    hint={
        "en": "You leave out the biases. Every layer adds its own.",
        "zh-TW": "你漏掉了偏差。每一層都要加上自己的偏差。",
    },
)
def mlp_no_biases(X, layers):
    return reference.mlp_forward(X, [(W, 0 * b) for W, b in layers])


@mistake(
    of="mlp_forward",
    hint={
        "en": "You leave out the last layer's bias. That layer lacks only the ReLU.",
        "zh-TW": "你漏掉了最後一層的偏差。那一層少的只有 ReLU。",
    },
)
def mlp_no_last_bias(X, layers):
    return reference.mlp_forward(X, layers) - layers[-1][1]


@mistake(
    of="mlp_forward",
    hint={
        "en": "You leave out the hidden layers' biases. Every layer adds its own.",
        "zh-TW": "你漏掉了隱藏層的偏差。每一層都要加上自己的偏差。",
    },
)
def mlp_no_hidden_biases(X, layers):
    return reference.mlp_forward(X, [*((W, 0 * b) for W, b in layers[:-1]), layers[-1]])


@mistake(
    of="mlp_forward",
    hint={
        "en": "You subtract the biases. A larger bias should raise its unit's value.",
        "zh-TW": "你減去了偏差。偏差越大，該單元的值應該越高。",
    },
)
def mlp_subtracts_biases(X, layers):
    return reference.mlp_forward(X, [(W, -b) for W, b in layers])


@mistake(of="mlp_forward", hint=BIAS_PER_ROW)
def mlp_bias_per_row(X, layers):
    return _run(X, layers, linear=lambda h, W, b: h @ W.T + b[:, None])


@mistake(of="mlp_forward", hint=NOT_TRANSPOSED)
def mlp_w_not_transposed(X, layers):
    return _run(X, layers, linear=lambda h, W, b: h @ W + b)


@mistake(of="mlp_forward", hint=NOT_TRANSPOSED)
def mlp_dot_not_transposed(X, layers):
    return _run(X, layers, linear=lambda h, W, b: np.dot(h, W) + b)


@mistake(of="mlp_forward", hint=COLUMN_FORMULA)
def mlp_column_formula(X, layers):
    return _run(X, layers, linear=lambda h, W, b: W @ h + b)


@mistake(
    of="mlp_forward",
    hint={
        "en": "You multiply `W` by the transposed input, which puts the batch in columns, "
        "and never turn it back. Keep one input per row throughout.",
        "zh-TW": "你用 `W` 乘上轉置後的輸入，批次就排到了行的方向，之後卻沒有轉回來。"
        "請從頭到尾維持每一列一個輸入。",
    },
)
def mlp_inputs_transposed_each_layer(X, layers):
    return _run(X, layers, linear=lambda h, W, b: W @ h.T + b)


@mistake(
    of="mlp_forward",
    hint={
        "en": "You reshape `W` instead of transposing it. "
        "The shape fits, but the weights land in the wrong places.",
        "zh-TW": "你對 `W` 用了 reshape，而不是轉置。形狀雖然對了，權重的位置卻錯了。",
    },
)
def mlp_reshapes_weights(X, layers):
    return _run(X, layers, linear=lambda h, W, b: h @ W.reshape(W.shape[::-1]) + b)


@mistake(
    of="mlp_forward",
    hint={
        "en": "You use only the first layer and the last. There may be one to six, and each applies once.",
        "zh-TW": "你只用了第一層和最後一層。實際上可以有一到六層，每一層各套用一次。",
    },
)
def mlp_first_and_last_layers(X, layers):
    return reference.mlp_forward(X, [layers[0], layers[-1]])


@mistake(
    of="mlp_forward",
    hint={
        "en": "You feed `X` to every hidden layer. Each layer takes the output of the one before.",
        "zh-TW": "你把 `X` 餵給了每一個隱藏層。每一層的輸入應該是前一層的輸出。",
    },
)
def mlp_hidden_not_chained(X, layers):
    hidden = [X, *(reference.relu(X @ W.T + b) for W, b in layers[:-1])]
    return reference.linear_scores(hidden[-1], *layers[-1])


@mistake(of="mlp_forward", hint=VECTORIZE)
def mlp_vectorize_guesses_dtype(X, layers):
    return _run(X, layers, activation=np.vectorize(lambda value: max(0, value)))


@mistake(of="mlp_forward", hint=GUESSES_LAYOUT)
def mlp_guesses_layout(X, layers):
    return _run(X, layers, linear=lambda h, W, b: h @ (W if len(W) == h.shape[1] else W.T) + b)


@mistake(
    of="mlp_forward",
    hint={
        "en": "You apply the layers from last to first. "
        "The list is already in the order in which they apply.",
        "zh-TW": "你從最後一層套用到第一層。串列的順序已經就是套用的順序。",
    },
)
def mlp_reversed(X, layers):
    return reference.mlp_forward(X, layers[::-1])


@mistake(
    of="mlp_forward",
    hint={
        "en": "You feed `X` to every layer. Each layer takes the output of the one before.",
        "zh-TW": "你把 `X` 餵給了每一層。每一層的輸入應該是前一層的輸出。",
    },
)
def mlp_not_chained(X, layers):
    return [X @ W.T + b for W, b in layers][-1]


@mistake(of="mlp_forward", hint=RETURNS_EARLY)
def mlp_first_layer_only(X, layers):
    return reference.mlp_forward(X, layers[:1])


@mistake(of="mlp_forward", hint=RETURNS_EARLY)
def mlp_first_hidden_only(X, layers):
    return _relu_after(X, layers[:1], range(len(layers) - 1))


@mistake(
    of="mlp_forward",
    hint={
        "en": "You return the last hidden layer's values, and never apply the last layer. "
        "It lacks only the ReLU.",
        "zh-TW": "你回傳的是最後一個隱藏層的值，沒有套用最後一層。那一層少的只有 ReLU。",
    },
)
def mlp_skips_last_layer(X, layers):
    return _relu_after(X, layers[:-1], range(len(layers)))


@mistake(
    of="mlp_forward",
    hint={
        "en": "Your code expects exactly two layers. There may be one to six.",
        "zh-TW": "你的程式假設恰好有兩層。實際上可以有一到六層。",
    },
)
def mlp_two_layers_only(X, layers):
    first, second = layers
    return reference.mlp_forward(X, [first, second])


@mistake(
    of="mlp_forward",
    hint={
        "en": "You use exactly the first two layers. There may be one to six.",
        "zh-TW": "你固定只使用前兩層。實際上可以有一到六層。",
    },
)
def mlp_first_two_layers(X, layers):
    return reference.mlp_forward(X, [layers[0], layers[1]])


@mistake(
    of="mlp_forward",
    hint={
        "en": "Your code fails when there is only one layer. "
        "Then there is no hidden layer, and `X` goes straight into the last.",
        "zh-TW": "只有一層時，你的程式會出錯。這時沒有隱藏層，`X` 直接進入最後一層。",
    },
)
def mlp_needs_hidden_layer(X, layers):
    for W, b in layers[:-1]:
        X = hidden = reference.relu(X @ W.T + b)
    return reference.linear_scores(hidden, *layers[-1])


@mistake(
    of="mlp_forward",
    hint={
        "en": "Your activation is a sigmoid. This network uses ReLU.",
        "zh-TW": "你在層與層之間用的是 sigmoid。這個網路用的是 ReLU。",
    },
)
def mlp_sigmoid(X, layers):
    return _run(X, layers, activation=lambda h: 1 / (1 + np.exp(-h)))


@mistake(
    of="mlp_forward",
    hint={
        "en": "Your activation is tanh. This network uses ReLU.",
        "zh-TW": "你在層與層之間用的是 tanh。這個網路用的是 ReLU。",
    },
)
def mlp_tanh(X, layers):
    return _run(X, layers, activation=np.tanh)


@mistake(
    of="mlp_forward",
    hint={
        "en": "Your activation lets a little of each negative value through. "
        "Plain ReLU makes them exactly 0.",
        "zh-TW": "你讓每個負數都漏過去一點點。一般的 ReLU 會讓它們恰好是 0。",
    },
)
def mlp_leaky(X, layers):
    return _run(X, layers, activation=lambda h: np.maximum(h, 0.01 * h))


@mistake(
    of="mlp_forward",
    hint={
        "en": "Your activation flips negative values to positive. ReLU makes them 0.",
        "zh-TW": "你在層與層之間把負數變成正數了。ReLU 會把它們變成 0。",
    },
)
def mlp_absolute(X, layers):
    return _run(X, layers, activation=np.abs)


@mistake(
    of="mlp_forward",
    hint={
        "en": "Your activation turns every positive value into 1. ReLU lets them through unchanged.",
        "zh-TW": "你在層與層之間把每個正數都變成 1。ReLU 會讓正數原樣通過。",
    },
)
def mlp_step(X, layers):
    return _run(X, layers, activation=lambda h: h > 0)


@mistake(
    of="mlp_forward",
    hint={
        "en": "Your activation caps the values at 1. ReLU has no upper limit.",
        "zh-TW": "你在層與層之間把數值的上限設為 1。ReLU 沒有上限。",
    },
)
def mlp_capped(X, layers):
    return _run(X, layers, activation=lambda h: np.clip(h, 0, 1))


@mistake(
    of="mlp_forward",
    hint={
        "en": "Your activation keeps the negative values and clears the positive ones. "
        "ReLU does the opposite.",
        "zh-TW": "你在層與層之間保留負數，卻把正數歸零。ReLU 正好相反。",
    },
)
def mlp_keeps_negatives(X, layers):
    return _run(X, layers, activation=lambda h: np.minimum(h, 0))


@mistake(
    of="mlp_forward",
    hint={
        "en": "Your activation takes the maximum over the batch. "
        "`np.max` reads a 0 after the array as the axis; ReLU compares element by element.",
        "zh-TW": "你在層與層之間對整個批次取了最大值。"
        "`np.max` 會把陣列後面的 0 當成軸，而 ReLU 是逐元素比較。",
    },
)
def mlp_max_over_batch(X, layers):
    return _run(X, layers, activation=lambda h: np.max(h, 0))


@mistake(
    of="mlp_forward",
    hint={
        "en": "You turn the scores into probabilities. "
        "The network returns raw scores, and the loss does the rest.",
        "zh-TW": "你把分數轉成機率了。網路回傳的是原始分數，其餘交給損失函式。",
    },
)
def mlp_ends_in_softmax(X, layers):
    return reference.softmax(reference.mlp_forward(X, layers))


@mistake(
    of="mlp_forward",
    hint={
        "en": "You return each row's best class. The question asks for all the scores.",
        "zh-TW": "你回傳的是每一列得分最高的類別。題目要的是全部的分數。",
    },
)
def mlp_returns_classes(X, layers):
    return reference.mlp_forward(X, layers).argmax(axis=1)


@mistake(
    of="mlp_forward",
    hint={
        "en": "You change `layers`, which belongs to the caller. "
        "Index or slice the list, and leave it and its arrays as they are.",
        "zh-TW": "你改動了 `layers`，而它屬於呼叫者。請用索引或切片，不要更動串列和裡面的陣列。",
    },
)
def mlp_consumes_layers(X, layers):
    last = layers.pop()
    return reference.mlp_forward(X, [*layers, last])


@mistake(
    of="collapse_linear",
    hint={
        "en": "You multiply the matrices in the order of the list. "
        "The layer that applies first stands nearest to x, on the right.",
        "zh-TW": "你依照串列的順序把矩陣相乘。最先套用的那一層離 x 最近，應該在最右邊。",
    },
)
def collapse_wrong_order(layers):
    return reduce(np.matmul, [W for W, _ in layers]), reference.collapse_linear(layers)[1]


@mistake(
    of="collapse_linear",
    hint={
        "en": "You add the biases up as they are. "
        "An earlier bias passes through every later layer's weights.",
        "zh-TW": "你把偏差直接相加。前面的偏差會經過後面每一層的權重。",
    },
)
def collapse_adds_biases(layers):
    return reference.collapse_linear(layers)[0], sum(b for _, b in layers)


@mistake(
    of="collapse_linear",
    hint={
        "en": "You keep only the last layer's bias. "
        "Expand two layers on paper: where does the first bias go?",
        "zh-TW": "你只保留了最後一層的偏差。在紙上展開兩層看看：第一個偏差到哪裡去了？",
    },
)
def collapse_last_bias_only(layers):
    return reference.collapse_linear(layers)[0], layers[-1][1]


@mistake(
    of="collapse_linear",
    hint={
        "en": "You carry the first bias through, but never add the later ones. "
        "Each layer contributes its own.",
        "zh-TW": "你把第一個偏差一路帶到最後，卻沒有加上後面各層的。每一層都有自己的偏差。",
    },
)
def collapse_first_bias_only(layers):
    return reference.collapse_linear([layers[0], *((W, 0 * b) for W, b in layers[1:])])


@mistake(
    of="collapse_linear",
    hint={
        "en": "Your bias is all zeros. What do the layers give for an input of zeros?",
        "zh-TW": "你的偏差全是 0。輸入全為 0 時，這些層會輸出什麼？",
    },
)
def collapse_no_bias(layers):
    return reference.collapse_linear([(W, 0 * b) for W, b in layers])


@mistake(
    of="collapse_linear",
    hint={
        "en": "You combine only the first two layers. There may be up to six.",
        "zh-TW": "你只合併了前兩層。最多可以有六層。",
    },
)
def collapse_two_layers_only(layers):
    return reference.collapse_linear(layers[:2])


@mistake(
    of="collapse_linear",
    hint={
        "en": "Your `W` is transposed. Like every layer's, it has one row per output.",
        "zh-TW": "你的 `W` 被轉置了。它和每一層一樣，每個輸出一列。",
    },
)
def collapse_transposed(layers):
    W, b = reference.collapse_linear(layers)
    return W.T, b


@mistake(of="xor_network", hint=ZERO_AND_ONE)
def xor_zero_and_one():
    return _two_units([[1, 1], [1, 1]], [0, -1], [1, -2], 0)


@mistake(of="xor_network", hint=ZERO_AND_ONE)
def xor_differences_without_bias():
    return _two_units([[1, -1], [-1, 1]], [0, 0], [1, 1], 0)


@mistake(of="xor_network", hint=ZERO_AND_ONE)
def xor_no_output_bias():
    return _two_units([[1, 1], [1, 1]], [-0.5, -1.5], [1, -3], 0)


@mistake(
    of="xor_network",
    hint={
        "en": "Your network is positive on (1, 1) too, so it computes OR. "
        "Which hidden unit can tell that point from the other three?",
        "zh-TW": "你的網路在 (1, 1) 也是正的，所以它算的是 OR。哪一個隱藏單元能把這個點和其他三個點分開？",
    },
)
def xor_is_or():
    return _two_units([[1, 1], [1, 1]], [-0.5, -1.5], [1, -1], -0.25)


@mistake(
    of="xor_network",
    hint={
        "en": "Your network has every sign the wrong way round. "
        "It must be positive where the two inputs differ.",
        "zh-TW": "你的網路每個正負號都相反了。兩個輸入不同時，輸出必須是正的。",
    },
)
def xor_inverted():
    return _two_units([[1, 1], [1, 1]], [-0.5, -1.5], [-1, 3], 0.25)
