"""Diagnoses of answers in PyTorch. Each must explain every failing case."""

import numpy as np

from fenshu_student.cases.calls import CallChecks
from fenshu_student.cases.checks import Attempt
from fenshu_student.cases.observation import Observation, Raised
from fenshu_student.feedback.general_diagnoses import MIN_CASES
from fenshu_student.values.tensors import TensorData

# This is how `with_our_weights` begins its complaint.
_OTHER_PARAMETERS = "parameters() yields"


def tensor_diagnosis(checks: CallChecks, attempt: Attempt) -> tuple[str, list[int]] | None:
    """Gives the diagnosis's id, and the cases that show it best."""
    wrong = list(attempt.wrong)
    if all(_has_other_parameters(attempt.observations[case]) for case in wrong):
        return "other_parameters", wrong
    plain = [case for case in wrong if not checks.cases[case].is_of_gradient]
    if not plain:
        return "only_the_gradient", wrong
    if len(plain) >= MIN_CASES and all(_is_softmax(checks, attempt, case) for case in plain):
        return "needless_softmax", plain
    return None


def _has_other_parameters(seen: Observation) -> bool:
    return isinstance(seen, Raised) and seen.message.startswith(_OTHER_PARAMETERS)


def _is_softmax(checks: CallChecks, attempt: Attempt, case: int) -> bool:
    """Says whether the result is the softmax of the right one along some axis, or the log of that."""
    if type(checks.cases[case].expected) is not TensorData or case not in attempt.returned:
        return False
    got, want = checks.as_floats(case, attempt.returned[case].value)
    if not isinstance(got, np.ndarray) or got.shape != want.shape or want.dtype != float or not want.size:
        return False
    logs = (want - np.logaddexp.reduce(want, axis, keepdims=True) for axis in range(want.ndim))
    return any(checks.tolerance.close(got, form).all() for log in logs for form in (log, np.exp(log)))
