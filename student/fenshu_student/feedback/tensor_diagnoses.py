"""Diagnoses of answers in PyTorch. Each must explain every failing case."""

import numpy as np

from fenshu_student.cases.calls import CallChecks
from fenshu_student.cases.checks import Attempt
from fenshu_student.cases.observation import Observation, Raised
from fenshu_student.cases.torch_uses import OTHER_PARAMETERS
from fenshu_student.feedback.general_diagnoses import MIN_CASES
from fenshu_student.values.tensors import TensorData

_BY_MESSAGE = {
    "other_parameters": OTHER_PARAMETERS,
    "nothing_to_follow": "does not require grad and does not have",
}


def tensor_diagnosis(checks: CallChecks, attempt: Attempt) -> tuple[str, list[int]] | None:
    """Gives the diagnosis's id, and the cases that show it best."""
    wrong = list(attempt.wrong)
    for name, words in _BY_MESSAGE.items():
        if all(_raised_with(words, attempt.observations[case]) for case in wrong):
            return name, wrong
    plain = [case for case in wrong if not checks.cases[case].is_of_gradient]
    if not plain:
        return "only_the_gradient", wrong
    if len(plain) >= MIN_CASES and all(_is_softmax(checks, attempt, case) for case in plain):
        return "needless_softmax", plain
    return None


def _raised_with(words: str, seen: Observation) -> bool:
    return isinstance(seen, Raised) and words in seen.message


def _is_softmax(checks: CallChecks, attempt: Attempt, case: int) -> bool:
    """Says whether the result is the softmax of the right one along some axis, or the log of that."""
    if type(checks.cases[case].expected) is not TensorData or case not in attempt.returned:
        return False
    got, want = checks.as_floats(case, attempt.returned[case].value)
    if not isinstance(got, np.ndarray) or got.shape != want.shape or want.dtype != float or not want.size:
        return False
    logs = (want - np.logaddexp.reduce(want, axis, keepdims=True) for axis in range(want.ndim))
    return any(checks.tolerance.close(got, form).all() for log in logs for form in (log, np.exp(log)))
