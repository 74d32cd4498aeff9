import numpy as np
import reference

from fenshu.course import mistake


@mistake(
    of="NearestNeighbour",
    hint={
        "en": "Your labels are those of the L1 distance. This classifier squares the differences.",
        "zh-TW": "你的標籤是用 L1 距離得到的結果。這個分類器要把差平方。",
    },
)
class UsesL1(reference.NearestNeighbour):
    def predict(self, queries):
        if self.X is None:
            raise RuntimeError
        nearest = np.argsort(np.abs(queries[:, None] - self.X).sum(axis=2), kind="stable")[:, : self.k]
        return [np.bincount(votes).argmax() for votes in self.y[nearest]]


@mistake(
    of="NearestNeighbour",
    hint={
        "en": "After a second `fit`, the first one's examples still vote. Replace them, instead of adding to them.",
        "zh-TW": "第二次 `fit` 之後，第一次的範例還在投票。請取代它們，而不是接在後面。",
    },
)
class KeepsOldExamples(reference.NearestNeighbour):
    def fit(self, X, y):
        self.X, self.y = (X, y) if self.X is None else (np.vstack([self.X, X]), np.append(self.y, y))


@mistake(
    of="NearestNeighbour",
    hint={
        "en": "Fitting one object changed what another predicts. Is the data kept on `self`, or on the class?",
        "zh-TW": "對一個物件 `fit`，卻改變了另一個物件的預測。資料是存在 `self` 上，還是存在類別上？",
    },
)
class SharesExamples(reference.NearestNeighbour):
    X = None

    def __init__(self, k):
        self.k = k

    def fit(self, X, y):
        type(self).X, type(self).y = X, y


@mistake(
    of="numerical_gradient",
    hint={
        "en": "Your slopes are those of a step to one side. Compare f a step above x with f a step below it.",
        "zh-TW": "你的斜率是只往一邊走一步的結果。請比較 x 上方一步和下方一步的 f。",
    },
)
def one_sided(f, x):
    nudges = 1e-5 * np.eye(x.size).reshape(x.size, *x.shape)
    return np.reshape([f(x + nudge) - f(x) for nudge in nudges], x.shape) / 1e-5


@mistake(
    of="numerical_gradient",
    hint={
        "en": "The first slope is right, and the later ones drift. Is each entry put back before you nudge the next?",
        "zh-TW": "第一個斜率是對的，後面的卻偏了。推下一個元素之前，有把前一個放回原位嗎？",
    },
)
def leaves_entries_nudged(f, x):
    slopes = np.zeros(x.shape)
    for index in np.ndindex(x.shape):
        x[index] += 1e-5
        above = f(x)
        x[index] -= 2e-5
        slopes[index] = (above - f(x)) / 2e-5
    return slopes


@mistake(
    of="one_hot",
    hint={
        "en": "A negative label got a 1 instead of an error. NumPy counts a negative index from the end.",
        "zh-TW": "負的標籤得到了一個 1，而不是例外。NumPy 會把負的索引從尾端倒著數。",
    },
)
def wraps_negative_labels(labels, classes):
    if labels.max() >= classes:
        raise ValueError
    return np.eye(classes)[labels]


@mistake(
    of="softmax_loss",
    hint={
        "en": "Your loss includes the penalty, but your `dW` is the gradient without it.",
        "zh-TW": "你的損失包含了懲罰項，`dW` 卻是不含懲罰項的梯度。",
    },
)
def gradient_lacks_penalty(W, X, labels, strength):
    return reference.softmax_loss(W, X, labels, strength)[0], reference.softmax_loss(W, X, labels, 0)[1]


@mistake(
    of="softmax_loss",
    hint={
        "en": "The penalty's part of your `dW` is half of what it should be. What is the derivative of w²?",
        "zh-TW": "你的 `dW` 中，懲罰項的部分只有該有的一半。w² 的導數是什麼？",
    },
)
def half_the_penalty(W, X, labels, strength):
    loss, dW = reference.softmax_loss(W, X, labels, strength)
    return loss, dW - strength * W


@mistake(
    of="softmax_loss",
    hint={
        "en": "Your loss is a mean over the images, but your `dW` adds them up.",
        "zh-TW": "你的損失是對影像取平均，`dW` 卻是把它們加總。",
    },
)
def gradient_is_a_sum(W, X, labels, strength):
    loss, dW = reference.softmax_loss(W, X, labels, strength)
    return loss, dW + (len(X) - 1) * reference.softmax_loss(W, X, labels, 0)[1]


@mistake(
    of="softmax_loss",
    hint={
        "en": "Your `dW` lowers every class's score by its probability. Nothing in it raises the right class's.",
        "zh-TW": "你的 `dW` 依機率壓低每一類的分數，卻沒有任何一項去拉高正確類別的分數。",
    },
)
def ignores_the_labels(W, X, labels, strength):
    loss, dW = reference.softmax_loss(W, X, labels, strength)
    return loss, dW + reference.one_hot(labels, len(W)).T @ X / len(X)


@mistake(
    of="sgd_step",
    hint={
        "en": "The caller's W did not change. `W = ...` only points your own name at a new array.",
        "zh-TW": "呼叫端的 W 沒有改變。`W = ...` 只是讓函式裡的名稱指向一個新陣列。",
    },
)
def makes_a_new_array(W, dW, rate):
    return W - rate * dW


@mistake(
    of="sample_batch",
    hint={
        "en": "Your batches are spread like independent draws, in which an index can come up twice.",
        "zh-TW": "你的批次看起來是一個一個獨立抽的，同一個索引可能出現兩次。",
    },
)
def with_replacement(n, size, rng):
    return rng.integers(n, size=size)


@mistake(
    of="class_accuracy",
    hint={
        "en": "Your rows are the predicted labels, which gives each class's precision. Group by the true label.",
        "zh-TW": "你的每一列是預測的標籤，算出來的是各類的精確率（precision）。請依真正的標籤分組。",
    },
)
def groups_by_prediction(results):
    return reference.class_accuracy(results.rename(columns={"label": "predicted", "predicted": "label"}))


@mistake(
    of="spectrum",
    hint={
        "en": "Your imaginary parts have the opposite sign, so your waves turn the other way. Look at the exponent.",
        "zh-TW": "你的虛部正負號相反，表示波轉的方向反了。請檢查指數。",
    },
)
def turns_the_other_way(x):
    return reference.spectrum(x).conj()


@mistake(
    of="spectrum",
    hint={
        "en": "You return only the magnitudes. Keep the complex numbers, whose angles say where each wave sits.",
        "zh-TW": "你只回傳了絕對值。請保留複數，它的輻角記錄了每個波的位置。",
    },
)
def only_magnitudes(x):
    return np.abs(reference.spectrum(x))
