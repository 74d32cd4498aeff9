"""What the two losses reward, and probe C."""

import math
from collections.abc import Callable, Sequence

import ipywidgets as widgets
import numpy as np

from fenshu_student import demonstration, live

from .drawing import BLUE, CLASS_COLOURS, GREY, ORANGE, chart, panel
from .showing import choice, page, paragraph, row, show, slider, table
from .words import class_names, speaker


def _loss_of(loss: Callable, scores: Sequence[float] | np.ndarray, label: int) -> float:
    return float(loss(np.array([scores], dtype=float), np.array([label])))


def loss_curve(language: str) -> None:
    axes = chart("$p_y$", r"$-\ln\,p_y$", width=4.0)
    probabilities = np.linspace(0.01, 1, 200)
    axes.plot(probabilities, [-math.log(p) for p in probabilities], color=ORANGE)
    axes.set(xlim=(0, 1), ylim=(0, 4.6))
    caption = speaker(language)(
        "The smaller the probability, the steeper the bill.",
        "正確類別分到的機率越低，代價漲得越快。",
    )
    show([panel(axes, caption)])


@demonstration
def loss_table(cross_entropy: Callable, hinge_loss: Callable, language: str) -> None:
    say = speaker(language)
    examples = {
        say("ten equal scores", "十個一樣的分數"): [0] * 10,
        "[10, −2, 3]": [10, -2, 3],
        "[10, 9, 9]": [10, 9, 9],
    }
    header = [
        say("Scores (class 0 is right)", "分數（正確類別是 0）"),
        say("Your cross-entropy", "你的交叉熵"),
        say("Your hinge loss", "你的 hinge 損失"),
    ]
    rows = [
        (name, f"{_loss_of(cross_entropy, scores, 0):.4g}", f"{_loss_of(hinge_loss, scores, 0):.3g}")
        for name, scores in examples.items()
    ]
    show(html=table(header, rows))


@demonstration
def scores_to_loss(softmax: Callable, cross_entropy: Callable, hinge_loss: Callable, language: str) -> None:
    say = speaker(language)
    names = class_names(say)
    sliders = [
        slider(f"s{index} {name}", start, -5, 5, 0.1) for index, name, start in zip("₀₁₂", names, (2, 0, -1))
    ]
    scale = slider(say("Scale α", "倍率 α"), 1, 0, 5, 0.1)
    right = choice(say("Right class", "正確類別"), names)

    def view() -> str:
        unscaled = np.array([control.value for control in sliders])
        scores, label = scale.value * unscaled + 0.0, right.index
        probabilities = np.asarray(softmax(scores))
        bars = chart()
        bars.bar(range(3), probabilities, color=CLASS_COLOURS, tick_label=["$p_0$", "$p_1$", "$p_2$"])
        bars.set(ylim=(0, 1))
        curves = chart(r"$\alpha$", "$L$", width=3.6)
        scales = np.linspace(0, 5, 51)
        now = []
        for loss, colour, style in [(cross_entropy, "black", "-"), (hinge_loss, GREY, "--")]:
            curves.plot(scales, [_loss_of(loss, a * unscaled, label) for a in scales], style, color=colour)
            now.append(_loss_of(loss, scores, label))
            curves.plot(scale.value, now[-1], "o", color=colour)
        panels = [
            panel(bars, say("Probabilities of cat, dog and ship", "貓、狗、船的機率")),
            panel(
                curves, say("Cross-entropy (solid) and hinge (dashed)", "交叉熵（實線）與 hinge 損失（虛線）")
            ),
        ]
        numbers = table(
            ["", *names],
            [
                [say("Score × α", "分數 × α"), *(f"{score:.2f}" for score in scores)],
                [say("Probability", "機率"), *(f"{p:.3f}" for p in probabilities)],
            ],
        )
        losses = say("Cross-entropy {:.3g}, hinge {:.3g}. ", "交叉熵 {:.3g}，hinge 損失 {:.3g}。").format(
            *now
        )
        lead = round(unscaled[label] - np.delete(unscaled, label).max(), 9)
        if lead > 0:
            trend = say(
                "The right class leads, so a larger α drives both towards 0.",
                "正確類別領先，所以 α 越大，兩種損失越接近 0。",
            )
        elif lead < 0:
            trend = say(
                "The right class trails, so both grow without limit as α gets large.",
                "正確類別落後，所以 α 一直加大，兩種損失都會無止境地上升。",
            )
        else:
            trend = say(
                "The right class is tied for the lead, so no α brings either to 0.",
                "正確類別並列第一，所以不管 α 多大，損失都降不到 0。",
            )
        return page(panels, numbers + paragraph(losses + trend, strong=True))

    live(view, row(widgets.VBox(sliders), widgets.VBox([scale, right])))


@demonstration
def price_of_scale(cross_entropy: Callable, l2_penalty: Callable, language: str) -> None:
    say = speaker(language)
    # With one input of value 1, the weights are the scores.
    W = np.array([[2.0], [0.0], [-1.0]])
    scales = np.linspace(0, 4, 81)
    data = np.array([_loss_of(cross_entropy, scale * W[:, 0], 0) for scale in scales])
    total = data + [float(l2_penalty(scale * W, 0.01)) for scale in scales]
    best = total.argmin()
    axes = chart(r"$\alpha$", "$L$", width=4.6)
    axes.plot(scales, data, "--", color=BLUE)
    axes.plot(scales, total, color=ORANGE)
    axes.plot(scales[best], total[best], "o", color=ORANGE)
    caption = say(
        "Cross-entropy alone (dashed), and with your penalty at λ = 0.01 (solid)",
        "只有交叉熵（虛線），以及加上你的懲罰項，λ = 0.01（實線）",
    )
    verdict = say(
        f"With the penalty, the loss is lowest at α = {scales[best]:.2f}. Inflating W stops paying.",
        f"加上懲罰項後，損失在 α = {scales[best]:.2f} 最低，再把 W 灌大就不划算了。",
    )
    show([panel(axes, caption)], paragraph(verdict, strong=True))


@demonstration
def softmax_twice(softmax: Callable, cross_entropy: Callable, language: str) -> None:
    say = speaker(language)
    rows = []
    for lead in (0, 2, 5, 20):
        scores = np.array([lead] + [0] * 9, dtype=float)
        once, twice = (_loss_of(cross_entropy, fed, 0) for fed in (scores, softmax(scores)))
        rows.append((lead, f"{once:.3f}", f"{twice:.3f}"))
    header = [
        say("Lead over nine other classes", "領先其他九類的分數"),
        say("Loss from raw scores", "傳入原始分數的損失"),
        say("Loss with softmax twice", "做了兩次 softmax 的損失"),
    ]
    show(html=table(header, rows))
