"""The lecture's numeric facts, as public cases that name the fact when they fail."""

import numpy as np
from pictures import CAT, DOG, brighten, flip, shift_right

from fenshu.course import Example


def _fact(*arguments: object, en: str, zh: str, value: object = None, decimals: int = 0) -> Example:
    says = {"en": en + "; yours is {got}.", "zh-TW": zh + "，你的結果是 {got}。"}
    return Example(*arguments, says=says, value=value, decimals=decimals)


def _row(scores: list[float], label: int) -> tuple[np.ndarray, np.ndarray]:
    return np.array([scores], dtype=float), np.array([label])


THE_CAT = [
    _fact(
        shift_right(CAT),
        CAT,
        value=5640,
        en="Moved by one pixel, the cat should be 5640 from itself, farther than it was from the dog",
        zh="貓平移一個像素後，與自己的距離應該是 5640，比原本與狗的距離還遠",
    ),
    _fact(
        CAT,
        DOG,
        value=5330,
        en="The distance from the cat to the dog should be 5330",
        zh="貓與狗的距離應該是 5330",
    ),
    _fact(
        shift_right(CAT),
        DOG,
        value=5170,
        en="The moved cat should be 5170 from the dog, which makes the dog its nearest neighbour",
        zh="平移後的貓與狗的距離應該是 5170，所以牠的最近鄰是狗",
    ),
    _fact(
        brighten(CAT, 40),
        CAT,
        value=2560,
        en="Brightened by 40, the cat should be 64 × 40 = 2560 from itself",
        zh="貓調亮 40 之後，與自己的距離應該是 64 × 40 = 2560",
    ),
    _fact(
        flip(CAT),
        CAT,
        value=5800,
        en="Flipped, the cat should be 5800 from itself, farther than from the dog",
        zh="貓左右翻轉後，與自己的距離應該是 5800，比與狗的距離還遠",
    ),
]

_CIFAR_CLASSIFIER = np.full((1, 3072), 2.0), np.full((10, 3072), 0.5), np.full(10, 3.0)

SHAPE_OF_W = _fact(
    *_CIFAR_CLASSIFIER,
    value=[[3075] * 10],
    en="For CIFAR-10, W is 10 × 3072 and b has 10 entries. With pixels of 2, weights of 0.5 and biases of 3, "
    "one image should get one row of ten scores, each 3075",
    zh="CIFAR-10 的 W 是 10 × 3072，b 有 10 個元素。像素都是 2、權重都是 0.5、偏差都是 3 時，"
    "一張影像應該得到一列十個分數，每個都是 3075",
)

SHAPE_OF_W1 = _fact(
    *_CIFAR_CLASSIFIER,
    en="For one CIFAR-10 image, the bias trick should give an X1 of 1 × 3073 that ends in 1, "
    "and a W1 of 10 × 3073 whose rows end in the biases",
    zh="對一張 CIFAR-10 影像，X1 應該是 1 × 3073 且以 1 結尾，W1 應該是 10 × 3073 且每一列以偏差結尾",
)

POWERS_OF_E = [
    _fact(
        np.array([[2.0, 0.0, -1.0]]),
        value=[[0.844, 0.114, 0.042]],
        decimals=3,
        en="Scores of 2, 0 and -1 become 7.4, 1 and 0.37, so the result should be [[0.844, 0.114, 0.042]]",
        zh="分數 2、0、-1 取指數後是 7.4、1、0.37，所以結果應該是 [[0.844, 0.114, 0.042]]",
    ),
    _fact(
        np.array([1.0, 0.0]),
        value=[0.731, 0.269],
        decimals=3,
        en="One point of score is a factor of 2.7 in probability, so [1, 0] should give [0.731, 0.269]",
        zh="分數多 1 分，機率就是 2.7 倍，所以 [1, 0] 應該得到 [0.731, 0.269]",
    ),
]

CROSS_ENTROPIES = [
    _fact(
        *_row([0] * 10, 0),
        value=2.303,
        decimals=3,
        en="With equal scores and ten classes the loss should be ln 10 = 2.303",
        zh="十個類別的分數都相同時，損失應該是 ln 10 = 2.303",
    ),
    *(
        _fact(
            *_row(scores, label),
            value=float(loss),
            decimals=len(loss.split(".")[1]),
            en=f"With scores {scores} and class {label} right, {why[0]}: the loss should be {loss}",
            zh=f"分數為 {scores}、正確類別為 {label} 時，{why[1]}：損失應該是 {loss}",
        )
        for scores, label, loss, why in [
            ([10, -2, 3], 0, "0.000918", ("a wide lead costs little", "大幅領先的代價很小")),
            ([10, 9, 9], 0, "0.551", ("a narrow lead still costs", "小幅領先仍有代價")),
            ([2, 0, -1], 0, "0.170", ("the right class leads", "正確類別領先")),
            ([4, 0, -2], 0, "0.0206", ("doubling widens the lead", "加倍使領先擴大")),
            ([6, 0, -3], 0, "0.0026", ("tripling widens the lead", "三倍使領先擴大")),
            ([2, 0, -1], 1, "2.17", ("the right class trails", "正確類別落後")),
            ([4, 0, -2], 1, "4.02", ("doubling puts it farther behind", "加倍使落後擴大")),
            ([6, 0, -3], 1, "6.00", ("tripling puts it farther behind", "三倍使落後擴大")),
        ]
    ),
    # exp(720) overflows and exp(-720) does not yet vanish, which tells two common mistakes apart.
    Example(*_row([0, 720], 0), value=720),
]

HINGE_LOSSES = [
    _fact(
        *_row([0] * 10, 0),
        value=9,
        decimals=3,
        en="With equal scores and ten classes the loss should be C - 1 = 9",
        zh="十個類別的分數都相同時，損失應該是 C - 1 = 9",
    ),
    _fact(
        *_row([10, -2, 3], 0),
        value=0,
        decimals=3,
        en="With scores [10, -2, 3], class 0 leads by more than the margin, so the loss should be 0",
        zh="分數為 [10, -2, 3] 時，類別 0 的領先超過 margin，損失應該是 0",
    ),
    _fact(
        *_row([10, 9, 9], 0),
        value=0,
        decimals=3,
        en="With scores [10, 9, 9], class 0 leads by exactly the margin, so the loss should be 0",
        zh="分數為 [10, 9, 9] 時，類別 0 的領先恰好等於 margin，損失應該是 0",
    ),
]

XOR_HIDDEN_POINTS = _fact(
    np.array([[-0.5, -1.5], [0.5, -0.5], [0.5, -0.5], [1.5, 0.5]]),
    value=[[0, 0], [0.5, 0], [0.5, 0], [1.5, 0.5]],
    decimals=3,
    en="For XOR's four points, the ReLU of x1 + x2 - 0.5 and x1 + x2 - 1.5 should be "
    "(0, 0), (0.5, 0) twice, and (1.5, 0.5)",
    zh="對 XOR 的四個點，x1 + x2 - 0.5 與 x1 + x2 - 1.5 經過 ReLU 後應該是 "
    "(0, 0)、兩個 (0.5, 0)，以及 (1.5, 0.5)",
)

TWO_LINEAR_LAYERS = _fact(
    [(np.array([[1.0, 2.0], [3.0, 4.0]]), np.zeros(2)), (np.array([[0.0, 1.0], [2.0, 0.0]]), np.zeros(2))],
    en="W2(W1·x) = (W2·W1)x, so W1 = [[1, 2], [3, 4]] and then W2 = [[0, 1], [2, 0]], with no biases, "
    "should give ([[3, 4], [2, 4]], [0, 0])",
    zh="W2(W1·x) = (W2·W1)x，所以沒有偏差時，先 W1 = [[1, 2], [3, 4]] 再 W2 = [[0, 1], [2, 0]] "
    "應該得到 ([[3, 4], [2, 4]], [0, 0])",
)
