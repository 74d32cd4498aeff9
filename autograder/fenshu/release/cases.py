"""Draws a question's cases and has the reference answer them."""

import inspect
from collections.abc import Callable, Iterator
from functools import partial
from hashlib import sha256
from typing import Any

import numpy as np

from fenshu.course.assignment import Assignment
from fenshu.course.places import AuthorError, Place, blaming, place_of
from fenshu.course.questions import Group
from fenshu.release.authors_code import AuthorsCode
from fenshu_student.cases.case import Case
from fenshu_student.cases.observation import Observation, Raised, Returned, Stopped
from fenshu_student.cases.task import Task
from fenshu_student.values import codec
from fenshu_student.values.compare import comparable, difference, rounded
from fenshu_student.values.sets import listed
from fenshu_student.values.show import call_text
from fenshu_student.values.walk import flattened, laid_out, opaque_part, with_leaves

_TRIES_PER_CASE = 60
_LAYOUTS = ("strided", "F", "F C", "strided F")
_TRAVELS = "Use arrays, numbers, strings, None, lists, tuples, sets and dicts"
ONLY_WHAT_STUDENTS_MAY = (
    "It may use only what students may: list packages under `packages` and data under `files`."
)


class Drawer:
    """Draws the cases of one question, never the same one twice."""

    def __init__(self, assignment: Assignment, name: str, code: AuthorsCode) -> None:
        """`code` runs the reference."""
        self.name, self._code, self._task = name, code, Task(name, "function", 0)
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
        first, second = (self._value(case, seen) for seen in self._code.observe(self._task, [case, case]))
        if part := opaque_part(first):
            problem = (
                f"`{self.name}` returns a value of type `{part.description}`, which cannot leave the sandbox."
            )
            raise AuthorError(place, f"{problem} {_TRAVELS}.")
        forgot_to_return = first is None and "None" not in (self.reference.__doc__ or "")
        if forgot_to_return or not _is_finite(first):
            problem = f"the reference gives {'None' if first is None else 'NaN or infinity'} for {self._call(case)}."
            raise AuthorError(place, f"{problem} Correct it, or narrow the inputs with a range or `valid=`.")
        if codec.dumps(first) != codec.dumps(second):
            problem = f"the reference is not deterministic: it gives two results for {self._call(case)}."
            raise AuthorError(place, f"{problem} Seed its randomness, or take the seed as an argument.")
        self._answers[_key(arguments)] = first
        return case._replace(
            expected=with_leaves(rounded(comparable(with_leaves(first, listed))), _zeroed)
            if self.question.judge
            else first
        )

    def _call(self, case: Case) -> str:
        return call_text(self.name, case.arguments, case.layout)

    def _carried(self, arguments: tuple[Any, ...], origin: Place) -> tuple[Any, ...]:
        carried: tuple[Any, ...] = codec.carried(arguments)
        if part := opaque_part(carried):
            problem = (
                f"an argument of `{self.name}` has type `{part.description}`, which cannot enter the sandbox."
            )
            raise AuthorError(origin, f"{problem} {_TRAVELS}.")
        return carried

    def _value(self, case: Case, seen: Observation) -> Any:
        place, remedy = place_of(self.reference), f"The input was {self._call(case)}. Correct the reference"
        if isinstance(seen, Returned):
            if seen.changed:
                raise AuthorError(place, f"`{self.name}` changes its argument. Work on a copy.")
            return seen.value
        if isinstance(seen, Stopped):
            what = "ran out of time" if seen.is_timeout else f"was stopped ({seen.reason.replace('_', ' ')})"
            raise AuthorError(
                place, f"the reference {what}. {remedy}, narrow the inputs, or raise the limits."
            )
        cause = self._code.causes.get(seen.missing or self.name)
        error = cause.trouble if cause and isinstance(cause.trouble, Raised) else seen
        lines = [frame.line for frame in error.frames if frame.place == place.path.name]
        is_denied = error.kind in ("ModuleNotFoundError", "FileNotFoundError", "PermissionError")
        raise AuthorError(
            place._replace(line=lines[-1]) if lines else place,
            f"the reference raised {error.kind}: {error.message.rstrip('.: ')}. "
            + (ONLY_WHAT_STUDENTS_MAY if is_denied else f"{remedy}, or narrow the inputs."),
        )

    def _hangs_on_rounding(self, case: Case) -> bool:
        """Whether noise in the last digits changes the answer, though the arithmetic is not exact."""
        numbers = flattened(case.arguments)[1]
        if self.question.judge or (numbers * 4 == (numbers * 4).round()).all():
            return False
        shaken = (with_leaves(case.arguments, partial(_shaken, phase=phase)) for phase in (1, 2))
        seen = self._code.observe(self._task, [case._replace(arguments=arguments) for arguments in shaken])
        # Where it raises, the noise broke a precondition, such as a sum of exactly 1.
        values = (each.value for each in seen if isinstance(each, Returned))
        return any(difference(value, case.expected, self.question.tolerance) for value in values)


def _is_finite(value: Any) -> bool:
    """An integer is, however large."""
    return bool(
        np.isfinite(flattened(with_leaves(value, lambda leaf: 0 if type(leaf) is int else leaf))[1]).all()
    )


def _required(function: Callable[..., Any]) -> int:
    return sum(each.default is each.empty for each in inspect.signature(function).parameters.values())


def _key(arguments: tuple[Any, ...]) -> bytes:
    return sha256(codec.dumps(arguments)).digest()


def _shaken(value: Any, phase: int) -> Any:
    """Equal numbers get equal noise, so deliberate ties stay."""
    if isinstance(value, np.ndarray) and value.dtype == np.float64:
        return np.asarray(value * (1 + 1e-14 * np.sin(value * 12345.678 * phase + phase)))
    return value


def _zeroed(value: Any) -> Any:
    return np.zeros_like(value) if isinstance(value, np.ndarray) else "" if isinstance(value, str) else value


def size_schedule(group: Group, count: int) -> list[int]:
    """Mostly small, so that a failure has a readable example, and reaching the group's greatest size."""
    least, most = group.sizes
    return [round(least + (most - least) * share**2) for share in np.linspace(1, 0, count)[::-1]]
