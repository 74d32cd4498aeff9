"""Scores each two submissions by the rare code that they share."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from fenshu.similarity.profile import Answer

MAX_SHARERS = 300
"""A fingerprint that more students have is too common to count, and would cost the most time."""
MAX_PARTNERS = 5
MIN_SCORE = 0.25
MIN_SHARED = 15
"""One short line has fewer fingerprints, and two students may share it by chance however rare it is."""
MIN_STANDOUT = 5
"""A pair needs this many times the student's median evidence, since in a small class much is rare by chance."""
HALF_EVIDENCE = 50
"""The evidence that gives a score of 0.5."""
WRONG_WEIGHT = 5
"""The same wrong behaviour weighs as much as this many fingerprints of its rarity."""
MIN_LIKENESS = 0.4
"""A question is named if this share of its rare code matches."""


class Work(NamedTuple):
    """One student's answer to one question."""

    fingerprints: np.ndarray
    """No two are equal."""
    wrong: str


class Match(NamedTuple):
    first: int
    second: int
    score: float
    questions: list[str]


def weight(sharers: np.ndarray, count: int) -> np.ndarray:
    """How surprising it is that two of `count` students have something, by how many of the others have it too.

    The root discounts it further, since a standard answer brings dozens of fingerprints that always go together.
    """
    others = np.maximum(sharers - 2, 0)
    surprise = -np.log((others + 0.5) / max(count - 1, 1)) / np.sqrt(others + 1)
    return np.where(sharers > MAX_SHARERS, 0, surprise)


def work_of(answer: Answer) -> Work:
    return Work(np.unique(answer.fingerprints), answer.wrong)


class Index:
    """Who has each fingerprint of one question."""

    def __init__(self, works: Mapping[int, Work], count: int) -> None:
        """The students are numbered below `count`, and `works` has those who answered."""
        lengths = [len(work.fingerprints) for work in works.values()]
        self._count, self._sizes = count, dict(zip(works, lengths))
        owners = np.repeat(np.array(list(works), np.int32), lengths)
        every = np.concatenate([work.fingerprints for work in works.values()])
        distinct, ids, self._sharers = np.unique(every, return_inverse=True, return_counts=True)
        self._weights = weight(self._sharers, len(works))
        self._owners = owners[np.argsort(ids)]
        self._starts = np.cumsum(self._sharers) - self._sharers
        self._totals = np.bincount(owners, self._weights[ids], count)
        is_shared = (self._sharers > 1) & (self._weights > 0)
        parts = np.split(ids.astype(np.int32), np.cumsum(lengths)[:-1])
        self._shared = {student: part[is_shared[part]] for student, part in zip(works, parts)}
        self.common: list[int] = distinct[self._sharers > min(MAX_SHARERS, max(3, len(works) / 4))].tolist()
        """The fingerprints that are not worth marking on a page."""
        kinds = Counter(work.wrong for work in works.values())
        numbers = {kind: number for number, kind in enumerate(kinds) if kind}
        self._wrong = np.full(count, -1)
        self._wrong[list(works)] = [numbers.get(work.wrong, -1) for work in works.values()]
        self._wrong_weights = WRONG_WEIGHT * weight(np.array(list(kinds.values())), len(works))

    def compare(self, student: int) -> tuple[np.ndarray, np.ndarray]:
        """Gives the evidence of a link with each other student, and the share of their rare code that matches."""
        ids = self._shared[student]
        counts = self._sharers[ids]
        places = np.repeat(self._starts[ids] - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())
        shared = np.bincount(self._owners[places], np.repeat(self._weights[ids], counts), self._count)
        likeness = shared / np.maximum(np.sqrt(self._totals * self._totals[student]), 1e-9)
        evidence = shared * likeness**2
        if (kind := self._wrong[student]) >= 0:
            evidence += (self._wrong == kind) * likeness * self._wrong_weights[kind]
        return evidence, likeness

    def size_of(self, student: int) -> int:
        return self._sizes.get(student, 0)


def ranked(
    indexes: Mapping[str, Index], students: Iterable[int], are_apart: Callable[[int, int], bool]
) -> list[Match]:
    """Gives the closest partners of each of `students`, the most alike first."""
    found: dict[tuple[int, int], Match] = {}
    for student in students:
        for match in _partners(indexes, student, are_apart):
            found.setdefault((match.first, match.second), match)
    return sorted(found.values(), key=lambda match: (-round(match.score, 9), match.first, match.second))


def _partners(
    indexes: Mapping[str, Index], student: int, are_apart: Callable[[int, int], bool]
) -> Iterator[Match]:
    compared = {
        question: index.compare(student) for question, index in indexes.items() if index.size_of(student)
    }
    if not compared:
        return
    total = np.sum([evidence for evidence, _ in compared.values()], axis=0)
    total[student] = 0
    middle = (len(total) - 1) // 2
    stands_out = total >= MIN_STANDOUT * np.partition(total, middle)[middle]
    scores = total / (total + HALF_EVIDENCE)
    sizes = (likeness * indexes[question].size_of(student) for question, (_, likeness) in compared.items())
    close = np.flatnonzero((scores >= MIN_SCORE) & stands_out & (sum(sizes) >= MIN_SHARED))
    count = 0
    for other in close[np.argsort(-scores[close], kind="stable")].tolist():
        if are_apart(student, other):
            questions = [
                question
                for question, (evidence, likeness) in compared.items()
                if likeness[other] >= MIN_LIKENESS and evidence[other] >= total[other] / 100
            ]
            best = max(compared, key=lambda question: compared[question][0][other])
            yield Match(min(student, other), max(student, other), float(scores[other]), questions or [best])
            if (count := count + 1) == MAX_PARTNERS:
                return
