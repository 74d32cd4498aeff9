"""What each of the author's known mistakes does on a question's cases."""

from fenshu.course.assignment import Assignment
from fenshu.course.author_errors import AuthorError, place_of
from fenshu.course.variants import Function
from fenshu.release.authors_code import AuthorsCode, at_the_end, what_stopped
from fenshu.release.verify.trials import Trials
from fenshu_student.cases.calls import CallChecks, KnownMistake, rules_broken_by
from fenshu_student.cases.checks import Attempt
from fenshu_student.cases.observation import Observation, Stopped


def known_mistakes(assignment: Assignment, trials: Trials, checks: CallChecks) -> list[KnownMistake]:
    functions, known = assignment.mistakes.of(checks.id), {}
    for source in assignment.mistakes.sources:
        if names := [name for name in functions if assignment.mistakes.source_of(name) is source]:
            with at_the_end(trials.sandbox, trials.programs.of(source, names)) as runner:
                for name in names:
                    seen = AuthorsCode(runner, 2 * checks.seconds).observe(
                        checks.task._replace(name=name), checks.cases
                    )
                    known[name] = _known(checks, name, functions[name], seen)
    return [known[name] for name in functions]


def _known(checks: CallChecks, name: str, function: Function, seen: list[Observation]) -> KnownMistake:
    if isinstance(stop := seen[-1], Stopped):
        what = what_stopped(stop)
        remedy = "Only a mistake that returns or raises can be named. Remove it."
        raise AuthorError(
            place_of(function), f"the mistake `{name}` {what} on {checks.call_text(len(seen) - 1)}. {remedy}"
        )
    attempt = Attempt(checks).extended(dict(enumerate(seen)))
    wrong = {case: checks.trace(case, seen[case]) for case in attempt.wrong}
    return KnownMistake(name, function.variant.hint, wrong, rules_broken_by(attempt))  # type: ignore[attr-defined]
