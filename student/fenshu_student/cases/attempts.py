"""Puts an answer through its cases within its time limit. The notebook and the grader both come here."""

from collections.abc import Sequence
from dataclasses import replace

from fenshu_student.cases.case import CaseGroup
from fenshu_student.cases.checks import Attempt, Checks
from fenshu_student.cases.finding import Finding, picture_url
from fenshu_student.cases.observation import Returned, Stopped
from fenshu_student.cases.runner import Runner

# These are shares of a question's time limit: for the few public cases, and for each further group once
# the limit is used up.
PUBLIC_TIME_SHARE, _OVERTIME_SHARE = 0.5, 0.05
# A figure takes far longer than the arithmetic, and one left in an answer should cost no marks.
DRAWING_FACTOR = 10
# An answer that has hung in this many groups, and never returned, is not called again.
_MAX_BARE_HANGS = 5
# A case on which an answer has hung once gets this many times a hidden case's even share of the limit.
_SHARES_AFTER_A_HANG, _MIN_SECONDS_AFTER_A_HANG = 5, 0.25


def try_public_cases(checks: Checks, runner: Runner) -> Attempt:
    if not runner.has_answer(checks):
        return Attempt(checks)
    attempt = _run_groups(Attempt(checks), runner, checks.groups[:1], checks.seconds * PUBLIC_TIME_SHARE)
    for case in checks.traced_cases:
        # A hang on another case must not keep a loop from being seen.
        if case not in attempt.observations:
            run = runner.run(checks, range(case, case + 1), checks.seconds * _OVERTIME_SHARE, checks.seconds)
            attempt = attempt.extended({case: run.observations[0]})
    if checks.is_tied_to_its_check:
        runner.close()  # A test may change the notebook's variables, which the hidden ones must find as they were.
    return attempt


def try_hidden_cases(attempt: Attempt, runner: Runner) -> Attempt:
    """Carries an attempt on from the public cases."""
    checks = attempt.checks
    if not attempt.observations:
        return attempt
    if not checks.task.runs_code:
        # A value that was only read is judged again, and no worker learns that it was.
        return attempt.extended(dict.fromkeys(range(1, len(checks.cases)), attempt.observations[0]))
    return _run_groups(attempt, runner, checks.groups[1:], checks.seconds)


def still_hangs(earlier: Attempt, runner: Runner, changed: set[str]) -> bool:
    """Says whether an answer whose only fault was to hang does so again, which spares it a whole attempt.

    `changed` holds the names that have been set since. An answer that uses one may be right by now. It gets no
    short try, since its first call may be slow, as when it imports a library.
    """
    checks, case = earlier.checks, earlier.first_hang
    has_other_faults = len(earlier.stops) < len(earlier.wrong)
    if case is None or has_other_faults or not (checks.is_called and runner.has_answer(checks)):
        return False
    # A star import may have set any name, and a method is replaced with its class.
    if changed & {"*", checks.id.partition(".")[0], *runner.names_reached(checks)}:
        return False
    hidden = len(checks.cases) - checks.groups[0].stop
    seconds = max(_MIN_SECONDS_AFTER_A_HANG, _SHARES_AFTER_A_HANG * checks.seconds / max(hidden, 1))
    limit = _time_factor(checks, runner) * min(seconds, PUBLIC_TIME_SHARE * checks.seconds)
    (seen,) = runner.run(checks, range(case, case + 1), limit, limit).observations
    runner.close()
    return isinstance(seen, Stopped) and seen.is_timeout


def with_picture(finding: Finding, checks: Checks, runner: Runner) -> Finding:
    """Adds the figure that the answer draws on the case which the finding shows."""
    task, case = checks.picture_task, finding.case
    if task is None or case is None or finding.outcome != "wrong":
        return finding
    seconds = DRAWING_FACTOR * checks.seconds
    seen = runner.run_task(task, checks.cases[case : case + 1], seconds).observations[0]
    return replace(finding, picture=picture_url(seen.value)) if isinstance(seen, Returned) else finding


def _run_groups(attempt: Attempt, runner: Runner, groups: Sequence[CaseGroup], limit: float) -> Attempt:
    """A hang or a lack of memory ends its own group. A crash costs only its case, as an exception does."""
    checks = attempt.checks
    factor = _time_factor(checks, runner) if groups else 1
    limit, overtime = factor * limit, factor * checks.seconds * _OVERTIME_SHARE
    left = 0.0 if attempt.timed_out else limit
    while groups and not _only_hangs(attempt):
        cases = range(groups[0].start, groups[-1 if left > overtime else 0].stop)
        observations, spent = runner.run(checks, cases, max(left, overtime), limit)
        attempt, left = attempt.extended(dict(zip(cases, observations))), left - spent
        done = cases.start + len(observations)
        if observations[-1] == Stopped("crash"):
            groups = [group._replace(start=max(group.start, done)) for group in groups if group.stop > done]
        else:
            groups = [group for group in groups if group.start >= done]
    return attempt


def _time_factor(checks: Checks, runner: Runner) -> int:
    return DRAWING_FACTOR if checks.picture_task or runner.uses_matplotlib(checks) else 1


def _only_hangs(attempt: Attempt) -> bool:
    hangs = sum(stop.is_timeout for stop in attempt.stops.values())
    return hangs >= _MAX_BARE_HANGS and hangs == len(attempt.observations)
