"""Has the reference answer a function's cases, and refuses an answer that could not be graded fairly."""

from functools import partial
from hashlib import sha256
from typing import Any

import numpy as np

from fenshu.course.assignment import Assignment
from fenshu.course.author_errors import AuthorError, SourceLine, place_of
from fenshu.release.authors_code import AuthorsCode, explain_failure
from fenshu.release.cases import tensors
from fenshu.release.cases.expected import as_expected, carried, check_faithful, form_for_judge
from fenshu_student.cases.case import Case
from fenshu_student.cases.distribution import REFERENCE_TIMES, expected_of
from fenshu_student.cases.observation import Observation, Raised, Returned
from fenshu_student.questions.function import FunctionChecks
from fenshu_student.values import codec
from fenshu_student.values.plots import Plot
from fenshu_student.values.seeds import Seed
from fenshu_student.values.show import call_text
from fenshu_student.values.tensors import TensorData
from fenshu_student.values.walk import flattened, is_finite, with_leaves


class Answers:
    def __init__(self, assignment: Assignment, empty: FunctionChecks, code: AuthorsCode) -> None:
        """`empty` is the question's checks before they have any cases. `code` runs the reference."""
        self.name, self.question = empty.id, assignment.functions[empty.id]
        self._empty, self._code, self._shipper = empty, code, assignment.shipper()
        self._task = empty.task._replace(is_strict=True, draws=(1 + REFERENCE_TIMES) * empty.task.draws)
        self._seeds = assignment.seed_positions(self.name) if self._task.draws else []
        self._reference = getattr(assignment.reference.module, self.name)
        self._place = place_of(self._reference)
        self._seen: dict[bytes, Observation] = {}

    def case_of(
        self, arguments: tuple[Any, ...], origin: SourceLine, use: Any = None, layout: str = "C"
    ) -> Case:
        """Makes a case that has no expected value yet."""
        seeded = tuple(
            Seed(int(argument) % 2**32, False)
            if at in self._seeds and isinstance(argument, int | np.integer)
            else argument
            for at, argument in enumerate(arguments)
        )
        sent, code = carried((seeded, use or self.question.use), self._shipper, self.name, origin)
        if self.question.judge:
            tensors.refuse_torch(sent, origin)
        return Case(sent, None, layout, use=code)

    def results_of(self, cases: list[Case]) -> list[Any]:
        """Gives what the reference returns, unchecked. The cases still count as new."""
        return [seen.value for seen in self._code.observe(self._task, cases) if isinstance(seen, Returned)]

    def is_new(self, case: Case) -> bool:
        return key_of(case) not in self._seen

    def answer_to(self, case: Case) -> Observation:
        """Gives the reference's own answer, which a judged case does not keep."""
        return self._seen[key_of(case)]

    def solved(self, case: Case) -> Case:
        first, *again = self._code.observe(self._task, [case] * (1 if self._task.draws else 2))
        self._seen[key_of(case)] = first
        if isinstance(first, Raised):
            for name in (first.kind, *first.bases):
                if name in self.question.exceptions:
                    return case._replace(raises=name)
        value = self._value(case, first)
        if self._task.draws:
            check_faithful(value["shown"], self.name, self._place)
            self._check_finite(case, value["features"])
            return case._replace(expected=expected_of(value, self.question.draws))
        check_faithful(value, self.name, self._place)
        self._check_finite(case, value)
        self._check_kind(case, value)
        if codec.dumps(value) != codec.dumps(self._value(case, again[0])):
            problem = f"the reference is not deterministic: it gives two results for {self._call(case)}."
            raise AuthorError(
                self._place, f"{problem} If its result is meant to be random, set `random=True`."
            )
        expected = as_expected(value, self.question.ordered, self.question.exact_words)
        return case._replace(expected=form_for_judge(expected) if self.question.judge else expected)

    def depends_on_rounding(self, case: Case) -> bool:
        """Says whether noise in the inputs' last digits changes the answer. Multiples of 1/4 are exact, and pass."""
        numbers = flattened(case.arguments)[1]
        if (
            case.raises
            or not self._empty.matcher.has_one_right_value
            or ((numbers * 4 == (numbers * 4).round()).all() and not case.is_of_gradient)
        ):
            return False
        noisy = (with_leaves(case.arguments, partial(_with_noise, case, phase)) for phase in (1, 2))
        seen = self._code.observe(self._task, [case._replace(arguments=arguments) for arguments in noisy])
        # Where it raises, the noise broke a precondition, such as a sum of exactly 1.
        return any(
            self._empty.matcher.objection(case, outcome.value)
            for outcome in seen
            if isinstance(outcome, Returned)
        )

    def _call(self, case: Case) -> str:
        return call_text(self.name, case.arguments, case.layout, case.use)

    def _value(self, case: Case, seen: Observation) -> Any:
        if not isinstance(seen, Returned):
            remedy = f"The input was {self._call(case)}. Correct the reference, or narrow the inputs"
            raise explain_failure(seen, self.name, self._code.causes, self._place, remedy)
        if set(seen.changed) - set(self._empty.rules.may_change):
            remedy = "Work on a copy, or name the argument under `may_change` or `in_place`."
            raise AuthorError(self._place, f"`{self.name}` changes its argument. {remedy}")
        return seen.value

    def _check_finite(self, case: Case, value: Any) -> None:
        if not is_finite(value):
            problem = f"the reference gives NaN or infinity for {self._call(case)}."
            raise AuthorError(
                self._place, f"{problem} Correct it, or narrow the inputs with a range or `valid=`."
            )

    def _check_kind(self, case: Case, value: Any) -> None:
        if value is None and "None" not in (self._reference.__doc__ or ""):
            remedy = "Return the result, or set `in_place` or `figure=True`. If None is right, say so in the docstring."
            raise AuthorError(self._place, f"the reference gives None for {self._call(case)}. {remedy}")
        if type(value) is Plot and not self.question.figure:
            raise AuthorError(self.question.place, f"`{self.name}` gives a figure. Set `figure=True`.")
        if parts := self.question.parts:
            is_whole = (
                value.keys() == parts.keys()
                if type(value) is dict
                else type(value) in (tuple, list) and len(value) == len(parts)
            )
            if not is_whole:
                problem = f"the result of {self._call(case)} is no tuple or dict of ({', '.join(parts)})."
                raise AuthorError(
                    self.question.place, f"{problem} Name each of its parts in `parts`, in order."
                )


def key_of(case: Case) -> bytes:
    """Gives one key for cases that make the same call."""
    return sha256(codec.dumps((case.arguments, case.use))).digest()


def _with_noise(case: Case, phase: int, value: Any) -> Any:
    """Adds noise to an array of floats. Equal numbers get equal noise, so deliberate ties stay."""
    if type(value) is TensorData:
        return tensors.with_noise(value, phase, case.is_of_gradient)
    if isinstance(value, np.ndarray) and value.dtype == np.float64:
        return np.asarray(value * (1 + 1e-14 * np.sin(value * 12345.678 * phase + phase)))
    return value
