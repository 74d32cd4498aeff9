"""Holds the student's formula for the gradient against the slopes of their own loss."""

from collections.abc import Callable

import numpy as np

from fenshu_student import demonstration, picture

from .drawing import BLUE, GREY, chart
from .showing import paragraph, show, speaker


def _is_loss_and_gradient(result: object, W: np.ndarray) -> bool:
    if not isinstance(result, tuple | list) or len(result) != 2 or result[0] is None:
        return False
    return np.shape(result[0]) == () and np.shape(result[1]) == W.shape


@demonstration
def gradient_check(softmax_loss: Callable, numerical_gradient: Callable, language: str = "en") -> None:
    say, rng = speaker(language), np.random.default_rng(0)
    W, X, labels = rng.uniform(-1, 1, (3, 4)), rng.uniform(-1, 1, (5, 4)), np.array([0, 1, 2, 2, 0])

    if not _is_loss_and_gradient(softmax_loss(W, X, labels, 0.0), W):
        form = say(
            "softmax_loss should return a pair: one number, and an array in the shape of W.",
            "softmax_loss 應該回傳兩樣東西：一個數，以及一個形狀和 W 相同的陣列。",
        )
        show(paragraph(form))
        return

    def gradients(strength: float) -> tuple[np.ndarray, np.ndarray]:
        measured = numerical_gradient(lambda V: softmax_loss(V, X, labels, strength)[0], W)
        return np.reshape(measured, W.shape), np.reshape(softmax_loss(W, X, labels, strength)[1], W.shape)

    pairs = {strength: gradients(strength) for strength in (0.0, 0.5)}
    panels, agree = [], []
    for strength, (measured, derived) in pairs.items():
        gap, axes = np.abs(measured - derived).max(), chart(2.8, 2.5)
        axes.axline((0, 0), slope=1, color=GREY, linewidth=1)
        axes.scatter(measured, derived, color=BLUE, zorder=2)
        caption = say(
            f"Strength {strength:g}: gaps up to {gap:.1e}.",
            f"強度 {strength:g}：最大差距是 {gap:.1e}。",
        )
        panels.append(picture(axes.figure, caption))
        agree.append(gap < 1e-6)
    if all(agree):
        verdict = say(
            "They agree: your dW is the gradient of your loss.", "兩者一致：你的 dW 確實是你的損失的梯度。"
        )
    elif agree[0]:
        verdict = say(
            "They agree only without the penalty, so look at its term.",
            "只有不加懲罰時才一致，請檢查懲罰項。",
        )
    else:
        verdict = say("They differ even without the penalty.", "即使不加懲罰，兩者也不一致。")
    key = say(
        "Each dot is one weight: its measured slope across, and your dW up. They should lie on the line.",
        "每個點是一個權重：橫軸是量到的斜率，縱軸是你的 dW。所有的點都應該落在直線上。",
    )
    show(key, "".join(panels), paragraph(verdict))
