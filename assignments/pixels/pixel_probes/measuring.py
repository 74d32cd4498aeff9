"""Runs a classifier that may be slow, and compares what it achieves with a known figure."""

import math
import sys
import time
from collections.abc import Callable

import numpy as np
from tqdm import tqdm

from fenshu_student import call_safely, demonstration

from .showing import paragraph
from .words import Say

experiment = demonstration(seconds=math.inf)
"""The student may give an experiment any time, so `predict_for` limits each batch instead."""


def predict_for(seconds: float, predict: Callable, queries: np.ndarray, at_once: int = 10) -> np.ndarray:
    """`predict`'s answers for as many of the first queries as time allows, and at least one batch."""
    deadline = time.monotonic() + seconds
    answers = []
    # The bar is text, since a widget would show an error once the notebook is reopened.
    with tqdm(total=len(queries), leave=False, delay=1, file=sys.stdout) as progress:
        for start in range(0, len(queries), at_once):
            batch = queries[start : start + at_once]
            answers.append(np.asarray(call_safely(predict, batch)))
            progress.update(len(batch))
            if time.monotonic() >= deadline:
                break
    return np.concatenate(answers)


def accuracy(predicted: np.ndarray, labels: np.ndarray) -> float:
    return float(np.mean(predicted == labels[: len(predicted)]))


def out_of_time(done: int, total: int, say: Say) -> str:
    if done == total:
        return ""
    return paragraph(
        say(
            f"Time ran out after {done} of {total} images. To finish, add seconds=600 to the call above, "
            "or let NumPy do your innermost loop. Speed is not graded here.",
            f"時間到了，{total} 張只跑完 {done} 張。想跑完的話，可以在上面的呼叫加上 seconds=600，"
            "或把最內層的迴圈交給 NumPy。這裡的速度不計分。",
        )
    )


def against_fact(fact: str, expected: str, predicted: np.ndarray, labels: np.ndarray, say: Say) -> str:
    measured = f"{accuracy(predicted, labels):.1%}"
    if len(predicted) < len(labels):
        mark, verdict = "…", say("so far, which cannot be compared yet", "這是目前的結果，還不能比較")
    elif measured == expected:
        mark, verdict = "✓", say("a match", "兩者相符")
    else:
        mark, verdict = (
            "✗",
            say("which does not match: check ties and uint8", "兩者不符，請檢查平手規則和 uint8"),
        )
    sentence = say(
        f"{mark} {fact} should get {expected} right. Yours gets {measured}, {verdict}.",
        f"{mark} {fact}，準確率應為 {expected}；你的是 {measured}，{verdict}。",
    )
    return paragraph(sentence, strong=True) + out_of_time(len(predicted), len(labels), say)
