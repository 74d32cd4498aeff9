"""Classifiers that need no gradient: the opening picture, and the student's first two."""

from typing import Any

import numpy as np

from fenshu_student import call_safely, demonstration

from .descent import noise
from .digits import split_digits
from .drawing import tiles
from .showing import paragraph, show, speaker


def noise_to_templates(language: str = "en") -> None:
    say, (training, validation) = speaker(language), split_digits()
    # Least squares finds similar templates, and gives away no exercise.
    X, signs = training.scaled, np.where(training.labels[:, None] == np.arange(10), 0.9, -0.1)
    fitted = np.linalg.solve(X.T @ X + 300 * np.eye(64), X.T @ signs).T
    before, after = validation.accuracy(noise()), validation.accuracy(fitted)
    show(
        tiles(training.pixels[:10], say("Ten handwritten digits.", "十個手寫數字。")),
        tiles(
            noise(),
            say(
                f"Random templates get {before:.0%} right. Ink on orange counts for a class, and ink on blue against it.",
                f"隨機的模板答對 {before:.0%}。筆跡落在橘色處替該類加分，落在藍色處則扣分。",
            ),
            signed=True,
        ),
        tiles(
            fitted,
            say(f"Learned templates get {after:.0%} right.", f"學出來的模板答對 {after:.0%}。"),
            signed=True,
        ),
    )


@demonstration
def two_baselines(NearestNeighbour: Any, mean_images: Any, language: str = "en") -> None:
    say, (training, validation) = speaker(language), split_digits()
    means = np.asarray(mean_images, float)
    if means.shape != (10, 64):
        show(
            paragraph(
                say("mean_images should have the shape (10, 64).", "mean_images 的形狀應該是 (10, 64)。")
            )
        )
        return

    def accuracy(X: np.ndarray, y: np.ndarray) -> float:
        model = NearestNeighbour(1)
        call_safely(model.fit, X, y)
        return np.mean(np.asarray(call_safely(model.predict, validation.pixels)) == validation.labels)

    by_image, by_mean = accuracy(*training), accuracy(means.round().astype(np.int64), np.arange(10))
    show(
        tiles(means, say("Your mean images.", "你的平均影像。")),
        paragraph(
            say(
                f"The nearest of 1,000 images: {by_image:.1%} right.",
                f"1,000 張影像中最近的一張：答對 {by_image:.1%}。",
            )
        ),
        paragraph(
            say(
                f"The nearest of your 10 means: {by_mean:.1%} right, although they include the validation images.",
                f"10 張平均影像中最近的一張：答對 {by_mean:.1%}，而且這些平均還包含了驗證集的影像。",
            )
        ),
    )
