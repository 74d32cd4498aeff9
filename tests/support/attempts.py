"""Tries a function on a released question's cases, in this process."""

from fenshu.grading.bundle import Bundle
from fenshu_student.cases.checks import Attempt
from fenshu_student.kernel.kernel_runner import KernelRunner


def released_checks(dist, name):
    with Bundle.unpacked(dist / name / "autograder.zip") as bundle:
        return {checks.id: checks for checks in bundle.checks if checks.is_called}


def attempt(checks, function):
    run = KernelRunner({checks.id: function}).run(checks, range(len(checks.cases)), 60, 60)
    return Attempt(checks).extended(dict(enumerate(run.observations)))


def objection(checks, case, value):
    return checks.matcher.objection(checks.cases[case], value)
