"""Builds the checks of a function or a class."""

import inspect
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from fenshu.course.assignment import Assignment
from fenshu.course.author_errors import AuthorError, SourceLine, blaming, place_of
from fenshu.course.groups import APART, GRADIENT, groups_of, titles
from fenshu.course.questions import Group
from fenshu.release.authors_code import AuthorsCode, at_the_end
from fenshu.release.cases import hidden_cases as hiding
from fenshu.release.cases import tensors
from fenshu.release.cases.answers import Answers
from fenshu.release.cases.corner_cases import Corners
from fenshu.release.cases.derived_slips import DerivedSlips
from fenshu.release.cases.drawing import CaseSource
from fenshu.release.cases.known_mistakes import known_mistakes
from fenshu.release.cases.public_cases import examples, public_cases, small_cases, traced_cases
from fenshu.release.cases.shared_state import after_another
from fenshu.release.verify.trials import Trials
from fenshu_student.cases.case import PUBLIC, Case, CaseGroup
from fenshu_student.cases.distribution import MAX_CASES, SameDistribution
from fenshu_student.cases.matchers import Close, Judged
from fenshu_student.cases.observation import Observation, Returned
from fenshu_student.questions.figure import FigureChecks
from fenshu_student.questions.function import FunctionChecks
from fenshu_student.questions.random_result import RandomChecks
from fenshu_student.questions.result_types import has_dtype
from fenshu_student.questions.rules import Rules
from fenshu_student.time_limit import time_limit
from fenshu_student.values.walk import every_part

PUBLIC_WEIGHT = 0.1


class Built(NamedTuple):
    checks: FunctionChecks
    answers: tuple[Observation, ...]
    """The reference's answer to each case."""


def function_checks(assignment: Assignment, name: str, trials: Trials) -> Built:
    question = assignment.functions[name]
    empty, remedy = _without_cases(assignment, name), "Look for an endless loop in a generator."
    with blaming(question.place, f"building `{name}`", remedy), time_limit(max(120, 40 * empty.seconds)):
        return _with_cases(assignment, empty, trials)


def _without_cases(assignment: Assignment, name: str) -> FunctionChecks:
    question, parameters = assignment.functions[name], assignment.parameters(name)
    in_place = tuple(map(parameters.index, question.in_place))
    allowed = assignment.may_change(name)
    is_ordered = question.ordered is not False
    fields: dict[str, Any] = {
        "id": name,
        "points": question.points,
        "parameters": parameters,
        "cases": (),
        "groups": (),
        "tolerance": question.tolerance,
        "seconds": assignment.seconds(name),
        "forbidden": tuple(question.forbid),
        "rules": Rules(
            (*map(parameters.index, allowed), *in_place), tuple(question.must_call), question.exact_dtype
        ),
        "in_place": in_place,
        "is_ordered": is_ordered,
        "parts": dict(question.parts),
    }
    if assignment.is_random(name):
        return RandomChecks(matcher=SameDistribution(question.draws), **fields)
    matcher = Judged(question.judge) if question.judge else Close(question.tolerance, is_ordered)
    return (FigureChecks if question.figure else FunctionChecks)(matcher=matcher, **fields)


def _with_cases(assignment: Assignment, empty: FunctionChecks, trials: Trials) -> Built:
    question, known = assignment.functions[empty.id], partial(known_mistakes, assignment, trials)
    recipes, is_slow = groups_of(question), empty.is_slow
    wanted = hiding.MIN_IF_SLOW if is_slow else hiding.MIN_HIDDEN
    if question.gradient:
        recipes[GRADIENT] = tensors.gradient_group(question, empty.parameters, recipes)
    if question.judge and any(
        name.partition(".")[0] == "torch" for name in assignment.judges_source.imported
    ):
        raise tensors.judge_with_torch(SourceLine(assignment.judges_source.path))
    program, questions = trials.programs.of(assignment.reference, [empty.id]), list(assignment.questions)
    has_torch = "torch" in trials.sandbox.equipment.importable  # Another package may have brought it.
    with at_the_end(trials.sandbox, program) as runner:
        code = AuthorsCode(runner, empty.seconds)
        if has_torch:
            empty = _suited_to_tensors(assignment, empty, code, recipes)
        answers = Answers(assignment, empty, code)
        source = CaseSource(assignment, answers)
        hiding.refuse_unrepeatable(source, recipes)
        given = (
            examples(answers) if empty.parameters else [answers.solved(answers.case_of((), question.place))]
        )
        hidden = hiding.hidden_cases(source, recipes, wanted)
        if recipes and sum(map(len, hidden.values())) < wanted:
            ordinary, hidden, recipes = hiding.dealt(source, hidden, recipes)
            pool: list[Case] = []
        else:
            hiding.refuse_empty_groups(source, hidden)
            corners = Corners(source, {} if is_slow else recipes, empty.parameters)
            corners.add_public(given, hidden)
            corners.add_hidden(hidden)
            hiding.add_both_answers(source, recipes, hidden)
            ordinary, pool = small_cases(source, recipes, bool(assignment.mistakes.of(empty.id)), is_slow)
            if not is_slow:
                ordinary += DerivedSlips(empty, runner, questions).exposing([*given, *ordinary], pool)
            pool = [case for case in pool if not any(case is other for other in ordinary)]
        is_class = inspect.isclass(getattr(assignment.reference.module, empty.id))
        if is_class and hidden and APART not in question.groups and not is_slow:
            shown, apart = after_another(answers, [*given, *ordinary], next(iter(hidden.values())))
            if apart:
                ordinary, hidden = [*ordinary, *shown], {**hidden, APART: apart}
                recipes[APART] = Group(use=question.use, title=titles.in_every_language(APART), weight=0.5)
        if question.no_loops:
            ordinary += traced_cases(source, recipes)
    public = public_cases(empty, [*given, *ordinary], pool, known)
    checks = _assembled(empty, public, hidden, recipes)
    mistakes = known(checks)
    if empty.parameters and not is_slow:
        with at_the_end(trials.sandbox, program) as runner:
            checks = replace(checks, slips=DerivedSlips(empty, runner, questions).names(public))
            if has_torch:
                mistakes += DerivedSlips(empty, runner, questions).as_mistakes(checks, mistakes)
    if question.gradient and GRADIENT not in hidden:
        problem = f"rounding changes the gradient of `{empty.id}` on every input."
        raise AuthorError(question.place, f"{problem} Narrow the inputs, or loosen the tolerance.")
    if question.exact_dtype and not any(
        has_dtype(part) for case in public for part in every_part(case.expected)
    ):
        raise AuthorError(question.place, f"`{empty.id}` gives no array or tensor. Remove `exact_dtype`.")
    if isinstance(checks, RandomChecks) and len(checks.cases) > MAX_CASES:
        raise AuthorError(
            question.place, f"a random answer may have {MAX_CASES} cases. Lower its groups' `cases`."
        )
    if question.raises and not any(case.raises for case in checks.cases):
        raise AuthorError(
            question.place, "the reference raises on no case. Add a group with inputs that it refuses."
        )
    seen = tuple(map(answers.answer_to, checks.cases))
    _check_judge(checks, seen)
    return Built(checks.with_mistakes(mistakes), seen)


def _suited_to_tensors(
    assignment: Assignment, empty: FunctionChecks, code: AuthorsCode, recipes: Mapping[str, Group]
) -> FunctionChecks:
    """Tries the reference on one case of each group, to see whether the question deals in tensors."""
    answers = Answers(assignment, empty, code)
    source = CaseSource(assignment, answers)
    samples = [
        source.unsolved(recipe, source.rng_for(name), recipe.sizes[1]) for name, recipe in recipes.items()
    ]
    return tensors.suited(empty, samples, answers.results_of(samples)) if samples else empty


def _assembled(
    empty: FunctionChecks, public: list[Case], hidden: Mapping[str, list[Case]], recipes: Mapping[str, Group]
) -> FunctionChecks:
    cases = list(public)
    groups = [
        CaseGroup(PUBLIC, titles.in_every_language(PUBLIC), PUBLIC_WEIGHT if hidden else 1.0, 0, len(cases))
    ]
    total = sum(recipes[name].weight for name in hidden)
    for name, members in hidden.items():
        share = (1 - PUBLIC_WEIGHT) * recipes[name].weight / total
        groups.append(CaseGroup(name, recipes[name].title, share, len(cases), len(cases) + len(members)))
        cases += members
    return replace(empty, cases=tuple(cases), groups=tuple(groups))


def _check_judge(checks: FunctionChecks, answers: tuple[Observation, ...]) -> None:
    if not isinstance(checks.matcher, Judged):
        return
    place = place_of(checks.matcher.judge)
    remedy = "It takes the answer and then the arguments, and returns a complaint or None."
    with blaming(place, "the judge", remedy):
        for case, answer in enumerate(answers):
            if not isinstance(answer, Returned):
                continue
            complaint = checks.matcher.objection(checks.cases[case], answer.value)
            if complaint is not None:
                call = checks.call_text(case)
                problem = f"the judge returns {complaint!r} for the reference's answer to {call}."
                raise AuthorError(place, f"{problem} It must return None for a right answer.")
