"""The probe in which noise turns into templates."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import ipywidgets as widgets
import numpy as np

from fenshu_student import demonstration, live, picture

from .descent import Learner
from .digits import split_digits
from .drawing import BLUE, GREY, ORANGE, chart, tiles
from .showing import choice, paragraph, speaker

# Most of the change comes early, so the steps shown spread out.
STEPS = (0, 1, 2, 3, 5, 10, 15, 20, 30, 50, 75, 100, 150, 200, 300, 400)


class Moment(NamedTuple):
    weights: np.ndarray
    training_loss: float
    validation_loss: float


def _curves(moments: list[Moment], now: int, caption: str) -> str:
    axes = chart(7.0)
    axes.plot([moment.training_loss for moment in moments], color=BLUE)
    axes.plot([moment.validation_loss for moment in moments], color=ORANGE, linestyle="--")
    axes.axvline(now, color=GREY)
    axes.set_xticks(range(len(STEPS)), STEPS)
    axes.set_ylim(bottom=0)
    return picture(axes.figure, caption)


@demonstration(may_change=["sgd_step"])
def templates_form(
    softmax_loss: Callable, sgd_step: Callable, sample_batch: Callable, language: str = "en"
) -> None:
    say, (training, validation) = speaker(language), split_digits()
    learner = Learner(softmax_loss, sgd_step, sample_batch)
    step = widgets.SelectionSlider(
        options=STEPS, description=say("step", "步數"), style={"description_width": "70px"}
    )
    play = widgets.Play(max=len(STEPS) - 1, interval=500, show_repeat=False)
    widgets.link((play, "value"), (step, "index"))
    rate = choice(say("rate", "學習率"), [0.01, 0.1, 0.5, 5.0], 0.5)
    strength = choice(say("strength", "強度"), [0.0, 0.001, 0.01, 0.1], 0.01)

    @cache
    def run(rate: float, strength: float) -> list[Moment]:
        return [
            Moment(
                weights, learner.cross_entropy(weights, training), learner.cross_entropy(weights, validation)
            )
            for count, weights in zip(range(STEPS[-1] + 1), learner.weights(training, rate, strength))
            if count in STEPS
        ]

    def view() -> str:
        moments = run(rate.value, strength.value)
        weights = moments[step.index].weights
        reach, seen, unseen = np.abs(weights).max(), training.accuracy(weights), validation.accuracy(weights)
        colours = say(
            f"The rows of W. Orange is positive and blue negative; the strongest colour is {reach:.2f}.",
            f"W 的每一列。橘色為正，藍色為負；最深的顏色代表 {reach:.2f}。",
        )
        lines = say(
            "Cross-entropy by step: training (solid blue) and validation (dashed orange).",
            "各步的交叉熵：訓練集（藍色實線）與驗證集（橘色虛線）。",
        )
        verdict = say(
            f"Step {step.value}: {seen:.1%} of the training set is right, and {unseen:.1%} of the validation set.",
            f"第 {step.value} 步：訓練集答對 {seen:.1%}，驗證集答對 {unseen:.1%}。",
        )
        return tiles(weights, colours, signed=True) + paragraph(verdict) + _curves(moments, step.index, lines)

    live(view, widgets.Box([step, play], layout={"flex_flow": "row wrap"}), rate, strength)
