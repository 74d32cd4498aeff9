"""Known mistakes in `relu`, `mlp_forward`, `collapse_linear`, `xor_network`."""

from functools import reduce

import mistakes as shared
import numpy as np
import reference

from fenshu.course import mistake

ZERO_AND_ONE = {
    "en": "Your network gives exactly 0 on (0, 0) and (1, 1), and 0 is not negative. "
    "Which parameter moves all four outputs together?",
    "zh-TW": "你的網路在 (0, 0) 和 (1, 1) 的輸出恰好是 0，而 0 不是負數。哪一個參數可以同時移動四個輸出？",
}


def _run(X, layers, activation=reference.relu, linear=reference.linear_scores):
    for W, b in layers[:-1]:
        X = activation(linear(X, W, b))
    return linear(X, *layers[-1])


def _two_units(hidden_weights, hidden_biases, weights, bias):
    return [(np.array(hidden_weights), np.array(hidden_biases)), (np.array([weights]), np.array([bias]))]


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


@mistake(of="mlp_forward", hint=shared.NOT_TRANSPOSED)
def mlp_w_not_transposed(X, layers):
    return _run(X, layers, linear=lambda h, W, b: h @ W + b)


@mistake(of="mlp_forward", hint=shared.GUESSES_LAYOUT)
def mlp_guesses_layout(X, layers):
    return _run(X, layers, linear=lambda h, W, b: h @ (W if len(W) == h.shape[1] else W.T) + b)


@mistake(
    of="mlp_forward",
    hint={
        "en": "You feed `X` to every layer. Each layer takes the output of the one before.",
        "zh-TW": "你把 `X` 餵給了每一層。每一層的輸入應該是前一層的輸出。",
    },
)
def mlp_not_chained(X, layers):
    return [X @ W.T + b for W, b in layers][-1]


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
