"""Marks the lines on which two answers share code that is rare in the class."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fenshu.similarity.profile import Answer

MIN_MATCHED = 0.5
"""A line is marked if the other answer has this share of its fingerprints, and one of those is rare."""


class Listing(NamedTuple):
    place: str
    first_line: int
    lines: list[tuple[str, bool]]
    """Each with whether it is marked."""


def listings(answer: Answer, other: Answer, common: Sequence[int]) -> Iterator[Listing]:
    is_shared = np.isin(answer.fingerprints, other.fingerprints)
    is_rare = is_shared & ~np.isin(answer.fingerprints, np.array(common, np.int64))
    shares = np.bincount(answer.lines, is_shared) / np.maximum(np.bincount(answer.lines), 1)
    marked = {line for line in answer.lines[is_rare].tolist() if shares[line] >= MIN_MATCHED}
    start = 0
    for excerpt in answer.excerpts:
        lines = excerpt.text.split("\n")
        yield Listing(
            excerpt.place, excerpt.first_line, [(line, at in marked) for at, line in enumerate(lines, start)]
        )
        start += len(lines)
