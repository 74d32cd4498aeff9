"""The hints and pieces that several `mistakes_<topic>.py` share."""

import numpy as np

UINT8_WRAPS = {
    "en": "Your subtraction happens in `uint8`, where 3 - 5 wraps round to 254. "
    "Think about when the dtype has to change.",
    "zh-TW": "你的減法是用 `uint8` 算的，3 - 5 會繞回成 254。想想看應該在哪一步之前轉換型別。",
}
NOT_TRANSPOSED = {
    "en": "You multiply by `W` as it stands, but each of its rows holds the weights of one output. "
    "Write down the shapes: which axes have to meet?",
    "zh-TW": "你直接乘上 `W`，但它的每一列才是一個輸出的權重。把形狀寫下來：哪兩個軸必須對上？",
}
GUESSES_LAYOUT = {
    "en": "You guess from its shape which way round `W` is, and guess wrong when it is square. "
    "Its rows are always the outputs.",
    "zh-TW": "你從形狀去猜 `W` 的方向，遇到方陣就猜錯了。它的列永遠對應輸出。",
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
SUMS_ROWS = {
    "en": "Your result is the sum of the rows' losses. "
    "The question asks for their mean, which does not grow with the batch.",
    "zh-TW": "你的結果等於各列損失的總和。題目要的是平均，它不會隨批次大小而增加。",
}
DIVIDES_BY_ALL = {
    "en": "You divide by N × C, the number of scores. The mean runs over the N rows only.",
    "zh-TW": "你除以的是 N × C，也就是分數的個數。平均只針對 N 列。",
}
PREDICTED_CLASS = {
    "en": "You use the highest score in place of the right class's. The loss has to look at `labels`.",
    "zh-TW": "你用最高的分數取代了正確類別的分數。損失必須參考 `labels`。",
}


def gaps(a, b):
    return a.astype(float) - b.astype(float)


def shares(values):
    return values / values.sum(axis=-1, keepdims=True)


def shifted(scores):
    return scores - scores.max(axis=-1, keepdims=True)


def log_softmax(scores):
    return shifted(scores) - np.log(np.exp(shifted(scores)).sum(axis=-1, keepdims=True))


def right(table, labels):
    return table[np.arange(len(labels)), labels]


def leads(scores, labels):
    return scores - right(scores, labels)[:, None]
