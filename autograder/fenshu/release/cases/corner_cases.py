"""Searches many small draws for the corners that a question's inputs can reach, such as a tie in a list of two."""

from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import NamedTuple

from fenshu.course.questions import Group
from fenshu.release.cases.drawing import CaseSource
from fenshu_student.cases.case import Case
from fenshu_student.cases.corners import Corner, corners_of
from fenshu_student.values.walk import count_numbers

MAX_PUBLIC_NUMBERS = 120
_DRAWS, _MAX_SIZE = 900, 7
_MAX_PUBLIC, _MAX_HIDDEN = 24, 30
# The shape and the values of an array go wrong independently, so its corners need few cases.
_MAX_FOR_ARRAYS = 12


class _Found(NamedTuple):
    group: str
    case: Case
    features: frozenset[tuple[Corner, ...]]


class Corners:
    def __init__(self, source: CaseSource, recipes: Mapping[str, Group], parameters: tuple[str, ...]) -> None:
        self._source, self._parameters = source, parameters
        plain = {
            name: recipe
            for name, recipe in recipes.items()
            if not (recipe.use or recipe.non_contiguous or recipe.sizes[0] > _MAX_SIZE)
        }
        self._found = sorted(self._drawn(plain), key=lambda found: count_numbers(found.case.arguments))
        self._has_arrays = any(
            hasattr(argument, "shape") for _, case, _ in self._found[:1] for argument in case.arguments
        )

    def add_public(self, public: list[Case], hidden: dict[str, list[Case]]) -> None:
        """Adds public cases for the corners. One with a single case, such as the empty list, leaves its hidden group."""
        chosen = self._covering(public, _MAX_PUBLIC)
        public += (case for _, case in chosen)
        for name in [name for name in hidden if name not in self._source.question.groups]:
            for case in sorted(hidden[name], key=lambda case: count_numbers(case.arguments))[:3]:
                reached = set().union(*(corners_of(shown, self._parameters) for shown in public))
                if any(corner[0] == "empty" for corner in corners_of(case, self._parameters) - reached):
                    public.append(case)
                    hidden[name] = [other for other in hidden[name] if other is not case]
            if not hidden[name]:
                del hidden[name]

    def add_hidden(self, hidden: dict[str, list[Case]]) -> None:
        """Adds hidden cases for the corners, outside the first group if possible, so that it stays ordinary."""
        if not self._found:
            return
        first, *others = hidden
        small = [
            case
            for cases in hidden.values()
            for case in cases
            if count_numbers(case.arguments) <= MAX_PUBLIC_NUMBERS
        ]
        spare = [name for name in others if name not in self._source.question.groups] or [first]
        for name, case in self._covering(small, _MAX_HIDDEN):
            hidden[name if name in others else spare[0]].append(case)

    def _drawn(self, recipes: Mapping[str, Group]) -> Iterator[_Found]:
        for name, recipe in recipes.items():
            rng, (low, high) = self._source.rng_for(f"corners/{name}"), recipe.sizes
            sizes = range(low, min(high, _MAX_SIZE) + 1)
            for number in range(_DRAWS // len(recipes) if len(recipes) < 4 else _DRAWS // 30):
                case = self._source.unsolved(recipe, rng, sizes[number % len(sizes)])
                if count_numbers(case.arguments) <= MAX_PUBLIC_NUMBERS and self._source.belongs(
                    case.arguments, recipe
                ):
                    yield _Found(name, case, self._features(case))

    def _features(self, case: Case) -> frozenset[tuple[Corner, ...]]:
        """Gives each corner of a case, and each pair of its corners."""
        corners = sorted(corner for corner in corners_of(case, self._parameters) if corner[0] != "given")
        return frozenset([*combinations(corners, 1), *combinations(corners, 2)])

    def _covering(self, given: list[Case], max_cases: int) -> list[tuple[str, Case]]:
        """Chooses cases greedily: each is the smallest of those that reach the most new corners."""
        answers, left = self._source.answers, list(self._found)
        chosen: list[tuple[str, Case]] = []
        reached: set[tuple[Corner, ...]] = set().union(*map(self._features, given))
        while left and len(chosen) < (_MAX_FOR_ARRAYS if self._has_arrays else max_cases):
            distinct = {found.features for found in left}
            gain_of = {features: _worth(features - reached) for features in distinct}
            gains = [gain_of[found.features] for found in left]
            if not max(gains):
                break
            name, case, features = left.pop(gains.index(max(gains)))
            if answers.is_new(case) and not answers.depends_on_rounding(case := answers.solved(case)):
                chosen.append((name, case))
                reached |= features
        return sorted(chosen, key=lambda pair: count_numbers(pair[1].arguments))


def _worth(features: frozenset[tuple[Corner, ...]]) -> int:
    """A new corner is worth twenty new pairs of corners."""
    return sum(1 if len(feature) > 1 else 20 for feature in features)
