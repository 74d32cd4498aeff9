"""Known mistakes in `relu`, `mlp_forward`, `collapse_linear`, `xor_network`."""

from functools import reduce

import mistakes as shared
import numpy as np
import reference

from fenshu.course import mistake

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


@mistake(of="mlp_forward", hint=shared.BIAS_PER_ROW)
def mlp_bias_per_row(X, layers):
    return _run(X, layers, linear=lambda h, W, b: h @ W.T + b[:, None])


@mistake(of="mlp_forward", hint=shared.NOT_TRANSPOSED)
def mlp_w_not_transposed(X, layers):
    return _run(X, layers, linear=lambda h, W, b: h @ W + b)


@mistake(of="mlp_forward", hint=shared.NOT_TRANSPOSED)
def mlp_dot_not_transposed(X, layers):
    return _run(X, layers, linear=lambda h, W, b: np.dot(h, W) + b)


@mistake(of="mlp_forward", hint=shared.COLUMN_FORMULA)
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


@mistake(of="mlp_forward", hint=shared.GUESSES_LAYOUT)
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
