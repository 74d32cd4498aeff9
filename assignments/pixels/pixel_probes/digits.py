"""The UCI handwritten digits of E. Alpaydin and C. Kaynak; see data/CREDIT.md."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

WHITE = 16
_FILE = Path(__file__).resolve().parents[1] / "data" / "digits.txt"
_TRAINING_IMAGES = 1000


class Labelled(NamedTuple):
    images: np.ndarray
    labels: np.ndarray

    def split(self, first: int) -> tuple["Labelled", "Labelled"]:
        images, labels = self
        return Labelled(images[:first], labels[:first]), Labelled(images[first:], labels[first:])


def load_digits() -> tuple[Labelled, Labelled]:
    """The 1,000 training and 297 test images, each 8×8 uint8 with values 0 to 16."""
    lines = [line.split() for line in _FILE.read_text(encoding="utf-8").splitlines() if line[0] != "#"]
    images = np.array([[int(mark, WHITE + 1) for mark in pixels] for _, pixels in lines], np.uint8)
    labels = np.array([int(label) for label, _ in lines], np.int64)
    return Labelled(images.reshape(-1, 8, 8), labels).split(_TRAINING_IMAGES)
