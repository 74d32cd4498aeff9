"""The 500 digits that the handout lacks. Only the judge knows their labels, and it runs outside the workers."""

from pathlib import Path

import numpy as np

_FILE = Path(__file__).resolve().parents[2] / "solutions" / "training" / "test_digits.csv"
_DIGITS = np.loadtxt(_FILE, delimiter=",", dtype=np.int64)
TEST_X, TEST_Y = _DIGITS[:, 1:].copy(), _DIGITS[:, 0].copy()


def is_accurate(predicted: np.ndarray, X: np.ndarray) -> dict[str, str] | None:
    right = int(np.sum(predicted == TEST_Y))
    if right >= 450:
        return None
    return {
        "en": f"Your model gets {right} of the 500 test digits right, and needs 450.",
        "zh-TW": f"你的模型在 500 張測試影像中答對 {right} 張，至少要答對 450 張。",
    }
