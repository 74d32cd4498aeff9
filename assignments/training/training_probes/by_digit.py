"""Shows the student's table of their own model's accuracy on each digit."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from fenshu_student import call_safely, demonstration

from .digits import split_digits
from .showing import paragraph, show, speaker


@demonstration
def accuracy_by_digit(class_accuracy: Callable, digits_model: Any, language: str = "en") -> None:
    say = speaker(language)
    pixels, labels = map(np.concatenate, zip(*split_digits()))

    def predict(X: np.ndarray) -> Any:
        """Notes call the method by this name, even if it is a lambda."""
        return digits_model.predict(X)

    predicted = np.asarray(call_safely(predict, pixels))
    if predicted.shape != labels.shape:
        form = say(
            f"Your model's predict should give the shape {labels.shape} here, but gives {predicted.shape}.",
            f"你的模型的 predict 在這裡應該回傳形狀 {labels.shape}，卻回傳了 {predicted.shape}。",
        )
        show(paragraph(form))
        return
    table = class_accuracy(pd.DataFrame({"label": labels, "predicted": predicted}))
    show(table.to_html(max_rows=20, border=0))
