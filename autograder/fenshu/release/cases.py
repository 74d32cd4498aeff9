"""Draws a question's cases and has the reference answer them."""

import inspect
import warnings
from collections.abc import Callable, Iterator
from hashlib import sha256
from typing import Any

import numpy as np

from fenshu.course.assignment import Assignment
from fenshu.course.places import AuthorError, Place, blaming, place_of
from fenshu.course.questions import Group
from fenshu_student import codec
from fenshu_student.calling import laid_out
from fenshu_student.checks import Case
from fenshu_student.compare import arranged_like, difference, flattened, plain
from fenshu_student.show import call_text

_TRIES_PER_CASE = 60
_LAYOUTS = ("strided", "F", "F C", "strided F")
_TRAVELS = "Use arrays, numbers, strings, None, lists, tuples and dicts"


class Drawer:
    """Draws the cases of one question, never the same one twice."""

    def __init__(self, assignment: Assignment, name: str) -> None:
        self.name = name
        self.question = assignment.functions[name]
        self.reference = getattr(assignment.reference.module, name)
        self._seed = f"{assignment.id}/{name}"
        self._answers: dict[bytes, Any] = {}

    def answer_to(self, case: Case) -> Any:
        """The reference's own, which a judged case does not keep."""
        return self._answers[_key(case.arguments)]

    def draw(self, purpose: str, group: Group, sizes: list[int]) -> Iterator[Case]:
        """One case for each size, as far as the generator has new ones. Each purpose has its own seed."""
        seed = sha256(f"{self._seed}/{purpose}".encode()).digest()
        rng = np.random.default_rng(list(seed))
        takes_size = _required(group.generate) > 1
        for number, size in enumerate(sizes):
            layout = _LAYOUTS[number % len(_LAYOUTS)] if group.non_contiguous else "C"
            for attempt in range(_TRIES_PER_CASE):
                # Small sizes run out of new cases, so the size creeps up.
                grown = min(size + attempt // 10, max(size, group.sizes[1]))
                with blaming(
                    self.question.place, f"the generator of `{self.name}`", "Correct the generator."
                ):
                    drawn = group.generate(rng, grown) if takes_size else group.generate(rng)
                    arguments = self._carried(
                        drawn if isinstance(drawn, tuple) else (drawn,), self.question.place
                    )
                if _key(arguments) not in self._answers and self._belongs(arguments, group):
                    case = self.solve(arguments, self.question.place, layout)
                    if not self._hangs_on_rounding(case):
                        yield case
                        break

    def _belongs(self, arguments: tuple[Any, ...], group: Group) -> bool:
        """Whether a case lies within the contract, and in no other group's corner."""
        groups = self.question.groups.values()
        corners = [each.where for each in groups if isinstance(each, Group) and each.where]
        if self.question.valid and not self._holds(self.question.valid, "valid", arguments):
            return False
        if group.where:
            return self._holds(group.where, "where", arguments)
        return not any(self._holds(corner, "where", arguments) for corner in corners)

    def _holds(self, condition: Callable[..., bool], keyword: str, arguments: tuple[Any, ...]) -> bool:
        with blaming(
            self.question.place, f"`{keyword}` of `{self.name}`", "It takes the function's arguments."
        ):
            # A case may leave out an argument that has a default, and the condition may still ask for it.
            parameters = list(inspect.signature(self.reference).parameters.values())
            left_out = parameters[len(arguments) : _required(condition)]
            return bool(condition(*laid_out(arguments, "C"), *(each.default for each in left_out)))

    def solve(self, arguments: tuple[Any, ...], origin: Place, layout: str = "C") -> Case:
        arguments = self._carried(arguments, origin)
        case = Case(arguments, None, layout)
        place = place_of(self.reference)
        first, second = self._answer(case), self._answer(case)
        if part := codec.opaque_part(first):
            problem = (
                f"`{self.name}` returns a value of type `{part.description}`, which cannot leave the sandbox."
            )
            raise AuthorError(place, f"{problem} {_TRAVELS}.")
        forgot_to_return = first is None and "None" not in (self.reference.__doc__ or "")
        if forgot_to_return or not np.isfinite(flattened([first])[1]).all():
            problem = f"the reference gives {'None' if first is None else 'NaN or infinity'} for {self._call(case)}."
            raise AuthorError(place, f"{problem} Correct it, or narrow the inputs with a range or `valid=`.")
        if codec.dumps(first) != codec.dumps(second):
            problem = f"the reference is not deterministic: it gives two results for {self._call(case)}."
            raise AuthorError(place, f"{problem} Seed its randomness, or take the seed as an argument.")
        self._answers[_key(arguments)] = first
        return case._replace(expected=_zeroed(plain(first)) if self.question.judge else first)

    def _call(self, case: Case) -> str:
        return call_text(self.name, case)

    def _carried(self, arguments: tuple[Any, ...], origin: Place) -> tuple[Any, ...]:
        carried: tuple[Any, ...] = codec.loads(codec.dumps(arguments))
        if part := codec.opaque_part(carried):
            problem = (
                f"an argument of `{self.name}` has type `{part.description}`, which cannot enter the sandbox."
            )
            raise AuthorError(origin, f"{problem} {_TRAVELS}.")
        return carried

    def _answer(self, case: Case) -> Any:
        arguments = laid_out(case.arguments, case.layout)
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                value = self.reference(*arguments)
        except BaseException as error:
            if isinstance(error, KeyboardInterrupt):
                raise
            remedy = f"The input was {self._call(case)}. Correct the reference, or narrow the inputs."
            with blaming(place_of(self.reference), "the reference", remedy):
                raise
        if codec.dumps(arguments) != codec.dumps(case.arguments):
            raise AuthorError(
                place_of(self.reference), f"`{self.name}` changes its argument. Work on a copy."
            )
        return codec.loads(codec.dumps(value))

    def _hangs_on_rounding(self, case: Case) -> bool:
        """Whether noise in the last digits changes the answer, though the arithmetic is not exact."""
        numbers = flattened(case.arguments)[1]
        if self.question.judge or (numbers * 4 == (numbers * 4).round()).all():
            return False
        want = plain(case.expected)
        for phase in (1, 2):
            try:
                shaken = self._answer(case._replace(arguments=_shaken(case.arguments, phase)))
            except AuthorError:
                return False  # The noise broke a precondition, such as a sum of exactly 1.
            if difference(arranged_like(plain(shaken), want), want, self.question.tolerance):
                return True
        return False


def _required(function: Callable[..., Any]) -> int:
    return sum(each.default is each.empty for each in inspect.signature(function).parameters.values())


def _key(arguments: tuple[Any, ...]) -> bytes:
    return sha256(codec.dumps(arguments)).digest()


def _shaken(value: Any, phase: int) -> Any:
    """Equal numbers get equal noise, so deliberate ties stay."""
    if isinstance(value, list | tuple):
        return type(value)(_shaken(item, phase) for item in value)
    if isinstance(value, np.ndarray) and value.dtype == np.float64:
        return np.asarray(value * (1 + 1e-14 * np.sin(value * 12345.678 * phase + phase)))
    return value


def _zeroed(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _zeroed(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return tuple(map(_zeroed, value))
    return np.zeros_like(value) if isinstance(value, np.ndarray) else "" if isinstance(value, str) else value


def size_schedule(group: Group, count: int) -> list[int]:
    """Mostly small, so that a failure has a readable example, and reaching the group's greatest size."""
    least, most = group.sizes
    return [round(least + (most - least) * share**2) for share in np.linspace(1, 0, count)[::-1]]
