"""The optional experiment: the student's nearest neighbour on a subset of CIFAR-10."""

from collections.abc import Callable
from pathlib import Path

import cifar
import numpy as np

from .drawing import tile
from .measuring import accuracy, experiment, out_of_time, predict_for
from .showing import paragraph, show
from .words import speaker

_CHINESE_NAMES = {
    "airplane": "飛機",
    "automobile": "汽車",
    "bird": "鳥",
    "cat": "貓",
    "deer": "鹿",
    "dog": "狗",
    "frog": "青蛙",
    "horse": "馬",
    "ship": "船",
    "truck": "卡車",
}


@experiment
def cifar_subset(
    knn_predict: Callable,
    source: str | Path,
    language: str,
    train: int = 2000,
    test: int = 300,
    seconds: float = 30,
) -> None:
    """`source` is "download", or the path of an archive or folder."""
    say = speaker(language)
    try:
        data = cifar.load(cifar.download() if source == "download" else source, train, test)
    except cifar.CifarError as error:
        advice = say(
            "Run this cell again to go on with a download, or set cifar_source to the path of a copy.",
            "重新執行這個儲存格，就會從中斷的地方繼續下載；也可以把 cifar_source 設成手邊資料的路徑。",
        )
        heading = paragraph(say("CIFAR-10 was not loaded.", "無法載入 CIFAR-10。"), strong=True)
        show(html=heading + paragraph(str(error)) + paragraph(advice) * (source == "download"))
        return
    # Shuffled, so that a run cut short has still met every class.
    order = np.random.default_rng(0).permutation(len(data.test.labels))
    queries, labels = data.test.images[order], data.test.labels[order]
    # One query at a time: broadcasting ten against the training set would take half a gigabyte.
    predicted = predict_for(
        seconds, lambda query: knn_predict(data.train.images, data.train.labels, query, 1), queries, at_once=1
    )
    names = [say(name, _CHINESE_NAMES.get(name, name)) for name in data.classes]
    examples = [
        tile(query, f"{'✓' if guess == label else '✗'} {names[label]} → {names[int(guess)]}", width=1.1)
        for query, label, guess in zip(queries, labels, predicted[:6])
    ]
    score, known = accuracy(predicted, labels), len(data.train.labels)
    verdict = say(
        f"With {known:,} training images, your nearest neighbour gets {score:.1%} of {len(predicted)} test "
        "images right. With the whole training set, the published figure is 38.6%.",
        f"用 {known:,} 張訓練影像，你的最近鄰分類器在 {len(predicted)} 張測試影像上的準確率是 {score:.1%}。"
        "若使用完整的訓練集，已發表的數字是 38.6%。",
    )
    show(examples, paragraph(verdict, strong=True) + out_of_time(len(predicted), len(labels), say))
