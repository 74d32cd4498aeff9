"""The UCI handwritten digits of E. Alpaydin and C. Kaynak; see data/CREDIT.md."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

WHITE = 16
_FILE = Path(__file__).resolve().parents[1] / "data" / "digits.csv"
_TRAINING_IMAGES = 1000


class Digits(NamedTuple):
    pixels: np.ndarray
    labels: np.ndarray

    @property
    def scaled(self) -> np.ndarray:
        return self.pixels / WHITE

    def first(self, count: int) -> "Digits":
        return Digits(self.pixels[:count], self.labels[:count])

    def accuracy(self, W: np.ndarray) -> float:
        return float(np.mean((self.pixels @ W.T).argmax(axis=1) == self.labels))


def split_digits() -> tuple[Digits, Digits]:
    """The 1,000 training and 297 validation images."""
    training, validation = np.split(np.loadtxt(_FILE, delimiter=",", dtype=np.int64), [_TRAINING_IMAGES])
    return Digits(training[:, 1:], training[:, 0]), Digits(validation[:, 1:], validation[:, 0])
