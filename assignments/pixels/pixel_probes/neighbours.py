"""The student's nearest-neighbour classifier on real handwriting."""

from collections.abc import Callable

import numpy as np
from matplotlib.patches import Circle
from pictures import shift_right

from .digits import WHITE, Labelled, load_digits
from .drawing import BLUE, GREY, ORANGE, chart, panel, tile
from .measuring import accuracy, against_fact, experiment, out_of_time, predict_for
from .showing import paragraph, show, table
from .words import Say, speaker

SECONDS = 20
CANDIDATE_KS = (1, 3, 9, 101)


def vote_picture(language: str) -> None:
    axes = chart(width=3.0)
    axes.scatter([0.4, -1.5, 1.6, -0.3], [0.3, 1.3, -1.3, -1.9], color=ORANGE, s=70)
    axes.scatter([-0.8, 0.2, -0.6, 1.0, 1.7], [0.4, -1.0, -0.9, 0.7, 1.4], color=BLUE, marker="s", s=60)
    axes.text(0, 0, "?", ha="center", va="center", size=15, weight="bold")
    for k, radius in [(1, 0.7), (5, 1.45)]:
        axes.add_patch(Circle((0, 0), radius, fill=False, color=GREY, linestyle="--"))
        axes.text(0, radius + 0.07, f"$k={k}$", ha="center", size=9)
    axes.set(xlim=(-2.2, 2.2), ylim=(-2.2, 2.2), xticks=[], yticks=[], aspect=1, position=(0, 0, 1, 1))
    caption = speaker(language)(
        "One neighbour says circle. Five say square, by four votes to one.",
        "只問一個鄰居，答案是圓形；問五個，方形以四比一勝出。",
    )
    show([panel(axes, caption)])


def some_digits() -> None:
    train, _ = load_digits()
    show([tile(train.images[i], str(train.labels[i]), width=0.65, white=WHITE) for i in range(10)])


def _classifier(knn_predict: Callable, train: Labelled, k: int) -> Callable:
    return lambda queries: knn_predict(train.images, train.labels, queries, k)


def _first_errors(test: Labelled, predicted: np.ndarray, say: Say) -> list[str]:
    wrong = np.flatnonzero(predicted != test.labels[: len(predicted)])[:7]
    caption = say("{} read as {}", "{} 被認成 {}")
    return [tile(test.images[i], caption.format(test.labels[i], predicted[i]), 0.9, WHITE) for i in wrong]


@experiment
def choose_k(knn_predict: Callable, language: str, seconds: float = SECONDS) -> None:
    say = speaker(language)
    train, validation = load_digits()[0].split(800)

    classifiers = [_classifier(knn_predict, train, k) for k in CANDIDATE_KS]
    predicted = predict_for(
        seconds,
        lambda queries: np.column_stack([classify(queries) for classify in classifiers]),
        validation.images,
    )
    scores = [accuracy(column, validation.labels) for column in predicted.T]
    best = CANDIDATE_KS[int(np.argmax(scores))]
    results = table(
        ["k", *map(str, CANDIDATE_KS)],
        [[say("Validation accuracy", "驗證集準確率"), *(f"{score:.1%}" for score in scores)]],
    )
    verdict = say(
        f"These {len(predicted)} validation images choose k = {best}.",
        f"這 {len(predicted)} 張驗證影像選出的是 k = {best}。",
    )
    unfinished = out_of_time(len(predicted), len(validation.labels), say)
    show(html=results + paragraph(verdict, strong=True) + unfinished)


@experiment
def digits_l1(knn_predict: Callable, language: str, seconds: float = SECONDS) -> None:
    say = speaker(language)
    train, test = load_digits()
    predicted = predict_for(seconds, _classifier(knn_predict, train, 1), test.images)
    fact = say("One neighbour under L1", "用 L1 距離找一個鄰居")
    show(_first_errors(test, predicted, say), against_fact(fact, "96.6%", predicted, test.labels, say))


@experiment
def digits_l2(l2_distance: Callable, knn_vote: Callable, language: str, seconds: float = SECONDS) -> None:
    say = speaker(language)
    train, test = load_digits()
    known = list(train.images)

    def label_of(query: np.ndarray) -> int:
        return knn_vote(np.array([l2_distance(image, query) for image in known], float), train.labels, 1)

    predicted = predict_for(seconds, lambda queries: [label_of(query) for query in queries], test.images)
    fact = say("One neighbour under L2", "用 L2 距離找一個鄰居")
    show(html=against_fact(fact, "97.3%", predicted, test.labels, say))


@experiment
def digits_shifted(knn_predict: Callable, language: str, seconds: float = SECONDS) -> None:
    say = speaker(language)
    train, test = load_digits()
    moved = Labelled(shift_right(test.images), test.labels)
    predicted = predict_for(seconds, _classifier(knn_predict, train, 1), moved.images)
    fact = say(
        "With the test images moved one pixel right, one neighbour under L1",
        "測試影像右移一個像素後，用 L1 距離找一個鄰居",
    )
    show(_first_errors(moved, predicted, say), against_fact(fact, "53.9%", predicted, test.labels, say))
