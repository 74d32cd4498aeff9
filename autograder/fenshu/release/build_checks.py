"""Builds each question's checks: hidden groups, public cases, and what each known mistake does."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from math import ceil
from typing import Any, NamedTuple

from fenshu.course.assignment import Assignment
from fenshu.course.groups import groups_of
from fenshu.course.places import AuthorError, blaming, place_of
from fenshu.course.questions import Group as Recipe
from fenshu.course.questions import Question
from fenshu.course.variants import Function
from fenshu.release.cases import Drawer, size_schedule
from fenshu_student import codec
from fenshu_student.calling import Answer, call, laid_out
from fenshu_student.checks import (
    PUBLIC,
    Case,
    Checks,
    Fact,
    FunctionChecks,
    Group,
    KnownMistake,
    ShortAnswerChecks,
)
from fenshu_student.compare import count_numbers, flattened, plain
from fenshu_student.feedback import holds
from fenshu_student.show import call_text, value_text
from fenshu_student.time_limit import TimeIsUp, time_limit
from fenshu_student.traces import likeness

FEWEST_HIDDEN = 100
FEWEST_INPUTS = 10
PUBLIC_SHARE = 0.1
_PUBLIC_TITLE = {"en": "public cases", "zh-TW": "公開測資"}
_CANDIDATES_PER_GROUP = 30
_MOST_PUBLIC_NUMBERS = 120


class Built(NamedTuple):
    checks: Checks
    answers: tuple[Any, ...] = ()
    """The reference's answer to each case."""


def build_checks(assignment: Assignment, name: str) -> Built:
    question = assignment.questions[name]
    if not isinstance(question, Question):
        right = getattr(assignment.reference.module, name)
        return Built(ShortAnswerChecks(name, question.points, question.form, question.form.read(right)))
    definition = assignment.reference.definition(name)
    assert definition
    empty = FunctionChecks(
        id=name,
        points=question.points,
        parameters=tuple(argument.arg for argument in definition.args.posonlyargs + definition.args.args),
        cases=(),
        groups=(),
        tolerance=question.tolerance,
        seconds=assignment.seconds(name),
        forbidden=tuple(question.forbid),
        judge=question.judge,
    )
    drawer = Drawer(assignment, name)
    mistakes = assignment.mistakes.of(name)
    remedy = "Look for an endless loop in the reference, a generator or a mistake."
    with blaming(question.place, f"building `{name}`", remedy), time_limit(max(20, 12 * empty.seconds)):
        examples = _examples(drawer) if empty.parameters else [drawer.solve((), question.place)]
        recipes = groups_of(question)
        hidden = _hidden(drawer, recipes)
        if recipes and sum(map(len, hidden.values())) < FEWEST_HIDDEN:
            small, hidden, recipes = _dealt(drawer, hidden, next(iter(recipes.values())))
        else:
            _refuse_empty_groups(drawer, hidden)
            small = _small_cases(drawer, recipes, empty, examples, mistakes)
        public = examples + small
        checks = _assembled(empty, public, hidden, recipes)
        answers = tuple(map(drawer.answer_to, checks.cases))
        _check_judge(checks, answers)
        known = [_known(checks, id, function) for id, function in mistakes.items()]
    return Built(checks.knowing(known), answers)


def _examples(drawer: Drawer) -> list[Case]:
    cases = []
    for example in drawer.question.examples:
        case = drawer.solve(example.arguments, example.place)
        answer = drawer.answer_to(case)
        if example.value is not None and not holds(example.value, example.decimals, plain(answer)):
            problem = (
                f"this example states {example.value}, but the reference gives {value_text(plain(answer))}."
            )
            raise AuthorError(
                example.place, f"{problem} Correct the value, its `decimals`, or the reference."
            )
        if example.says:
            case = case._replace(fact=Fact(example.says, example.value, example.decimals))
        cases.append(case)
    return cases


def _hidden(drawer: Drawer, recipes: Mapping[str, Recipe]) -> dict[str, list[Case]]:
    fixed = [recipe.cases for recipe in recipes.values() if recipe.cases]
    each = max(10, ceil((FEWEST_HIDDEN + 5 - sum(fixed)) / max(1, len(recipes) - len(fixed))))
    groups = {}
    for name, recipe in recipes.items():
        cases = list(drawer.draw(f"hidden/{name}", recipe, size_schedule(recipe, recipe.cases or each)))
        if cases and (name != "non_contiguous" or any(_has_arrays(case) for case in cases)):
            groups[name] = cases
    for name in list(groups):
        missing = FEWEST_HIDDEN - sum(map(len, groups.values()))
        if missing > 0 and not recipes[name].cases:
            groups[name] += drawer.draw(f"more/{name}", recipes[name], size_schedule(recipes[name], missing))
    return groups


def _refuse_empty_groups(drawer: Drawer, hidden: Mapping[str, list[Case]]) -> None:
    for name, group in drawer.question.groups.items():
        if group is not None and name not in hidden and name != "non_contiguous":
            problem = f"the group `{name}` of `{drawer.name}` gives no new case that is valid and safe from rounding."
            raise AuthorError(drawer.question.place, f"{problem} Widen it, or remove it.")


def _dealt(
    drawer: Drawer, hidden: Mapping[str, list[Case]], recipe: Recipe
) -> tuple[list[Case], dict[str, list[Case]], dict[str, Recipe]]:
    """With few possible inputs, the first group has drawn them all. So they are dealt out like cards."""
    cases = sorted(
        (case for group in hidden.values() for case in group), key=lambda case: repr(case.arguments)
    )
    if len(cases) < FEWEST_INPUTS:
        problem = f"`{drawer.name}` has only {len(cases)} different cases, and needs {FEWEST_INPUTS}."
        raise AuthorError(drawer.question.place, f"{problem} Widen its inputs, or loosen `valid`.")
    public = [cases.pop(len(cases) * third // 3) for third in (1, 2)]
    parts = {f"part_{number + 1}": cases[number::3] for number in range(3)}
    titles = {
        name: {"en": f"inputs, part {name[-1]}", "zh-TW": f"輸入，第 {name[-1]} 部分"} for name in parts
    }
    return public, parts, {name: replace(recipe, title=title) for name, title in titles.items()}


def _has_arrays(case: Case) -> bool:
    return any(isinstance(part, tuple) and part for part in flattened(case.arguments)[0])


def _small_cases(
    drawer: Drawer,
    recipes: Mapping[str, Recipe],
    empty: FunctionChecks,
    examples: list[Case],
    mistakes: Mapping[str, Function],
) -> list[Case]:
    """A few ordinary cases, and the smallest ones that expose each known mistake and tell it from the rest.

    Shrinking is drawing again at small sizes, so that no case can leave the contract.
    """
    pool: list[Case] = []
    ordinary: list[Case] = []
    for name, recipe in recipes.items():
        if not mistakes and (recipe.cases or recipe.non_contiguous):
            continue
        least, most = recipe.sizes
        count = 3 if recipe.cases or not mistakes else _CANDIDATES_PER_GROUP
        sizes = [min(most, least + step % 3) if step % 10 < 9 else most for step in range(count)]
        drawn = list(drawer.draw(f"public/{name}", recipe, sizes))
        if not ordinary:
            ordinary = drawn[:3]
        elif not mistakes:
            ordinary += [case for case in drawn[:1] if count_numbers(case.arguments) <= _MOST_PUBLIC_NUMBERS]
        pool += [case for case in drawn if count_numbers(case.arguments) <= _MOST_PUBLIC_NUMBERS]
    if not empty.parameters:
        return []
    pool = [case for case in pool if not any(case is other for other in ordinary)]
    pool.sort(key=lambda case: (count_numbers(case.arguments), len(call_text("", case))))
    given = len(examples) + len(ordinary)
    cases = (*examples, *ordinary, *pool)
    trial = replace(empty, cases=cases, groups=(Group(PUBLIC, "", 1, 0, len(cases)),))
    known = [_known(trial, id, function) for id, function in mistakes.items()]
    chosen = set(range(given))
    for mistake in known:
        # Two cases each, so that a chance agreement on one does not earn a wrong name.
        chosen.update([case for case in mistake.wrong if case >= given][:2])
    for position, mistake in enumerate(known):
        for other in known[:position]:
            if not any(_differ(trial, mistake, other, case) for case in chosen):
                apart = (case for case in range(len(cases)) if _differ(trial, mistake, other, case))
                chosen.add(next(apart, 0))
    return [cases[case] for case in sorted(chosen) if case >= len(examples)]


def _differ(checks: FunctionChecks, one: KnownMistake, other: KnownMistake, case: int) -> bool:
    if case in one.wrong and case in other.wrong:
        return likeness(one.wrong[case], other.wrong[case], checks.tolerance) in ("", "other_blow_up")
    return (case in one.wrong) != (case in other.wrong)


def _assembled(
    empty: FunctionChecks, public: list[Case], hidden: Mapping[str, list[Case]], recipes: Mapping[str, Recipe]
) -> FunctionChecks:
    cases = list(public)
    groups = [Group(PUBLIC, _PUBLIC_TITLE, PUBLIC_SHARE if hidden else 1.0, 0, len(cases))]
    total = sum(recipes[name].weight for name in hidden)
    for name, members in hidden.items():
        share = (1 - PUBLIC_SHARE) * recipes[name].weight / total
        groups.append(Group(name, recipes[name].title, share, len(cases), len(cases) + len(members)))
        cases += members
    return replace(empty, cases=tuple(cases), groups=tuple(groups))


def _check_judge(checks: FunctionChecks, answers: tuple[Any, ...]) -> None:
    if checks.judge is None:
        return
    place = place_of(checks.judge)
    with blaming(
        place, "the judge", "It takes the answer and then the arguments, and returns a complaint or None."
    ):
        for case, answer in enumerate(answers):
            complaint = checks.objection(case, answer)
            if complaint is not None:
                call = call_text(checks.id, checks.cases[case])
                problem = f"the judge returns {complaint!r} for the reference's answer to {call}."
                raise AuthorError(place, f"{problem} It must return None for a right answer.")


def _known(checks: FunctionChecks, id: str, function: Function) -> KnownMistake:
    answers: dict[int, Answer] = {}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for index, case in enumerate(checks.cases):
            answer = call(
                function, laid_out(case.arguments, case.layout), lambda _: None, (TimeIsUp, KeyboardInterrupt)
            )
            answers[index] = answer._replace(value=codec.loads(codec.dumps(answer.value)))
    wrong = {case: checks.trace(case, answers[case]) for case in checks.wrong_cases(answers)}
    changed = sorted({position for answer in answers.values() for position in answer.changed})
    return KnownMistake(id, function.variant.hint, wrong, tuple(changed))  # type: ignore[attr-defined]
