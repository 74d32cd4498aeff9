"""Builds each question's checks: hidden groups, public cases, and what each known mistake does."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from math import ceil
from typing import Any, NamedTuple

from fenshu.course.assignment import Assignment
from fenshu.course.groups import groups_of
from fenshu.course.places import AuthorError, blaming, place_of
from fenshu.course.questions import Group as Recipe
from fenshu.course.questions import Question
from fenshu.release.authors_code import AuthorsCode, at_the_end
from fenshu.release.cases import Drawer, size_schedule
from fenshu.release.known_mistakes import known_mistakes
from fenshu.release.trials import Trials
from fenshu_student.cases.calls import KnownMistake
from fenshu_student.cases.case import PUBLIC, Case, Fact, Group
from fenshu_student.cases.checks import Checks, pack_arguments
from fenshu_student.cases.matchers import Close, Judged
from fenshu_student.cases.traces import likeness
from fenshu_student.feedback.explain import holds
from fenshu_student.questions.function import FunctionChecks
from fenshu_student.questions.short_answer import ShortAnswerChecks
from fenshu_student.time_limit import time_limit
from fenshu_student.values import codec
from fenshu_student.values.show import call_text, value_text
from fenshu_student.values.walk import count_numbers, flattened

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


def build_checks(assignment: Assignment, name: str, trials: Trials) -> Built:
    question = assignment.questions[name]
    if not isinstance(question, Question):
        right = getattr(assignment.reference.module, name)
        return Built(ShortAnswerChecks.of(name, question.points, question.form, question.form.read(right)))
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
        matcher=Judged(question.judge) if question.judge else Close(question.tolerance),
    )
    known = partial(known_mistakes, assignment, trials)
    remedy = "Look for an endless loop in a generator."
    with blaming(question.place, f"building `{name}`", remedy), time_limit(max(60, 30 * empty.seconds)):
        with at_the_end(trials.sandbox, trials.programs.of(assignment.reference, [name])) as runner:
            code = AuthorsCode(runner, empty.seconds)
            drawer, recipes = Drawer(assignment, name, code), groups_of(question)
            _refuse_unrepeatable(partial(Drawer, assignment, name, code), recipes)
            examples = _examples(drawer) if empty.parameters else [drawer.solve((), question.place)]
            hidden = _hidden(drawer, recipes)
            if recipes and sum(map(len, hidden.values())) < FEWEST_HIDDEN:
                ordinary, hidden, recipes = _dealt(drawer, hidden, next(iter(recipes.values())))
                pool: list[Case] = []
            else:
                _refuse_empty_groups(drawer, hidden)
                ordinary, pool = _small_cases(drawer, recipes, bool(assignment.mistakes.of(name)))
        public = _public_cases(empty, [*examples, *ordinary], pool, known)
        checks = _assembled(empty, public, hidden, recipes)
        answers = tuple(map(drawer.answer_to, checks.cases))
        _check_judge(checks, answers)
        return Built(checks.with_mistakes(known(checks)), answers)


def _refuse_unrepeatable(new_drawer: Callable[[], Drawer], recipes: Mapping[str, Recipe]) -> None:
    """Cases that changed with each release would make a grade depend on chance."""
    for name, recipe in recipes.items():
        drawers = new_drawer(), new_drawer()
        first, second = (
            pack_arguments([*each.draw(f"hidden/{name}", recipe, [recipe.sizes[0]])]) for each in drawers
        )
        if first != second:
            problem = f"the group `{name}` of `{drawers[0].name}` gives other cases each time."
            raise AuthorError(
                drawers[0].question.place,
                f"{problem} Draw only from `rng`, not from `np.random` or `random`.",
            )


def _examples(drawer: Drawer) -> list[Case]:
    cases = []
    for example in drawer.question.examples:
        case = drawer.solve(example.arguments, example.place)
        answer = drawer.answer_to(case)
        if example.value is not None and not holds(codec.carried(example.value), example.decimals, answer):
            problem = f"this example states {example.value}, but the reference gives {value_text(answer)}."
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
    drawer: Drawer, recipes: Mapping[str, Recipe], has_mistakes: bool
) -> tuple[list[Case], list[Case]]:
    """A few ordinary cases, and a pool of small ones from which to choose more, smallest first.

    Shrinking is drawing again at small sizes, so that no case can leave the contract.
    """
    pool: list[Case] = []
    ordinary: list[Case] = []
    for name, recipe in recipes.items():
        if not has_mistakes and (recipe.cases or recipe.non_contiguous):
            continue
        least, most = recipe.sizes
        count = 3 if recipe.cases or not has_mistakes else _CANDIDATES_PER_GROUP
        sizes = [min(most, least + step % 3) if step % 10 < 9 else most for step in range(count)]
        drawn = list(drawer.draw(f"public/{name}", recipe, sizes))
        if not ordinary:
            ordinary = drawn[:3]
        elif not has_mistakes:
            ordinary += [case for case in drawn[:1] if count_numbers(case.arguments) <= _MOST_PUBLIC_NUMBERS]
        pool += [case for case in drawn if count_numbers(case.arguments) <= _MOST_PUBLIC_NUMBERS]
    pool = [case for case in pool if not any(case is other for other in ordinary)]
    pool.sort(
        key=lambda case: (count_numbers(case.arguments), len(call_text("", case.arguments, case.layout)))
    )
    return ordinary, pool


def _public_cases(
    empty: FunctionChecks,
    given: list[Case],
    pool: list[Case],
    known_in: Callable[[FunctionChecks], list[KnownMistake]],
) -> list[Case]:
    """Those given, and the smallest that expose each known mistake and tell it from the rest."""
    cases = (*given, *pool)
    trial = replace(empty, cases=cases, groups=(Group(PUBLIC, "", 1, 0, len(cases)),))
    known = known_in(trial) if pool else []
    chosen = set(range(len(given)))
    for mistake in known:
        # Two cases each, so that a chance agreement on one does not earn a wrong name.
        chosen.update([case for case in mistake.wrong if case >= len(given)][:2])
    for position, mistake in enumerate(known):
        for other in known[:position]:
            if not any(_differ(trial, mistake, other, case) for case in chosen):
                apart = (case for case in range(len(cases)) if _differ(trial, mistake, other, case))
                chosen.add(next(apart, 0))
    return [cases[case] for case in sorted(chosen)]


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
    if not isinstance(checks.matcher, Judged):
        return
    place = place_of(checks.matcher.judge)
    with blaming(
        place, "the judge", "It takes the answer and then the arguments, and returns a complaint or None."
    ):
        for case, answer in enumerate(answers):
            complaint = checks.matcher.objection(checks.cases[case], answer)
            if complaint is not None:
                call = checks.call_text(case)
                problem = f"the judge returns {complaint!r} for the reference's answer to {call}."
                raise AuthorError(place, f"{problem} It must return None for a right answer.")
