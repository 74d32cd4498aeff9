"""Builds the checks of a Value, whose right answer is what the solution notebook computes."""

from typing import Any

from fenshu.course.assignment import Assignment
from fenshu.course.author_errors import AuthorError, SourceLine, blaming, place_of
from fenshu.course.questions import Choice, Number
from fenshu.course.reach import names_behind
from fenshu.release.authors_code import AuthorsCode, at_the_end, explain_failure
from fenshu.release.cases.expected import as_expected, carried, check_faithful, form_for_judge
from fenshu.release.cases.tensors import refuse_torch, tolerance_for
from fenshu.release.cases.variable_shape import fixed_shape, followed_lengths
from fenshu.release.verify.trials import Trials
from fenshu_student.cases.calls import KnownMistake
from fenshu_student.cases.case import Case
from fenshu_student.cases.observation import Observation, Returned
from fenshu_student.questions.variable import VariableChecks
from fenshu_student.questions.variable_form import ANYTHING, form_of
from fenshu_student.source.program import Program
from fenshu_student.values.walk import is_finite

_OTHER_SEEDS = "import numpy, random; numpy.random.seed(1); random.seed(1)"


def variable_checks(assignment: Assignment, name: str, trials: Trials) -> VariableChecks:
    question, shipper = assignment.values[name], assignment.shipper()
    place = SourceLine(assignment.reference.path, assignment.solution[name][-1].text.first_line)
    if question.practice:
        _check_gives_nothing_away(assignment, name)
    use, inputs, example = carried(
        (question.use, tuple(question.inputs), tuple(question.example or ())), shipper, name, question.place
    )
    has_example = question.example is not None or not inputs
    fields: dict[str, Any] = {
        "id": name,
        "points": question.points,
        "seconds": assignment.seconds(name),
        "is_object": bool(use),
        "is_ordered": question.ordered is not False,
        "judge": carried(question.judge, assignment.shipper(to_workers=False), name, question.place),
    }
    cases = Case(example, None, use=use if has_example else None, is_form=True), Case(inputs, None, use=use)
    draft = VariableChecks.of(cases, question.tolerance, **fields)
    shown, value = _right_values(draft, trials, trials.programs.solution(name), place)
    check_faithful(value, name, place)
    if value is None or not is_finite(value):
        raise AuthorError(place, f"`{name}` is None, or holds NaN or infinity. Correct it.")
    expected = as_expected(value, question.ordered, question.exact_words)
    form = ANYTHING
    if has_example:
        followed = followed_lengths(shown, example, value, inputs)
        form = form_of(shown)._replace(shape=fixed_shape(assignment, name, shown, followed))
    answer = cases[1]._replace(expected=form_for_judge(expected) if question.judge else expected)
    cases = answer if question.practice else cases[0]._replace(expected=tuple(form)), answer
    refuse_torch(fields["judge"], place)
    checks = VariableChecks.of(cases, tolerance_for(question.tolerance, value), **fields)
    _, again = _right_values(draft, trials, trials.programs.solution(name, before=_OTHER_SEEDS), place)
    with blaming(
        question.place,
        "the judge",
        "It takes the value and then the inputs, and returns a complaint or None.",
    ):
        for result in (value, again):
            if objection := checks.matcher.objection(cases[1], result):
                problem = (
                    f"the judge returns {objection!r} for `{name}`."
                    if question.judge
                    else f"`{name}` is another value in each run."
                )
                raise AuthorError(
                    place,
                    f"{problem} Seed what is random in it, or give it a `judge` that takes any right value.",
                )
        return checks.with_mistakes(
            [_known(assignment, checks, trials, mistake) for mistake in assignment.mistakes.of(name)]
        )


def _check_gives_nothing_away(assignment: Assignment, name: str) -> None:
    """A value that is computed from another answer would tell whether that is right, or even what it is."""
    behind = names_behind(assignment.reference.tree, name)
    for other, question in assignment.questions.items():
        is_secret = other in assignment.values and not assignment.values[other].practice
        if other in behind and (is_secret or isinstance(question, Number | Choice)):
            problem = f"`{name}` is computed from `{other}`, so with `practice=True` it would give that away."
            remedy = f"Drop `practice`, or make `{other}` a Value for practice too."
            raise AuthorError(assignment.values[name].place, f"{problem} {remedy}")


def _right_values(draft: VariableChecks, trials: Trials, program: Program, place: SourceLine) -> list[Any]:
    with at_the_end(trials.sandbox, program) as runner:
        seen = AuthorsCode(runner, draft.seconds).observe(draft.task._replace(is_strict=True), draft.cases)
        if draft.id in runner.causes:
            seen = [runner.causes[draft.id].trouble]
        for outcome in seen:
            if not isinstance(outcome, Returned):
                remedy = "Correct it, or move the question below what it uses"
                raise explain_failure(outcome, draft.id, runner.causes, place, remedy)
    return [outcome.value for outcome in seen if isinstance(outcome, Returned)]


def _known(assignment: Assignment, checks: VariableChecks, trials: Trials, name: str) -> KnownMistake:
    function = assignment.mistakes.named(name)
    program = trials.programs.in_place_of(checks.id, assignment.mistakes, name)
    with at_the_end(trials.sandbox, program) as runner:
        seen: Observation = AuthorsCode(runner, checks.seconds).observe(checks.task, checks.cases[1:])[0]
        if checks.id in runner.causes:
            raise AuthorError(
                place_of(function), f"`{name}` gives no value, so it cannot be named. Correct it."
            )
    cases = [at for at, case in enumerate(checks.cases) if not case.is_form]
    wrong = {case: checks.trace(case, seen) for case in cases if not checks.is_right(case, seen)}
    return KnownMistake(name, function.variant.hint, wrong)  # type: ignore[attr-defined]
