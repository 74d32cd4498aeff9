"""Notices an answer that passes the public cases with few digits to spare, as one in float32 does."""

from fenshu_student.cases.calls import CallChecks
from fenshu_student.cases.checks import Attempt
from fenshu_student.values.compare import difference
from fenshu_student.values.tolerance import Tolerance

# Two roundings to float32 stay within this share of the default tolerance. More means that errors grow.
_SHARE_OF_TOLERANCE = 0.125
# A looser tolerance is meant for float32, or for an approximation.
_MAX_TOLERANCE = 1e-5


def has_few_digits(attempt: Attempt) -> bool:
    """Takes an attempt that passed. Where digits cancel, a hidden case may fail such an answer."""
    checks = attempt.checks
    if not (isinstance(checks, CallChecks) and checks.is_called and checks.matcher.has_one_right_value):
        return False
    absolute, relative = checks.tolerance.absolute, checks.tolerance.relative
    if max(absolute, relative) > _MAX_TOLERANCE or checks.picture_task or not checks.task.is_ordered:
        return False
    strict = Tolerance(_SHARE_OF_TOLERANCE * absolute, _SHARE_OF_TOLERANCE * relative)
    return any(
        difference(seen.value, checks.cases[case].expected, strict) for case, seen in attempt.returned.items()
    )
