"""Chooses a function's public cases: the author's examples, and small ones that tell mistakes apart."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from fenshu.course.author_errors import AuthorError
from fenshu.course.inputs import DEFAULT_SIZES
from fenshu.course.questions import Group
from fenshu.release.cases.answers import Answers
from fenshu.release.cases.corner_cases import MAX_PUBLIC_NUMBERS
from fenshu.release.cases.drawing import CaseSource
from fenshu_student.cases.calls import KnownMistake
from fenshu_student.cases.case import PUBLIC, Case, CaseGroup, Fact
from fenshu_student.cases.observation import Returned
from fenshu_student.cases.traces import likeness
from fenshu_student.feedback.explain import holds
from fenshu_student.questions.function import FunctionChecks
from fenshu_student.values import codec
from fenshu_student.values.show import call_text, value_text
from fenshu_student.values.walk import count_numbers

_CANDIDATES_PER_GROUP = 30
_MAX_NUMBERS_IF_LARGE = 4000


def examples(answers: Answers) -> list[Case]:
    cases = []
    for example in answers.question.examples:
        case = answers.solved(answers.case_of(example.arguments, example.place))
        seen = answers.answer_to(case)
        answer = seen.value if isinstance(seen, Returned) else case.raises
        if example.value is not None and not holds(codec.carried(example.value), example.decimals, answer):
            problem = f"this example states {example.value}, but the reference gives {value_text(answer)}."
            raise AuthorError(
                example.place, f"{problem} Correct the value, its `decimals`, or the reference."
            )
        if example.says:
            case = case._replace(fact=Fact(example.says, example.value, example.decimals))
        cases.append(case)
    return cases


def traced_cases(source: CaseSource, recipes: Mapping[str, Group]) -> list[Case]:
    """Draws a small case and a large one, between which a loop over the data shows."""
    usual = next(iter(recipes.values()))
    cases = [
        *source.draw("traced/small", usual, [max(3, usual.sizes[0])]),
        *source.draw("traced/large", recipes.get("large", usual), [DEFAULT_SIZES[1]]),
    ]
    if len(cases) < 2 or count_numbers(cases[1].arguments) < count_numbers(cases[0].arguments) + 20:
        problem = (
            f"`no_loops` compares a small input with a large one, and those of `{source.name}` do not grow."
        )
        raise AuthorError(source.question.place, f"{problem} Let them grow with `size`, or widen `sizes`.")
    return [case._replace(is_traced=True) for case in cases]


def small_cases(
    source: CaseSource, recipes: Mapping[str, Group], has_mistakes: bool, is_slow: bool
) -> tuple[list[Case], list[Case]]:
    """Gives a few ordinary cases, and a pool of small ones from which to choose more, smallest first.

    Shrinking is drawing again at small sizes, so that no case can leave the contract.
    """
    pool: list[Case] = []
    ordinary: list[Case] = []
    for name, recipe in recipes.items():
        if not has_mistakes and not recipe.use and is_slow and ordinary:
            continue
        low, high = recipe.sizes
        count = _CANDIDATES_PER_GROUP if has_mistakes else 10
        if recipe.cases or is_slow:
            count = 3
        sizes = [min(high, low + step % 3) if step % 10 < 9 else high for step in range(count)]
        drawn = list(source.draw(f"public/{name}", recipe, sizes))
        if not ordinary:
            ordinary = drawn[: 2 if is_slow else 3]
        elif recipe.use or not (is_slow or recipe.cases):
            # The first is the smallest. Later ones are large enough to have each layout, or to reach an extreme.
            ends = [*drawn[:1], *drawn[1:][-5 if recipe.non_contiguous else -3 : -1]]
            ordinary += [case for case in ends if count_numbers(case.arguments) <= MAX_PUBLIC_NUMBERS]
        if not is_slow:
            ordinary += _largest(source, name, recipe)
        pool += [case for case in drawn if count_numbers(case.arguments) <= MAX_PUBLIC_NUMBERS]
    pool = [case for case in pool if not any(case is other for other in ordinary)]
    pool.sort(
        key=lambda case: (count_numbers(case.arguments), len(call_text("", case.arguments, case.layout)))
    )
    return ordinary, pool


def _largest(source: CaseSource, name: str, recipe: Group) -> list[Case]:
    """Draws the largest public cases, so that a fault that needs much data shows before the deadline."""
    sizes = [recipe.sizes[1]] * (4 if recipe.cases else 1)
    drawn = {
        count_numbers(case.arguments): case for case in source.draw(f"public/large/{name}", recipe, sizes)
    }
    return [drawn[size] for size in sorted(drawn) if size <= _MAX_NUMBERS_IF_LARGE][-2:]


def public_cases(
    empty: FunctionChecks,
    given: list[Case],
    pool: list[Case],
    known_in: Callable[[FunctionChecks], list[KnownMistake]],
) -> list[Case]:
    """Keeps the cases given, and the smallest that expose each known mistake and tell it from the rest."""
    cases = (*given, *pool)
    trial = replace(empty, cases=cases, groups=(CaseGroup(PUBLIC, "", 1, 0, len(cases)),))
    known = known_in(trial) if pool else []
    chosen = set(range(len(given)))
    for mistake in known:
        # Each mistake gets two cases, so that a chance agreement on one does not earn a wrong name.
        chosen.update([case for case in mistake.wrong if case >= len(given)][:2])
    for position, mistake in enumerate(known):
        for other in known[:position]:
            if not any(_differ(trial, mistake, other, case) for case in chosen):
                apart = (case for case in range(len(cases)) if _differ(trial, mistake, other, case))
                chosen.add(next(apart, 0))
    return [cases[case] for case in sorted(chosen)]


def _differ(checks: FunctionChecks, one: KnownMistake, other: KnownMistake, case: int) -> bool:
    if case in one.wrong and case in other.wrong:
        return likeness(one.wrong[case], other.wrong[case], checks.tolerance) in ("", "other_error")
    return (case in one.wrong) != (case in other.wrong)
